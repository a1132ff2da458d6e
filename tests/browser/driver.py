"""Starts the dashboard and Chromium, and does what a user does. The benchmarks use it too."""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
expect.set_options(timeout=20_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """A server process, once its port is open."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        for _ in range(3000):
            assert process.poll() is None, "the server stopped"
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        process.url = f"http://127.0.0.1:{port}"
        yield process
    finally:
        process.kill()
        process.wait()


def serving(script=ROOT / "dashboard.py", *flags):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), "--server.port", str(port)]
    return running([*command, *flags], port, cwd=Path(script).parent)


@contextmanager
def chromium():
    """The one on the PATH, or else Playwright's own."""
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Tab:
    """One user's tab. It records console errors, and any request that leaves the server."""

    CRASH = "[data-testid=stException], .bl-crash"

    def __init__(self, browser, url, size=(1366, 768), theme="light"):
        viewport = {"width": size[0], "height": size[1]}
        self.page = browser.new_context(viewport=viewport, color_scheme=theme).new_page()
        self.url, self.faults = url, []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._logged)
        self.page.on("request", self._requested)

    def _logged(self, message):
        # On a deep link, Streamlit first asks for its own endpoints below the page's path.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.faults.append(message.text)

    def _requested(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.faults.append(f"outside request: {request.url}")

    def open(self, path="", **settings):
        self.page.goto(f"{self.url}/{path}?{urlencode(settings, doseq=True)}")
        self.page.get_by_test_id("stSidebar").get_by_test_id("stSelectbox").first.wait_for(
            state="attached"
        )
        return self.settle()

    def settle(self):
        """Waits until no run has been under way for a moment, and every plot is drawn."""
        self.page.evaluate("window.quietSince = performance.now()")
        self.page.wait_for_function(
            """() => {
              const busy = document.querySelector(
                '.stApp:not([data-test-script-state=notRunning]), .bl-map:not([data-paints]),' +
                '.bl-map[aria-busy], .bl-slider[aria-busy],' +
                '.bl-plot:empty, [data-testid=stSkeleton],' +
                '.stBidiComponent:not(:has([class^=bl-]))');
              if (busy) window.quietSince = performance.now();
              return performance.now() - window.quietSince > 350;
            }""",
            timeout=60_000,
        )
        return self

    @property
    def text(self):
        return self.page.locator(".stApp").inner_text()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def choose(self, label, option):
        self.page.get_by_role(
            "combobox", name=re.compile(f"(^|\\. ){re.escape(label)}$")
        ).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def set_features(self, *names):
        box = self.page.get_by_test_id("stSidebar").get_by_test_id("stMultiSelect")
        box.get_by_role("button", name="Clear all").click()
        self.settle()
        for name in names:
            box.locator("input").fill(name)
            self.page.get_by_role("option", name=name, exact=True).click()
            self.settle()
        self.page.keyboard.press("Escape")
        return self

    def type(self, label, value):
        """Into a number box, or the box beside a slider."""
        pattern = re.compile(f"^[` ]*{re.escape(label)}[` ]*(, typed)?$")
        box = (
            self.page.get_by_label(pattern).and_(self.page.locator("input:not([type=range])")).first
        )
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def upload(self, file, area="stSidebar", settle=True):
        """`file` is a path, or a (name, bytes) pair."""
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "text/plain", "buffer": file[1]}
        box = self.page.get_by_test_id(area).locator("input[type=file]").first
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            box.set_input_files(file)
        return self.settle() if settle else self

    def download(self, name):
        with self.page.expect_download() as arrival:
            self.page.get_by_role("button", name=name).first.click()
        return Path(arrival.value.path()).read_bytes()

    def spans(self, panel=""):
        script = "(plot, n) => ['xaxis', 'yaxis'].map((axis) => plot._fullLayout[axis + n].range)"
        return self.page.locator(".bl-map .bl-plot").first.evaluate(script, panel)

    def pixel(self, x, y, panel=""):
        """Where a place on the map is in the window."""
        script = """(plot, [x, y, n]) => {
          const box = plot.getBoundingClientRect();
          const [across, up] = [plot._fullLayout['xaxis' + n], plot._fullLayout['yaxis' + n]];
          return [box.left + across._offset + across.l2p(x), box.top + up._offset + up.l2p(y)];
        }"""
        return self.page.locator(".bl-map .bl-plot").first.evaluate(script, [x, y, panel])

    def click_map(self, x, y, panel=""):
        self.page.mouse.click(*self.pixel(x, y, panel))
        return self.settle()

    def drag(self, start, end, steps=8):
        self.page.mouse.move(*self.pixel(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end), steps=steps)
        self.page.mouse.up()
        return self.settle()

    def paints(self):
        return int(self.page.locator(".bl-map").first.get_attribute("data-paints"))

    def posteriors(self):
        words = self.page.locator(
            ".st-key-posteriors .bl-bars > :not(.bl-track)"
        ).all_text_contents()
        return dict(zip(words[::2], map(float, words[1::2]), strict=True))

    def confusion(self, which=0):
        cells = self.page.locator(".bl-confusion").nth(which).locator(".bl-count")
        return [int(text) for text in cells.all_text_contents()]

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def row(self, title):
        """Of a small table."""
        named = self.page.get_by_text(title, exact=True)
        return self.page.locator(".bl-table tr").filter(has=named)

    def matrix(self):
        """The confusion matrix on Evaluate."""
        return self.page.locator(".st-key-cells .bl-plot").evaluate("plot => plot.data[0].text")
