import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.answers import HERE, INPUTS
from tests.browser.driver import Tab, serving

HOSTILE = [
    "![a](http://127.0.0.1:9/a.png)",
    "<img src=http://127.0.0.1:9/b>",
    "$x^2$ **b** :red[c] :smile:",
    "%{x} &amp; `d` www.example.com",
    "=1+1 <br> :material/home:",
]


def link(tab):
    return parse_qs(urlsplit(tab.page.url).query)


def test_the_file_and_every_choice_follow_the_user(tab):
    tab.open("data").upload(INPUTS / "plain.csv")
    assert tab.page.locator(".bl-map").is_visible()
    tab.set_features("x2").type("Neighbours K", 9).go("Data").go("Compare").go("Explore")
    assert "Your file: plain.csv" in tab.page.get_by_role("combobox").first.input_value()
    assert "The fitted model: KNN, K = 9" in tab.text
    assert link(tab)["features"] == ["x2"]


def test_an_unusable_file_is_named_and_nothing_is_lost(tab):
    tab.open(method="qda").upload(INPUTS / "plain.csv").upload(("empty.csv", b"\n\n"))
    assert "empty.csv could not be used" in tab.text
    assert "21 of 24 training rows right" in tab.text
    assert "could not be used" not in tab.click("Dismiss").text


def test_the_same_name_with_new_content_is_read_anew(tab):
    tab.open(method="lda")
    for folder, expected in (("first", "b"), ("second", "a")):
        tab.upload(INPUTS / "reupload" / folder / "data.csv").type("x1", 6).type("x2", 6.5)
        assert tab.page.locator(".bl-verdict b").inner_text() == expected
    assert "height" in tab.upload(INPUTS / "reupload" / "third" / "data.csv").go("Compare").text


def test_one_edited_cell_in_a_large_file_counts(tab):
    lines = [f"{at % 97},{at % 89 + 200 * (at % 2)},{'ab'[at % 2]}" for at in range(60_000)]
    tab.open(method="lda").upload(("big.csv", "\n".join(["u,v,kind", *lines]).encode()))
    assert tab.confusion() == [30_000, 0, 0, 30_000]
    lines[41_234] = lines[41_234][:-1] + "b"
    tab.upload(("big.csv", "\n".join(["u,v,kind", *lines]).encode()))
    assert tab.confusion() == [29_999, 0, 1, 30_000]


def test_pasted_cells_and_corrections(tab):
    tab.open("data").click("Paste cells")
    rows = [f"{at},5\t{at * at % 7}\t{['Red', 'red ', 'Blue', 'Red'][at % 4]}" for at in range(12)]
    tab.page.locator("textarea").fill("\n".join(["size\tweight\tcolour", *rows]))
    assert "12 rows in 2 classes" in tab.click("Use these cells").text
    tab.go("Data").page.get_by_role("combobox", name="Undo the tidying").click()
    tab.page.get_by_role("option", name="colour").click()
    assert "12 rows in 3 classes" in tab.settle().text
    tab.page.keyboard.press("Escape")
    assert "12 rows in 2 classes" in tab.click("Undo my corrections").text
    assert "13 rows and 3 columns" in tab.type("Header row", 0).text


@pytest.mark.parametrize("method", ["knn", "qda", "naive_bayes", "logistic"])
def test_users_text_stays_text(tab, method):
    header = ",".join(f'"{name}"' for name in HOSTILE[:3])
    rows = [f'{at % 7 + at % 2}.5,{at % 5}.25,"{HOSTILE[3 + at % 2]}"' for at in range(30)]
    tab.open(method=method).upload(("<b>*n*.csv", "\n".join([header, *rows]).encode()))
    assert tab.page.locator(".bl-map .xtitle").text_content() == HOSTILE[0]
    assert tab.page.locator(".bl-map .ytitle").text_content() == HOSTILE[1]
    assert set(HOSTILE[3:]) <= set(tab.page.locator(".bl-map .legendtext").all_text_contents())
    assert list(tab.posteriors()) == HOSTILE[3:]
    tab.page.mouse.move(*tab.pixel(3, 2))
    tab.page.locator(".bl-readout").get_by_text(HOSTILE[4]).wait_for()
    tab.choose("Target", HOSTILE[0]).set_features(HOSTILE[2])
    assert tab.page.locator(".st-key-side label").first.inner_text() == HOSTILE[2]
    for page in ("Compare", "Data"):
        assert tab.go(page).page.locator(".stMain :is(img, a[href*=example])").count() == 0
    assert "<b>*n*.csv" in tab.text


