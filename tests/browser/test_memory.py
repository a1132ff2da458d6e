import time

import psutil

from tests.browser.driver import ROOT, Tab, serving

ROWS = 1_000_000


def test_a_quiet_server_frees_the_data_of_a_closed_tab(browser):
    lines = (f"{row % 997},{row % 1009},{row},{'ab'[row % 2]}" for row in range(ROWS))
    content = "\n".join(["x,y,z,kind", *lines]).encode()
    with serving(ROOT / "dashboard.py", "--server.disconnectedSessionTTL=1") as server:
        size = psutil.Process(server.pid).memory_info
        tab = Tab(browser, server.url).open(method="lda")
        before = size().rss
        tab.upload(("large.csv", content))
        assert "1,000,000 rows" in tab.text
        held = size().rss - before
        assert held > len(content)
        tab.page.context.close()
        for _ in range(120):
            if size().rss - before < held / 3:
                break
            time.sleep(0.5)
        assert size().rss - before < held / 3
