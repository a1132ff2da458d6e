"""The sweep in Chromium: no console error, exception, unexpected refusal, NaN, blank tab or plot.

Every view in tour.py is shown: Explore's map with each method, and any other view of one method
with two of them. The tables and their sets of one, two and many features take turns, so that each
table is met. Simulate shows every preset and every view, and Lessons every part of every lesson.
The sweep in tests/pages goes much further on the Python side. SWEEP=full takes the whole product
here too, in hours.

Each step uploads a workspace, which replaces the data and all settings without a reload.
"""

from collections import Counter
from itertools import count, cycle, product
from urllib.parse import parse_qs, urlencode

import pytest

from boundarylab.simulation.presets import PRESETS
from tests.pages import tour
from ui import workspace
from ui.dataset import Dataset

PLOT_FAULTS = """() => [...document.querySelectorAll('.bl-map, .bl-chart')].flatMap((root) => {
  const { _fullLayout: layout, _fullData: traces } = root.querySelector('.bl-plot');
  if (!traces?.length) return ['a plot is empty'];
  const axes = Object.keys(layout).filter((name) => /^[xy]axis/.test(name));
  const attributes = [...root.querySelectorAll('*')].flatMap((node) => [...node.attributes]);
  return [
    ...axes.filter((name) => !layout[name].range.every(Number.isFinite)),
    ...attributes
      .filter(({ value }) => !value.startsWith('data:') && /NaN|Infinity/.test(value))
      .map(({ name, value }) => `${name}=${value.slice(0, 80)}`),
    ...[...root.querySelectorAll('text')]
      .map((node) => node.textContent)
      .filter((text) => /\\b(nan|inf|infinity|null)\\b/i.test(text)),
  ];
})"""


def covering():
    """For each view, the tables, numbers of features and methods that have been met least."""
    met, methods = Counter(), cycle(tour.SETUPS[0].methods)
    for at, stop in enumerate(tour.STOPS):
        for _ in range(len(tour.SETUPS[0].methods) if at == 0 else 2):

            def marks(setup, page=stop.page):
                return (page, min(len(setup.features), 3)), setup.name

            suited = filter(stop.suits, tour.SETUPS)
            setup = min(suited, key=lambda one: sum(met[mark] for mark in marks(one)))
            met.update(marks(setup))
            method = next(methods)
            yield stop, setup, method if method in setup.methods else setup.methods[0]


def whole_product():
    for stop, setup in product(tour.STOPS, tour.SETUPS):
        for method in setup.methods[: None if stop.of_one_method else 1] * stop.suits(setup):
            yield stop, setup, method


PLAN = list(whole_product() if tour.FULL else covering())
STEPS = count()


def simulations():
    views = cycle(["sample", "size", "k", "sample", "resample", "sample", "draw"])
    turns = {key: next(views) for key in reversed(PRESETS)}
    for settings in tour.simulations():
        if tour.FULL or settings["simulate.view"] == turns[settings["simulate.preset"]]:
            yield settings


def visit(tab, settings, content=None):
    # The address takes the settings at the end of a run, so this one tells which run is over.
    step = f"lesson.sweep={next(STEPS)}"
    store = parse_qs(f"{urlencode(settings, doseq=True)}&{step}")
    saved = workspace.saved(store, content and Dataset.read("own.csv", content))
    tab.upload(("step.json", saved.encode()), settle=False)
    tab.page.wait_for_function(
        "([step, crash]) => location.search.split(/[?&]/).includes(step) ||"
        "document.querySelector(crash)",
        arg=[step, tab.CRASH],
        timeout=120_000,
    )
    text = tab.settle().text
    assert all(map(str.strip, tab.page.locator("[role=tabpanel]:visible").all_inner_texts()))
    refusals = [one for one in tab.texts(".bl-refusal") if not tour.FAIR_REFUSALS.search(one)]
    faults = [*tab.faults, *tab.texts(tab.CRASH), *refusals, *tour.NOT_A_NUMBER.findall(text)]
    assert not [*faults, *tab.page.evaluate(PLOT_FAULTS)], settings


@pytest.mark.parametrize("page", dict.fromkeys(stop.page for stop in tour.STOPS))
def test_every_view(tab, page):
    tab.open(page.removeprefix("explore"))
    for stop, setup, method in PLAN:
        if stop.page == page:
            visit(tab, setup.settings(method) | stop.settings, setup.content)


def test_simulate(tab):
    tab.open("simulate")
    for settings in simulations():
        visit(tab, settings)


def test_lessons(tab):
    tab.open("lessons")
    for settings in tour.lessons():
        visit(tab, settings)


def test_the_selection_covers_what_it_claims():
    assert {setup.name for _, setup, _ in PLAN} == {setup.name for setup in tour.SETUPS}
    assert all(stop in [one for one, _, _ in PLAN] for stop in tour.STOPS)
    for page in ("explore", "compare", "features", "evaluate"):
        sizes = {min(len(setup.features), 3) for stop, setup, _ in PLAN if stop.page == page}
        assert sizes == {1, 2, 3}, page
    for page in ("explore", "evaluate"):
        methods = {method for stop, _, method in PLAN if stop.page == page}
        assert methods >= set(tour.SETUPS[0].methods), page
    assert {one["simulate.preset"] for one in simulations()} == set(PRESETS)
    assert {one["simulate.view"] for one in simulations()} == set(tour.CHOICES["simulate.view"])
