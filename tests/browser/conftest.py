import pytest

from tests.browser.driver import Tab, chromium, serving


@pytest.fixture(scope="session")
def server():
    with serving() as process:
        yield process


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_tab(browser, server):
    """Opens tabs, and fails the test if any of them met an error or asked the outside world."""
    tabs = []

    def opened(**options):
        tabs.append(Tab(browser, server.url, **options))
        return tabs[-1]

    yield opened
    for tab in tabs:
        crashes = tab.page.locator(tab.CRASH).count()
        tab.page.context.close()
        assert (tab.faults, crashes) == ([], 0)


@pytest.fixture
def tab(new_tab):
    return new_tab()
