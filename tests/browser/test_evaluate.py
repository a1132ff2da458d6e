import subprocess
import sys

from playwright.sync_api import expect

from tests.answers import INPUTS

DEFAULT = {"data": "default", "features": ["balance", "student"], "method": "lda"}
ERRORS = {"evaluate.tab": "errors"}


def matrix(tab):
    return tab.page.locator(".st-key-cells .bl-plot").evaluate("plot => plot.data[0].text")


def row(tab, title):
    return tab.page.locator(".bl-table tr").filter(has=tab.page.get_by_text(title, exact=True))


def test_the_stock_market_lab(tab):
    tab.open("evaluate", data="smarket").choose("Held-out rows", "Split by a column")
    assert "training on Year before 2005" in tab.text
    for title, right in {"LDA": 141, "QDA": 151, "Always Up": 141}.items():
        expect(row(tab, title)).to_contain_text(f"{right} of 252")


def test_a_threshold_moves_the_map_and_the_matrix_and_a_cell_lists_its_rows(tab):
    tab.open("evaluate", **DEFAULT, **ERRORS).click("Training", "radio")
    assert matrix(tab) == [["9644", "23"], ["252", "81"]]
    paints = tab.paints()
    tab.type("Threshold", 0.2)
    assert matrix(tab) == [["9432", "235"], ["138", "195"]]
    assert tab.paints() > paints
    tab.page.locator(".st-key-cells .heatmap-label").filter(has_text="138").click(force=True)
    expect(tab.page.get_by_role("combobox", name="Rows to list")).to_have_value(
        "Yes, predicted No (138)"
    )
    assert "Yes is predicted when its posterior is above 0.2" in tab.go("Predict").text


def test_the_best_k_is_one_click_away_and_is_then_scored_inside_the_folds(tab):
    tab.open("evaluate").click("Tuning", "tab")
    best = tab.page.get_by_role("button", name="Use K =").inner_text().split()[-1]
    tab.click("Use K =").click("Methods", "tab")
    expect(row(tab, f"KNN, K = {best} (tuned)")).to_be_visible()
    assert "chosen again from the training rows alone" in tab.text
    assert "(tuned)" not in tab.choose("Data", "Iris").text


def test_a_goal_sets_the_threshold_and_the_exports_give_the_same_numbers(tab, tmp_path):
    tab.open("evaluate", data="breast_cancer", method="logistic", **ERRORS).click("Set by a goal")
    tab.page.get_by_label("Catch this % of").fill("98")
    tab.click("Catch them").page.keyboard.press("Escape")
    missed, caught = map(int, matrix(tab)[1])
    assert (missed, caught) == (4, 208)  # the fewest that make 98% of 212
    headline = tab.page.locator(".bl-conclusion").inner_text()
    tab.click("Take it away")
    (tmp_path / "analysis.py").write_bytes(tab.download("Python script"))
    (tmp_path / "report.html").write_bytes(tab.download("Report"))
    assert headline in subprocess.check_output(
        [sys.executable, tmp_path / "analysis.py"], text=True
    )
    tab.url = (tmp_path / "report.html").as_uri()  # any other request counts as a fault
    tab.page.goto(tab.url)
    expect(tab.page.locator(".js-plotly-plot")).to_have_count(5)
    expect(tab.page.locator(".lead")).to_contain_text(headline)


def test_a_class_that_is_never_predicted_has_no_precision(tab):
    tab.open().upload(INPUTS / "class-never-wins.csv").choose("Method", "LDA").go("Evaluate")
    tab.click("Errors", "tab").click("Training", "radio")
    assert matrix(tab) == [["23", "0", "2"], ["2", "0", "2"], ["3", "0", "22"]]
    expect(row(tab, "banana")).to_contain_text("undefined")


def test_values_from_an_uploaded_file_stay_out_of_the_link(tab):
    tab.open().upload(
        ("own.csv", b"x,day,kind\n" + b"1,4711,secret\n2,4712,other\n3,4713,other\n" * 4)
    )
    tab.go("Evaluate").choose("Held-out rows", "Split by a column").choose("Column", "day")
    tab.choose("Test from", "4712").click("Errors", "tab").type("Threshold", 0.3)
    assert "evaluate.column=day" in tab.page.url
    assert not any(value in tab.page.url for value in ("secret", "4712"))
