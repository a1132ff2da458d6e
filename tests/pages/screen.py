"""Runs the dashboard's Python without a browser, and reads what it would show."""

import base64
import html
import json
import re
from urllib.parse import parse_qs, urlencode

import numpy as np
from streamlit.testing.v1 import AppTest

from tests.answers import HERE, INPUTS
from tests.pages.tour import NOT_A_NUMBER
from ui.dataset import Dataset

ROOT = HERE.parent


class Screen:
    def __init__(self, page="explore", file=None, **settings):
        """`file` is the name of an awkward input, or a table's bytes."""
        self.app = AppTest.from_file(ROOT / "ui" / "shell.py", default_timeout=120)
        if file:
            content = file if isinstance(file, bytes) else (INPUTS / f"{file}.csv").read_bytes()
            self.app.session_state["own data"] = Dataset.read("own.csv", content)
            settings["data"] = "file"
        self.app.query_params.update(parse_qs(urlencode(settings, doseq=True)))
        self.app.run()
        if page != "explore":
            self.go(page)
        self.check()

    def go(self, page):
        self.app.switch_page(f"../pages/{page}.py").run()
        return self.check()

    def set(self, **settings):
        self.app.session_state["settings"].update(parse_qs(urlencode(settings, doseq=True)))
        self.app.run()
        return self.check()

    def visit(self, page, settings):
        """In one run, with no other settings. As in a link, one that does not apply is named."""
        state = self.app.session_state
        state["settings"] = parse_qs(urlencode(settings, doseq=True))
        state["arrived"], state["complaints"] = dict.fromkeys(settings, "link"), []
        return self.go(page)

    def check(self):
        """No exception, and no NaN in any text or plot."""
        assert not self.app.exception, self.app.exception[0].stack_trace
        assert not NOT_A_NUMBER.findall(self.text)
        for picture in self.pictures:
            check_picture(picture)
        return self

    @property
    def pictures(self):
        sent = (json.loads(one.proto.json or "{}") for one in self.app.get("bidi_component"))
        return [data["picture"] for data in sent if "picture" in data]

    @property
    def refusals(self):
        return [html.unescape(one) for one in re.findall("bl-refusal.*?<p>([^<]*)", self.markup)]

    @property
    def markup(self):
        return "\n".join(element.proto.body for element in self.app.get("html"))

    @property
    def text(self):
        bare = re.sub(r"<style>.*?</style>|<[^>]+>", " ", self.markup, flags=re.DOTALL)
        words = [html.unescape(bare), *(element.value for element in self.app.markdown)]
        return " ".join(" ".join(words).split())

    @property
    def confusion(self):
        return [int(count) for count in re.findall(r"bl-count[^>]*>(\d+)<", self.markup)]

    def posterior(self, label):
        bars = rf"<span>{re.escape(label)}</span><span class='bl-track'>.*?<b>([\d.]+)</b>"
        return float(re.search(bars, self.markup)[1])

    @property
    def verdict(self):
        return html.unescape(re.search(r"bl-verdict.*?<b>(.*?)</b>", self.markup)[1])


def check_picture(picture):
    """NaN may only break a line, blank a cell, or hide a mark that stands in the legend alone."""
    for trace in picture["data"]:
        for axis in "xyz":
            if isinstance(packed := trace.get(axis), dict):
                values = np.frombuffer(base64.b64decode(packed["bdata"]))
                assert not np.isinf(values).any(), trace.get("name")
                if trace.get("mode") == "markers" and len(values) > 2:
                    assert not np.isnan(values).any(), trace.get("name")
    for name, axis in picture["layout"].items():
        if name.startswith(("xaxis", "yaxis")):
            assert None not in (axis.get("range") or ()), name
    assert not [text for text in _texts(picture) if NOT_A_NUMBER.search(text)]


def _texts(value):
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in ("bdata", "source")]
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []


def probe(**point):
    return {f"probe.{name}": value for name, value in point.items()}