def test_no_tab_sees_anothers_data(new_tab):
    first, second = new_tab(), new_tab()
    first.open().upload(INPUTS / "labels-na-none.csv").type("x1", 6.125)
    assert not [name for name in link(first) if name.startswith("probe")]
    second.page.goto(first.page.url)
    second.page.get_by_text("upload the file in the sidebar").wait_for()
    assert "EU" not in second.text
    assert "labels-na-none" not in second.text


def test_a_link_gives_the_same_picture_on_a_fresh_server(tab, browser):
    tab.open().choose("Data", "Iris").type("Neighbours K", 11).choose("Distance", "Minkowski")
    tab.type("Power w", "∞").click_map(3, 2).click("Zoom in")
    with serving() as fresh:
        other = Tab(browser, fresh.url).open(**link(tab))
        assert (
            other.page.locator(".stMain").inner_text() == tab.page.locator(".stMain").inner_text()
        )
        marks = [
            each.page.locator(".bl-marks").evaluate_all("all => all.map(s => s.innerHTML)")
            for each in (tab, other)
        ]
        assert marks[0] == marks[1]


def test_a_link_that_needs_a_file_applies_after_the_upload(tab):
    tab.open("compare", data="file", target="group", features="x2", models=["qda", "logistic"])
    assert "with the columns group and x2" in tab.text
    tab.upload(INPUTS / "plain.csv")
    assert link(tab)["features"] == ["x2"]
    assert "Logistic regression" in tab.page.locator(".bl-title").last.text_content()


def test_a_damaged_link_names_its_bad_parts_and_the_rest_applies(tab):
    tab.open(data="iris", colour="red", **{"knn.k": "many", "knn.distance": "manhattan"})
    assert "knn.k=many was left out" in tab.text
    assert "colour was left out" in tab.text
    assert link(tab)["knn.distance"] == ["manhattan"]
    assert "setosa" in tab.posteriors()


def test_a_workspace_opens_whole(new_tab):
    first, second = new_tab(), new_tab()
    first.open(method="qda").upload(INPUTS / "plain.csv").type("x1", 5).type("x2", 6)
    saved = first.download("Save workspace")
    second.open().upload(("saved.json", saved))
    assert second.posteriors()["b"] == 0.535
    damaged = json.loads(saved)
    damaged["settings"]["method"] = 7
    second.upload(("saved.json", json.dumps(damaged).encode()))
    assert "method is damaged" in second.text
    assert "24 rows in 2 classes" in second.text
    assert "not whole JSON" in second.upload(("saved.json", saved[:-20])).text


def test_a_workspace_of_version_1_opens(tab):
    tab.open().upload(HERE / "stored" / "workspace-1.json")
    assert tab.posteriors()["b"] == 0.535
    assert not tab.page.locator(".bl-refusal").count()


def test_a_refused_file_can_be_read_another_way(tab):
    rows = [f"{at},{at * at % 7},{at % 3},{at % 5},{'ab'[at % 2]}" for at in range(12)]
    tab.open().upload(("odd.csv", "\n".join(["size,weight,kind", *rows]).encode()))
    assert "odd.csv could not be used" in tab.text
    tab.click("Read it another way").page.get_by_label("Header row").fill("0")
    assert "could not be used" not in tab.click("Try again").text
    assert link(tab)["target"] == ["column 5"]


def test_widgets_follow_new_files_and_new_pages(tab):
    tab.open("compare", **{"probe.bill_depth_mm": 20}).go("Explore")
    assert tab.page.get_by_test_id("stNumberInput").locator("input").last.input_value() == "20"
    tab.upload(INPUTS / "plain.csv").upload(INPUTS / "semicolon-decimal-comma.csv").go("Data")
    shown = [box.input_value() for box in tab.page.get_by_role("combobox").all()]
    assert shown[:2] == ["Your file: semicolon-decimal-comma.csv", "Sorte"]
    assert {"Semicolon", "Comma: 3,5", "Western European (Windows-1252)"} <= set(shown)
