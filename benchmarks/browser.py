"""From a user's action to a painted map, in Chromium, beside the apps in peers/."""

import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.library import table_bytes
from benchmarks.timing import ratio_row, row
from tests.browser.driver import ROOT, Tab, chromium, serving

PEERS = Path(__file__).parent / "peers"
LOCAL = [
    "--logger.level=error",
    "--server.address=127.0.0.1",
    "--server.headless=true",
    "--browser.gatherUsageStats=false",
]
# Each app's script and flags, and an expression that changes when a new map is on screen.
APPS = {
    "ours": ([ROOT / "dashboard.py"], "document.querySelector('.bl-map')?.dataset.received"),
    "usual": (
        [PEERS / "usual.py", *LOCAL],
        "[...document.querySelectorAll('.stMain img')].find(image => image.complete)?.currentSrc",
    ),
    "tuned": (
        [PEERS / "tuned.py", *LOCAL, "--runner.postScriptGC=false"],
        "document.querySelector('.js-plotly-plot .imagelayer image')?.href.baseVal",
    ),
}
_WATCH = """(kind) => {
  const state = () => %s;
  window.taken = new Promise((done) => addEventListener(kind, (event) => {
    const before = state();
    const check = () => state() && state() !== before
      ? setTimeout(() => done(performance.now() - event.timeStamp))  // after this frame's paint
      : requestAnimationFrame(check);
    requestAnimationFrame(check);
  }, { once: true, capture: true }));
}"""


@contextmanager
def opened(browser, app, path=""):
    """A tab on a freshly started app, with the time from launch to its first map."""
    command, state = APPS[app]
    tab = Tab(browser, "")
    start = time.perf_counter()
    with serving(*command) as server:
        tab.url, tab.server, tab.state = server.url, server, state
        tab.page.goto(f"{server.url}/{path}")
        tab.page.wait_for_function(state)
        tab.launch = time.perf_counter() - start
        yield tab.settle()
    tab.page.context.close()


def timed(tab, event, action):
    """Seconds from the next `event` to the next painted map."""
    tab.page.evaluate(_WATCH % tab.state, event)
    action()
    taken = tab.page.evaluate("window.taken") / 1000
    tab.settle()
    return taken


def typed(tab, label, value):
    box = tab.page.get_by_label(label).and_(tab.page.locator("input:not([type=range])")).first
    box.fill(str(value))
    return timed(tab, "keydown", lambda: box.press("Enter"))


def uploaded(tab, content):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "table.csv").write_bytes(content)
        box = tab.page.locator("input[type=file]").first
        return timed(tab, "change", lambda: box.set_input_files(path))


def frame_rate(tab, start, end):
    """Maps painted a second while the pointer is dragged between two pixels, there and back."""
    tab.page.mouse.move(*start)
    tab.page.wait_for_timeout(300)
    tab.settle().page.mouse.down()
    before, began = tab.paints(), time.perf_counter()
    for place in (end, start, end):
        tab.page.mouse.move(*place, steps=45)
    rate = (tab.paints() - before) / (time.perf_counter() - began)
    tab.page.mouse.up()
    tab.settle()
    return rate


def rate_rows(tab, where):
    slider = tab.page.get_by_role("slider", name="Neighbours K").bounding_box()
    height = slider["y"] + slider["height"] / 2
    probe = tab.page.locator(".bl-probe").bounding_box()
    middle = probe["x"] + probe["width"] / 2, probe["y"] + probe["height"] / 2
    drags = {
        "the probe": (middle, (middle[0] + 150, middle[1] - 120)),
        "K": ((slider["x"] + 8, height), (slider["x"] + slider["width"] - 8, height)),
    }
    for name, ends in drags.items():
        rate = frame_rate(tab, *ends)
        yield row(f"Dragging {name}, {where}", f"{rate:.0f} frames/s", "", "", "30", rate >= 30)


def interactions():
    with chromium() as browser:
        launches = {"ours": [], "usual": []}
        for app in ["ours", "usual"] * 3:
            with opened(browser, app) as tab:
                launches[app].append(tab.launch)
        yield ratio_row(
            "Launch to first map, against the usual app", *map(median, launches.values()), 1
        )
        with ExitStack() as stack:
            tabs = {app: stack.enter_context(opened(browser, app)) for app in APPS}
            rounds = [
                [typed(tab, "Neighbours K", k) for tab in tabs.values()] for k in range(6, 21)
            ]
            ours, usual, tuned = map(median, zip(*rounds, strict=True))
            yield ratio_row("A new K to a painted map, against the usual app", ours, usual, 4)
            yield ratio_row("A new K to a painted map, against the tuned app", ours, tuned, 2)
            yield from rate_rows(tabs["ours"], "penguins")
            for name, taken in simulations(tabs["ours"]):
                yield ratio_row(f"{name}, against the usual app's rerun", taken, usual, 2)


def simulations(tab):
    def moved(start, places):
        """The median time from a move of the held pointer to the new boundaries."""
        tab.page.mouse.move(*tab.pixel(*start))
        tab.page.mouse.down()
        pixels = [tab.settle().pixel(*place) for place in places]
        times = [timed(tab, "pointermove", partial(tab.page.mouse.move, *at)) for at in pixels]
        tab.page.mouse.up()
        return median(times)

    for models, name in (
        (["lda", "qda"], "LDA and QDA"),
        (["knn", "logistic"], "KNN and logistic"),
    ):
        mean = {"simulate.unequal.A.mean1": -1, "simulate.unequal.A.mean2": 0, "models": models}
        tab.open("simulate", **mean)
        yield f"A dragged mean, {name}", moved((-1, 0), [(-1 - at / 4, 0) for at in range(1, 8)])
        tab.open("simulate", models=models, **{"simulate.view": "draw"}).click(
            "The simulated sample"
        )
        yield f"A stroke, {name}", moved((-4, 3), [(-4 + at, 3) for at in range(1, 8)])
        tab.open("simulate", models=models, **{"simulate.view": "resample"})
        yield f"30 resamples, {name}", median(typed(tab, "Seed", seed) for seed in range(2, 9))


def peak_memory(server):
    """In GB. Linux keeps a high-water mark; elsewhere this is the present size."""
    status = Path(f"/proc/{server.pid}/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9
    return psutil.Process(server.pid).memory_info().rss / 1e9


def large_tables():
    with chromium() as browser:
        for rows, target in ((100_000, 0), (1_000_000, 2)):
            content, taken = table_bytes(rows), {"usual": [], "ours": []}
            for app in ["usual", "ours"] * 3:
                with opened(browser, app) as tab:
                    taken[app].append(uploaded(tab, content))
                    peak = peak_memory(tab.server)
            label = f"Upload of {rows:,} × 8 to first map"
            yield ratio_row(label, median(taken["ours"]), median(taken["usual"]), target)
            yield row(
                "The server's peak memory in it", f"{peak:.2f} GB", "", "", "1.5 GB", peak < 1.5
            )
        with opened(browser, "ours") as tab:
            uploaded(tab, table_bytes(100_000))
            yield from rate_rows(tab, "100,000 rows")
