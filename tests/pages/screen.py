"""Runs the dashboard's Python without a browser, and reads what it would show."""

import html
import re
from urllib.parse import parse_qs, urlencode

from streamlit.testing.v1 import AppTest

from tests.answers import HERE, INPUTS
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

    def check(self):
        """No exception, and no NaN in any text."""
        assert not self.app.exception, self.app.exception[0].stack_trace
        assert not re.findall(r".{0,60}\b(?:nan|NaN|inf)\b.{0,20}", self.text)
        return self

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


def probe(**point):
    return {f"probe.{name}": value for name, value in point.items()}
