"""Explore, Compare and Evaluate on the training rows of one split."""

import re

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from tests.answers import dataset
from tests.pages.screen import Screen, probe

HOLD = {"evaluate.hold": "yes"}
BY_COLUMN = {"evaluate.split": "column"}


def test_all_rows_are_fitted_on_unless_some_are_held_out_and_other_data_starts_afresh():
    screen = Screen(data="smarket", **BY_COLUMN)
    assert "held-out" not in screen.text
    assert sum(screen.confusion) == 1250
    assert "of 998 training rows" in screen.set(**HOLD).text
    screen.app.sidebar.selectbox[0].select("iris").run()
    assert sum(screen.confusion) == 150


def test_compare_fits_the_training_rows_and_still_tests_on_the_others():
    screen = Screen("compare", data="smarket", **HOLD, **BY_COLUMN)
    assert "998 to fit on, 252 held out" in screen.text
    assert screen.confusion[-8:] == [168, 323, 160, 347, 162, 329, 156, 351]  # R's
    screen.app.session_state["question"] = True
    assert "LDA 44.0%" in screen.set().text


def test_evaluate_scores_a_split_on_its_own_training_rows():
    errors = {"evaluate.tab": "errors", "evaluate.rows": "training", "evaluate.detail": "rows"}
    screen = Screen("evaluate", data="smarket", method="lda", **BY_COLUMN, **errors)
    assert "515 of 998 training rows right" in screen.text


@pytest.mark.parametrize("method", ["knn", "qda", "logistic"])
def test_explore_and_evaluate_agree_on_a_hold_out_with_gaps(method):
    screen = Screen(method=method, features=["bill_depth_mm", "sex"], fill="yes", **HOLD)
    (score,) = set(re.findall(r"\d+ of 86 held-out rows right", screen.text))
    screen.go("evaluate").set(**{"evaluate.split": "holdout", "evaluate.tab": "errors"})
    assert score in screen.text


def test_gaps_are_filled_from_the_training_rows_alone():
    rows = "1,0,a\n2,0,a\n3,0,a\n7,0,b\n,0,b\n90,1,b\n91,1,b\n92,1,b\n93,1,b"
    file = f"x,year,kind\n{rows}".encode()
    screen = Screen(file=file, target="kind", features=["x"], fill="yes", method="lda", **BY_COLUMN)
    screen.set(**HOLD, **probe(x=3.375))  # midway between the means, 2 and (7 + 2.5) / 2
    assert screen.posterior("a") == 0.6


def test_a_regression_is_scored_on_the_held_out_rows():
    cars, features = dataset("Auto"), ["weight", "acceleration"]
    old, new = cars[cars["year"] < 80], cars[cars["year"] >= 80]
    scaled = (cars[features] - old[features].mean()) / old[features].std()
    peer = KNeighborsRegressor(5).fit(scaled.loc[old.index], old["mpg"])
    rmse = np.sqrt(np.mean((peer.predict(scaled.loc[new.index]) - new["mpg"]) ** 2))
    split = {"evaluate.column": "year", "value.split": 80}
    text = Screen(data="auto", target="mpg", features=features, **HOLD, **BY_COLUMN, **split).text
    assert float(re.search(r"RMSE ([\d.]+) .{0,30} held-out", text)[1]) == pytest.approx(rmse, 1e-3)


def test_a_split_that_takes_a_whole_class_is_refused_and_can_be_switched_off():
    screen = Screen(**HOLD, **BY_COLUMN, **{"evaluate.column": "island", "value.split": "Biscoe"})
    assert "leaves no row of class Gentoo to fit on" in screen.text
    next(one for one in screen.app.toggle if one.label == "Hold out test rows").set_value(False)
    assert sum(screen.set().confusion) == 342
