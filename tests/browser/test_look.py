"""Nothing is cut off or written over, at any size, and the keyboard reaches what a pointer can."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_explore import MEASURES
from tests.figures.test_names import CLINIC, STATION, long_named

LAPTOP, PROJECTOR, TABLET = (1366, 768), (1920, 1080), (820, 1180)
BLEMISHES = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)]
    .filter((node) => node.checkVisibility({ opacityProperty: true }) && !node.closest("[inert]"));
  const box = (node) => node.getBoundingClientRect();
  const shared = (a, b) => [
    Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
  ];
  const found = all(".stMain, [data-testid=stSidebarContent], .stMain input, button p, .bl-title")
    .filter((node) => node.scrollWidth > node.clientWidth + 1)
    .map((node) => `too wide: ${node.value || node.textContent}`);
  for (const figure of all(".bl-map, .bl-chart")) {
    const words = all(`.infolayer text:not(.legendtext), .legend:not(:has(.scrollbar[height]:not(
      [height="0"]))) .legendtext, .bl-marks text, .bl-title, .bl-map .bl-tools`, figure)
      .filter((node) => node.textContent.trim());
    words.forEach((one, at) => {
      const [wide, tall] = shared(box(one), box(figure));
      const cut = wide < box(one).width - 1 || tall < box(one).height - 3;
      if (cut) found.push(`cut: ${one.textContent}`);
      for (const other of words.slice(0, at)) {
        if (Math.min(...shared(box(one), box(other))) <= 4) continue;
        found.push(`${one.textContent} lies on ${other.textContent}`);
      }
    });
  }
  return found;
}"""


def blemishes(tab):
    return tab.page.evaluate(BLEMISHES)


def at_every_size(tab):
    found = {}
    for width, height in (PROJECTOR, TABLET, LAPTOP):
        tab.page.set_viewport_size({"width": width, "height": height})
        found[width] = blemishes(tab.settle())
    return {width: faults for width, faults in found.items() if faults}


def test_every_page_fits_every_screen(new_tab):
    tab = new_tab(theme="dark").open(features=MEASURES)
    for page in ("Explore", "Compare", "Features", "Evaluate", "Simulate"):
        assert (page, at_every_size(tab.go(page))) == (page, {})
    tab.page.set_viewport_size({"width": TABLET[0], "height": TABLET[1]})
    expect(tab.settle().page.locator("nav > :not([inert]) a")).to_have_count(8)
    assert blemishes(tab.go("Predict")) == blemishes(tab.go("Data")) == []  # they have no figure


def test_next_leads_through_every_part_of_every_lesson_and_each_fits(tab):
    tab.open("lessons")
    for _ in range(9):
        tab.click("Next ")
        box = tab.page.locator(".bl-map").bounding_box()
        assert box["y"] + box["height"] <= LAPTOP[1]
        assert blemishes(tab) == []
    assert "Log-likelihood" in tab.text


def test_long_names_fit_and_are_spelled_out_on_hover(tab):
    X, y = long_named(10)
    name = f"{'a long file name ' * 4}.csv"
    tab.open().upload((name, X.assign(kind=y).to_csv(index=False).encode()))
    assert at_every_size(tab) == {}
    for selector, full in ((".legendtext", CLINIC.format(0)), (".xtitle", STATION[:20])):
        tab.page.locator(f".bl-map {selector}").first.hover(force=True)
        assert tab.page.locator(".bl-map").get_attribute("title").startswith(full)
    chooser = tab.page.get_by_role("combobox", name="Data")
    chooser.hover()
    assert name in chooser.get_attribute("title")
    expect(chooser).to_have_css("text-overflow", "ellipsis")
    assert blemishes(tab.go("Features").click("Fisher's projection", "tab")) == []
    assert len(tab.texts(".bl-marks text")) > 3


def test_the_keyboard_pans_a_map_and_is_told_how(tab):
    home = tab.open().spans()
    tab.page.get_by_role("button", name="Zoom in").press("Shift+Tab")
    expect(tab.page.locator(".bl-keys")).to_be_in_viewport()
    tab.page.keyboard.press("Shift+ArrowRight")
    moved = np.subtract(tab.settle().spans(), home)
    assert moved[0, 0] == pytest.approx(moved[0, 1]) and moved[0, 0] > 0 and not moved[1].any()


def test_the_keyboard_drags_a_true_mean(tab):
    tab.open("simulate", **{"simulate.unequal.B.mean1": 0, "simulate.unequal.B.mean2": 0})
    tab.page.get_by_role("button", name="Save as PNG").press("Shift+Tab")
    tab.page.keyboard.down("Shift")
    for _ in range(6):
        tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.up("Shift")
    mean = float(parse_qs(urlsplit(tab.settle().page.url).query)["simulate.unequal.B.mean1"][0])
    assert tab.pixel(mean, 0)[0] - tab.pixel(0, 0)[0] == pytest.approx(60, abs=2)


def test_a_saved_map_keeps_its_whole_footnote(tab):
    saved = tab.open(
        data="default", method="lda", features=["balance", "income", "student"]
    ).download("Save as SVG")
    tab.page.set_content(saved.decode())
    sheet, note = (tab.page.locator(part).first.bounding_box() for part in ("svg", ".gtitle"))
    assert "rows drawn" in tab.texts(".gtitle")[0]
    assert note["y"] + note["height"] <= sheet["y"] + sheet["height"]


def test_the_keyboard_chooses_on_a_chart(tab):
    def press(chart, *keys):
        for key in keys:
            tab.page.locator(f"{chart} .bl-targets").first.press(key)
        return tab.settle()

    tab.open("evaluate").click("Errors", "tab")
    # The first cell of the second of three rows.
    assert "value.cell=3" in press(".st-key-cells", "ArrowDown", "Enter").page.url
    tab.click("Tuning", "tab")
    assert "knn.k=3" in press(".st-key-tuning", "ArrowRight", "ArrowRight", "Enter").page.url
    sixth = tab.go("Features").texts(".st-key-gallery :is(.x6title, .y6title)")
    press(".st-key-gallery", "ArrowRight", "ArrowDown", "Enter")
    tab.page.locator(".bl-map[data-paints]").wait_for()
    assert tab.texts(".bl-map :is(.xtitle, .ytitle)") == sixth
