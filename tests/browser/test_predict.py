import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.answers import INPUTS


@pytest.fixture
def predict(tab):
    return tab.open().upload(INPUTS / "plain.csv").choose("Method", "LDA").go("Predict")


def downloaded(tab):
    return pd.read_csv(io.BytesIO(tab.download("Download predictions")), encoding="utf-8-sig")


def test_a_second_file_is_scored_and_outlasts_a_bad_one_and_another_page(predict):
    predict.upload(("new.csv", b"who,X2,X1\n=1+1,6,5\nBo,,5\nCy,2,1\n"), "stMain")
    predict.upload(("wrong.csv", b"x1,x3\n1,2\n"), "stMain")
    assert "no values under “x2”" in predict.text
    assert "new.csv: 2 of 3 rows scored" in predict.go("Explore").go("Predict").text
    rows = downloaded(predict)
    assert list(rows["who"]) == ["'=1+1", "Bo", "Cy"]
    assert rows["P(b)"][0] == pytest.approx(0.584, abs=5e-4)
    assert rows["note"][1] == "Not scored: “x2” is missing"


def test_typed_rows_are_scored_and_outlast_another_page(predict):
    predict.click("Type rows", "tab")
    grid = predict.page.locator(".dvn-scroller").first
    for across, value in ((0.3, "5"), (0.8, "6")):
        place = {"x": across * grid.bounding_box()["width"], "y": 50}
        grid.dblclick(position=place, delay=60)
        box = predict.page.locator(".gdg-input")
        expect(box).to_be_visible()
        box.fill(value)
        predict.settle()
        box.press("Enter")
        predict.settle()
    predict.go("Explore").go("Predict")
    assert downloaded(predict)["P(b)"][0] == pytest.approx(0.584, abs=5e-4)
