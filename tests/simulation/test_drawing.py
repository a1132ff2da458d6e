import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import boundarylab as bl
from boundarylab.maps.rows import MOST_DRAWN
from boundarylab.simulation.drawing import MOST_COPIED, Drawing
from tests.answers import close, dataset

paths = st.lists(st.lists(st.floats(-6, 6), min_size=2, max_size=2), min_size=1, max_size=8)


@given(paths, paths)
def test_a_spray_stays_on_the_canvas_and_keeps_what_it_has_laid(start, more):
    early, late = Drawing().sprayed(start, 1), Drawing().sprayed(start + more, 1)
    close(late.points[: len(early.points)], early.points)
    assert (np.abs(late.points) <= 6).all() and (late.codes == 1).all()


def test_a_spray_follows_its_path():
    x, y = Drawing().sprayed([[-4, 2], [4, 2]], 0).points.T
    assert len(x) > 30 and x.min() < -3.5 and x.max() > 3.5
    assert np.abs(y - 2).max() < 2


def test_the_eraser_takes_what_it_passes_between_its_stops():
    drawing = Drawing().added([[0, 0.1], [0, 3], [5.5, 0]], 0).added([-4, 0], 1)
    left = drawing.erased([[-4, 0], [4, 0]])
    assert (left.points.tolist(), left.codes.tolist()) == ([[0, 3], [5.5, 0]], [0, 0])
    assert len(drawing.erased([[0, 3]]).points) == 3
    assert len(drawing.points) == 4


def test_moving_changes_one_point_and_spares_the_old_drawing():
    drawing = Drawing().added([[0, 0], [1, 1]], 0)
    assert drawing.moved(1, [5, -5]).points.tolist() == [[0, 0], [5, -5]]
    assert drawing.points.tolist() == [[0, 0], [1, 1]]


def test_a_drawing_stops_at_its_limits():
    full = Drawing().added(np.zeros((MOST_DRAWN - 1, 2)), 0).sprayed([[0, 0], [3, 3]], 1)
    assert len(full.added([1, 1], 0).points) == MOST_DRAWN
    for _ in range(48):
        full = full.with_class()
    assert len(set(full.classes)) == 50
    with pytest.raises(bl.InputError, match="50 classes"):
        full.with_class()


def test_a_class_keeps_its_place_while_another_is_empty():
    drawing = Drawing(classes=("z", "m", "a")).added([-3, 0], 0).added([3, 0], 2)
    X, y = drawing.sample()
    grid = drawing.widened(bl.decision_map(bl.KNN(1).fit(X, y), X, drawing.plane, 4))
    assert grid.predicted[0].tolist() == ["z", "z", "a", "a"]
    assert grid.posterior[0, -1].tolist() == [0, 0, 1]


def test_a_copy_holds_the_real_rows_and_survives_saving():
    frame = dataset("penguins").dropna()
    X, y = frame[["bill_length_mm", "body_mass_g"]], frame["species"]
    rows, labels = Drawing.from_text(Drawing.copy_of(X, y).text()).sample()
    assert (list(rows), labels.name, list(labels)) == (list(X), "species", list(y))
    assert (rows.to_numpy() == X.to_numpy()).all()


def test_a_copy_of_many_rows_keeps_a_rare_class():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(50_000, 2)), columns=["p", "q"])
    _, y = Drawing.copy_of(X, pd.Series(["usual"] * 49_999 + ["rare"], name="kind")).sample()
    assert (len(y), (y == "rare").sum()) == (MOST_COPIED, 1)


@pytest.mark.parametrize(
    "damage",
    [
        {"codes": [2]},
        {"codes": []},
        {"points": [[0, None]]},
        {"points": [[0, 1, 2]]},
        {"classes": ["A", "A"]},
        {"target": "x1"},
        {"axes": [["x1", 1, 1], ["x2", 0, 1]]},
        {"axes": 3},
    ],
)
def test_a_damaged_drawing_is_refused(damage):
    sound = json.loads(Drawing().added([0, 0], 0).text())
    with pytest.raises(bl.InputError, match="damaged"):
        Drawing.from_text(json.dumps(sound | damage))
