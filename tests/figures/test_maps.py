import base64
import io

import numpy as np
import pytest
from PIL import Image

import boundarylab as bl
from boundarylab.figures.style import class_colour, class_rgb, class_symbol
from tests.answers import awkward, blobs


def shading(figure):
    source = figure.layout.images[0].source.partition(",")[2]
    return np.array(Image.open(io.BytesIO(base64.b64decode(source))).convert("RGBA"))[::-1]


def test_regions_keep_their_colours_when_a_class_never_wins():
    X, y = awkward("class-never-wins")
    grid = bl.decision_map(bl.LDA().fit(X, y), X, resolution=50)
    figure = bl.figure(grid)
    assert set(grid.predicted.ravel()) == {"apple", "cherry"}
    assert (
        shading(figure)[..., :3] == np.array([class_rgb(c) for c in range(3)])[grid.winners]
    ).all()
    legend = {trace.name: trace.marker.color for trace in figure.data if trace.showlegend}
    assert [legend[name] for name in grid.classes] == [class_colour(code) for code in range(3)]


def test_a_less_certain_posterior_is_paler():
    X, y = blobs(0, features=2)
    grid = bl.decision_map(bl.QDA().fit(X, y), X, resolution=50)
    opacity = shading(bl.figure(grid))[..., 3].ravel().astype(int)
    by_certainty = opacity[grid.posterior.max(axis=2).ravel().argsort()]
    assert (np.diff(by_certainty) >= 0).all()
    assert by_certainty[-1] > 3 * by_certainty[0]


def test_on_a_slice_the_marks_come_from_the_whole_model():
    X, y = blobs(1, features=4)
    model = bl.LDA().fit(X, y)
    (marks,) = bl.figure(bl.decision_map(model, X, ("f2", "f0"), 20)).select_traces(
        {"name": "Misclassified"}
    )
    assert list(marks.x) == list(X["f2"][model.predict(X) != y])


def test_new_rows_are_not_given_the_training_rows_classes():
    (X, y), (new, _) = blobs(2, features=2), blobs(3, features=2)
    figure = bl.figure(bl.decision_map(bl.LDA().fit(X, y), new, resolution=20))
    assert [trace.name for trace in figure.data if trace.customdata is not None] == ["Rows"]


def test_tiny_values_fill_the_plot():
    X, y = awkward("tiny-scale")
    span = bl.figure(bl.decision_map(bl.LDA().fit(X, y), X, resolution=20)).layout.xaxis.range
    assert np.ptp(X["x1"]) / np.ptp(span) > 0.8


def test_fifty_classes_are_told_apart():
    assert len({class_colour(code) for code in range(50)}) == 50
    assert len({(code % 10, class_symbol(code)) for code in range(50)}) == 50


@pytest.mark.parametrize("axes", [("f0",), ("kind",), ("f0", "kind"), ("f0", "f1"), "principal"])
@pytest.mark.parametrize("overlay", [False, True])
def test_every_kind_of_map_is_a_valid_plotly_figure(axes, overlay):
    X, y = blobs(4, category=True)
    for models, target in (
        ([bl.QDA(), bl.KNN()], y),
        ([bl.KNNRegressor(1), bl.KNNRegressor()], X["f2"]),
    ):
        maps = {repr(m): bl.decision_map(m.fit(X, target), X, axes, 40) for m in models}
        drawn = [
            len(t.x) for t in bl.figure(maps, overlay=overlay).data if t.customdata is not None
        ]
        assert sum(drawn) in (len(X), 2 * len(X))


def names_on(figure):
    texts = figure.select_traces({"mode": "text"})
    return [label for trace in texts for label in zip(trace.text, trace.x, trace.y, strict=True)]


def test_only_a_region_without_rows_of_its_own_carries_its_name():
    random = np.random.default_rng(0)
    X = np.vstack([random.normal(0, (0.4, 1), (200, 2)), random.normal((4, 0), 1, (200, 2))])
    model = bl.QDA().fit(X, np.repeat(["narrow", "wide"], 200))
    assert names_on(bl.figure(bl.decision_map(model, X))) == []
    # Far enough beyond the narrow class, the wide one wins again.
    ((name, x, y),) = names_on(bl.figure(bl.decision_map(model, X, view=[(-9, 7), (-3, 3)])))
    assert (name, model.predict([[x, y]])[0]) == ("wide", "wide")
    assert x < X[:, 0].min()


def test_among_many_classes_every_region_carries_its_name():
    X = np.array([[across, up] for across in range(3) for up in range(3)], dtype=float)
    model = bl.KNN(1).fit(X, list("abcdefghi"))
    names = names_on(bl.figure(bl.decision_map(model, X)))
    assert sorted(name for name, _, _ in names) == list("abcdefghi")
    assert all(model.predict([place])[0] == name for name, *place in names)
