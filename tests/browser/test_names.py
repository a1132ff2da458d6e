"""Long names full of markup appear as typed, load nothing, and leave the numbers in view."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

LABELS = [
    "![i](/nowhere.png) :red[z] $5",
    "%{x} <b>y</b> &amp; a very long label that goes on and on for ever",
    "**b** <img src=/nowhere> $x$",
]
COLUMNS = ["cost $a$ <i>%{y}</i> of a long name that tells the whole story (mm)", "[l](x) *s* `c`"]


def awkward_file():
    codes = np.arange(90) % 3
    frame = pd.DataFrame(np.random.default_rng(0).normal(codes, size=(2, 90)).T, columns=COLUMNS)
    frame["__t__ <u>$y$</u>"] = np.take(LABELS, codes)
    return "*a* <b>$x$.csv", frame.round(3).to_csv(index=False).encode()


def check(tab, names):
    text = tab.page.locator("body").inner_text()
    # A figure may show a name's short form, which it spells out on hover.
    cuts = tab.page.locator(".bl-plot").evaluate_all(
        "plots => plots.flatMap(plot => Object.entries(plot.layout.meta ?? {}))"
    )
    spelled_out = {full for short, full in cuts if short in text}
    assert [name for name in names if name not in text and name not in spelled_out] == []
    assert not tab.page.locator("img[src*=nowhere]").count()
    overflows = "tables => tables.filter(table => table.scrollWidth > table.clientWidth + 1).length"
    assert not tab.page.locator(".bl-table").evaluate_all(overflows)


def test_awkward_names_on_every_page_and_in_the_report(tab, tmp_path):
    check(tab.open().upload(awkward_file()), LABELS + COLUMNS)
    check(tab.go("Compare"), LABELS + COLUMNS)
    check(tab.go("Features"), LABELS + COLUMNS)
    check(tab.click("Fisher's projection", "tab"), LABELS + COLUMNS)
    check(tab.go("Evaluate").click("Errors", "tab"), LABELS + COLUMNS)
    assert tab.page.locator(".st-key-cells .nsewdrag").bounding_box()["width"] > 200
    check(tab.click("LDA or QDA?", "tab"), LABELS)
    check(tab.go("Data"), LABELS)
    check(tab.go("Predict").upload(awkward_file(), "stMain"), LABELS + COLUMNS)
    (tmp_path / "report.html").write_bytes(tab.click("Take it away").download("Report"))
    tab.url = (tmp_path / "report.html").as_uri()
    tab.page.goto(tab.url)
    expect(tab.page.locator(".js-plotly-plot")).to_have_count(5)
    check(tab, LABELS + COLUMNS)
