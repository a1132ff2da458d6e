"""Every control that a page shows, at 100,000 rows beside 333, on every page and tab."""

import re
from functools import partial

from benchmarks.browser import opened, uploaded
from benchmarks.library import table_bytes
from benchmarks.timing import duration, row
from tests.browser.driver import Tab, chromium

PAGES = ("Explore", "Compare", "Features", "Evaluate", "Predict", "Data")
AT_ONCE = 0.5  # seconds
# From the last key or click until progress shows, and until the page is whole.
_WATCH = """() => {
  let began, shown, ran, quiet;
  const note = (event) => ran || (began = event.timeStamp);
  for (const kind of ['keydown', 'pointerup']) addEventListener(kind, note, true);
  const app = document.querySelector('.stApp');
  window.taken = new Promise((done) => {
    const check = () => {
      const now = performance.now();
      const bar = getComputedStyle(app, '::before').transform;
      if (bar !== 'none' && new DOMMatrix(bar).e > 0) shown ??= now;
      const busy = app.dataset.testScriptState !== 'notRunning' ||
        app.querySelector('.bl-map[aria-busy], .bl-plot:empty');
      ran ||= busy;
      quiet = busy ? null : quiet ?? now;
      if (ran && quiet && now - quiet > 150) return done([quiet - began, shown && shown - began]);
      if (!ran && now - began > 1500) return done(null);
      requestAnimationFrame(check);
    };
    check();
  });
}"""


def measured(tab, action):
    """(Seconds to the whole page, seconds to a sign of progress), or None if nothing reran."""
    tab.page.evaluate(_WATCH)
    action()
    taken = tab.page.evaluate("window.taken")
    tab.settle()
    return taken and [part and part / 1000 for part in taken]


def choose_another(box):
    box.click()
    options = box.page.locator("[role=option]:not([aria-selected=true])")
    options.first.click(timeout=3000)


def step_up(box):
    box.fill(str(round(float(box.input_value()) + 1, 3)))
    box.press("Enter")


# How to find each kind of control, and how to change it. Lists go last, as they replace others.
NUMBERS = {
    "input[type=range]": lambda slider: slider.press("ArrowRight"),
    "input[type=number]": step_up,
}
KINDS = NUMBERS | {
    ".stCheckbox label": lambda switch: switch.click(),
    "[role=radiogroup] [aria-checked=false]": lambda button: button.click(),
    ".stSelectbox [role=combobox]": choose_another,
}


def changes(tab, area, kinds=KINDS):
    """Changes each visible control in `area` once, and gives its name and times."""
    for selector, change in kinds.items():
        controls, at = tab.page.locator(f"{area} {selector}").filter(visible=True), 0
        while at < controls.count():
            control, at = controls.nth(at), at + 1
            name = (control.get_attribute("aria-label") or control.inner_text()).strip("` \n")
            name = name.rpartition(". ")[2]
            if taken := measured(tab, partial(change, control)):
                # Each table opens on its own best features.
                yield f"the probe's box {at}" if re.fullmatch(r"x\d", name) else name, taken


def tour(browser, url, rows):
    """By page and tab, the times of opening it and of each of its controls."""
    times = {}
    for page in PAGES:
        tab = Tab(browser, url).open()
        tab.state = "document.querySelector('.bl-map')?.dataset.received"
        uploaded(tab, table_bytes(rows))
        link = tab.page.get_by_test_id("stTopNavLink").filter(has_text=page).first
        own = times[page] = {} if page == PAGES[0] else {"opening it": measured(tab, link.click)}
        headers = tab.page.get_by_role("tab")
        for at, title in enumerate(headers.all_inner_texts()):
            inner = times[f"{page}, {title}"] = {}
            if at:
                inner["opening it"] = measured(tab, headers.nth(at).click)
            inner |= changes(tab, "[role=tabpanel]")
        if headers.count():
            headers.first.click()
        own |= changes(tab.settle(), ".stMain")
        if page == PAGES[0]:
            for method in ("QDA", "Naive Bayes", "Logistic regression"):
                chosen = {"choosing it": measured(tab, partial(tab.choose, "Method", method))}
                times[f"Explore, {method}"] = chosen | dict(changes(tab, ".stMain", NUMBERS))
            times["The sidebar"] = dict(changes(tab, ".st-key-columns"))
        tab.page.context.close()
    return times


def every_control():
    """A row for the slowest control of each page and tab."""
    with chromium() as browser, opened(browser, "ours") as first:
        small, large = (tour(browser, first.url, rows) for rows in (333, 100_000))
    for place, own in large.items():
        if not (both := [name for name in own if own[name] and small[place].get(name)]):
            continue
        ratios = {name: own[name][0] / small[place][name][0] for name in both}
        met = all(ratios[name] < 3 or (own[name][1] or own[name][0]) < AT_ONCE for name in both)
        worst = max(both, key=lambda name: own[name][0])
        taken, shown = own[worst]
        progress = f"; progress from {duration(shown)}" if ratios[worst] >= 3 and shown else ""
        yield row(
            f"{place}: {worst}, the slowest of {len(both)}",
            duration(taken) + progress,
            duration(small[place][worst][0]),
            f"{ratios[worst]:.1f}× as long",
            "3× or progress",
            met,
        )
