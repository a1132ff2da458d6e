"""The server as it is hosted: under a path, asked by another name, and with a fault of its own."""

import shutil
import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driver import ROOT, Tab, serving

FAULT = """
_sound = prediction


def prediction(model, *rest):
    if model.title == "QDA":
        raise RuntimeError("a planted fault")
    _sound(model, *rest)
"""


@pytest.fixture(scope="module")
def under_a_path():
    with serving(ROOT / "dashboard.py", "--server.baseUrlPath=course/lab") as server:
        yield server


def test_an_uncaught_error_gets_an_apology_and_no_traceback(tmp_path, browser):
    for folder in ("ui", "pages", ".streamlit"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with (tmp_path / "ui" / "results.py").open("a", encoding="utf-8") as source:
        source.write(FAULT)

    def apologizes():
        expect(tab.page.locator(".bl-crash")).to_contain_text("a fault of its own")
        assert tab.page.locator(tab.CRASH).count() == 1
        for detail in ("Traceback", "RuntimeError", "planted", "results.py"):
            assert detail not in tab.text

    with serving(shutil.copy(ROOT / "dashboard.py", tmp_path)) as server:
        tab = Tab(browser, server.url).open(data="iris", method="qda")
        apologizes()  # in a run of the whole page
        tab.choose("Method", "LDA")
        assert tab.page.locator(tab.CRASH).count() == 0
        assert list(tab.posteriors()) == ["setosa", "versicolor", "virginica"]
        tab.choose("Method", "QDA")
        apologizes()  # in a run of its fragment
        tab.page.context.close()


@pytest.mark.parametrize(("path", "words"), [("", "Predicted class"), ("compare", "At the probe")])
def test_the_pages_open_under_a_base_path(under_a_path, browser, path, words):
    tab = Tab(browser, f"{under_a_path.url}/course/lab").open(path, data="iris")
    assert tab.paints() > 0
    assert words in tab.text
    assert "150 rows in 3 classes" in tab.text
    assert "/course/lab/data" in tab.go("Data").page.url
    assert tab.faults == []
    tab.page.context.close()


def test_a_foreign_host_name_gets_the_empty_page_and_no_session(under_a_path):
    """Streamlit checks the name on its WebSocket only, so our index page must hold nothing more."""
    address = "127.0.0.1", urlsplit(under_a_path.url).port

    def page(path):
        with closing(HTTPConnection(*address)) as link:
            link.request("GET", f"/course/lab/{path}", headers={"Host": "foreign.example"})
            response = link.getresponse()
            return response.status, response.read().decode()

    def session(host):
        url = f"ws://{host}/course/lab/_stcore/stream"
        with socket.create_connection(address) as line, connect(url, sock=line) as stream:
            return stream.response.status_code

    early = (
        '<link rel="preload" as="script" href="/course/lab/boundarylab/plotly/plotly.min.js">'
        '<script type="module" async src="/course/lab/boundarylab/map.js"></script>'
    )
    status, streamlits = page("index.html")
    assert page("") == page("compare") == (status, streamlits.replace("</head>", f"{early}</head>"))
    assert session("localhost") == 101
    with pytest.raises(InvalidStatus, match="403"):
        session("foreign.example")
