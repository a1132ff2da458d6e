from playwright.sync_api import expect

from tests.answers import INPUTS


def features(tab):
    chosen = tab.page.get_by_test_id("stSidebar").get_by_test_id("stMultiSelect")
    return chosen.inner_text()


def test_a_click_anywhere_on_a_small_map_opens_its_pair(tab):
    tab.open("features", data="wine")
    assert "78 pairs is optimistic" in tab.text
    plot = tab.page.locator(".st-key-gallery .bl-plot").first
    pair = plot.evaluate("plot => [plot.layout.xaxis2.title.text, plot.layout.yaxis2.title.text]")
    plot.locator(".nsewdrag").nth(1).click(position={"x": 6, "y": 6}, force=True)
    expect(tab.page.locator(".bl-map")).to_be_visible()
    assert all(name in features(tab.settle()) for name in pair)


def test_importance_hands_its_features_to_evaluate_and_fisher_shows_loadings(tab):
    tab.open("features", data="iris").click("Fisher's projection", "tab")
    expect(tab.page.locator(".bl-table")).to_contain_text("petal length (cm)")
    tab.click("Importance", "tab")
    assert "leans most on petal" in tab.text
    tab.click("Use all 4")
    expect(tab.page.get_by_role("tab", name="Methods")).to_be_visible()
    assert "sepal width (cm)" in features(tab)


def test_an_identifier_is_no_candidate(tab):
    tab.open().upload(INPUTS / "id-column.csv").go("Features")
    assert "x1 and x2 are the only pair" in tab.text
