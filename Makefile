PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench browser

run: .venv/installed
	$(BIN)/boundarylab $(ARGS)

test: .venv/installed-dev browser
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev browser
	$(BIN)/python -m benchmarks $(ARGS)

# A Chromium on the PATH is used as it is. Failing that, root gets the system's package where
# there is one, and everyone else Playwright's own build.
browser: .venv/installed-dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
	  || { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
	  || $(BIN)/playwright install chromium

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
