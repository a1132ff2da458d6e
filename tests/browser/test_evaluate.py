from playwright.sync_api import expect

from tests.answers import INPUTS

DEFAULT = {"data": "default", "features": ["balance", "student"], "method": "lda"}
ERRORS = {"evaluate.tab": "errors"}


def test_a_threshold_moves_the_map_and_the_matrix_and_a_cell_lists_its_rows(tab):
    tab.open("evaluate", **DEFAULT, **ERRORS).click("Training", "radio")
    assert tab.matrix() == [["9644", "23"], ["252", "81"]]
    paints = tab.paints()
    tab.type("Threshold", 0.2)
    assert tab.matrix() == [["9432", "235"], ["138", "195"]]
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
    expect(tab.row(f"KNN, K = {best} (tuned)")).to_be_visible()
    assert "chosen again from the training rows alone" in tab.text
    assert "(tuned)" not in tab.choose("Data", "Iris").text


def test_a_class_that_is_never_predicted_has_no_precision(tab):
    tab.open().upload(INPUTS / "class-never-wins.csv").choose("Method", "LDA").go("Evaluate")
    tab.click("Errors", "tab").click("Training", "radio")
    assert tab.matrix() == [["23", "0", "2"], ["2", "0", "2"], ["3", "0", "22"]]
    expect(tab.row("banana")).to_contain_text("undefined")


def test_values_from_an_uploaded_file_stay_out_of_the_link(tab):
    tab.open().upload(
        ("own.csv", b"x,day,kind\n" + b"1,4711,secret\n2,4712,other\n3,4713,other\n" * 4)
    )
    tab.go("Evaluate").choose("Held-out rows", "Split by a column").choose("Column", "day")
    tab.choose("Test from", "4712").click("Errors", "tab").type("Threshold", 0.3)
    assert "evaluate.column=day" in tab.page.url
    assert not any(value in tab.page.url for value in ("secret", "4712"))


def test_the_open_tab_stays_when_a_measurement_takes_another_tab_away(tab):
    tab.open("evaluate", **ERRORS)
    for _ in range(2):
        tab.choose("Target", "body_mass_g")
        expect(tab.page.get_by_text("rows with the largest errors")).to_be_visible()
        tab.choose("Target", "species")
        expect(tab.page.get_by_text("held-out rows right")).to_be_visible()
