from html import unescape
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import boundarylab as bl
from boundarylab.evaluation.covariances import lda_or_qda
from boundarylab.evaluation.thresholds import curves
from boundarylab.figures.maps import map_picture
from boundarylab.figures.names import LONGEST_TITLE, shortened
from boundarylab.figures.points import Probe
from boundarylab.figures.ranking import gallery_picture
from boundarylab.figures.style import picture
from tests.answers import blobs

CLINIC = "Patients <b>referred</b> by their doctor to clinic {} and discharged with no treatment"
STATION = "Concentration of dissolved carbon in $ at station {} upstream of the weir (mg per litre)"
PIECES = st.sampled_from(["a", "b", " ", "…", "… #1", "long and alike ", "x" * 20])


@given(st.lists(st.lists(PIECES, max_size=8).map("".join), max_size=30), st.integers(12, 50))
def test_short_names_fit_and_stay_apart(names, most):
    short = shortened(names, most)
    assert set(short) == set(names)
    assert len(set(short.values())) == len(short)
    assert all(len(text) <= most for text in short.values())
    assert all(short[name] == name for name in names if len(name) <= most)


def test_a_short_name_keeps_the_words_that_differ():
    short = shortened(map(CLINIC.format, range(12)))
    for number in range(12):
        assert short[CLINIC.format(number)].startswith("Patients")
        assert f"clinic {number}…" in short[CLINIC.format(number)]


def long_named(classes):
    codes, random = np.arange(20 * classes) % classes, np.random.default_rng(0)
    values = 4 * random.normal(size=(classes, 3))[codes] + random.normal(size=(len(codes), 3))
    X = pd.DataFrame(values, columns=[*map(STATION.format, range(3))])
    return X, pd.Series([*map(CLINIC.format, codes)], name="kind")


def words(drawn):
    axes = [axis for key, axis in drawn["layout"].items() if "axis" in key]
    yield from (axis["title"]["text"] for axis in axes)
    yield from (text for axis in axes for text in axis.get("ticktext", ()))
    for trace in drawn["data"]:
        yield trace.get("name", "")
        yield from trace["text"] if trace.get("mode") == "text" else ()


def test_every_figure_shortens_long_names_and_keeps_the_full_ones():
    X, y = long_named(8)
    model, held_out = bl.LDA().fit(X, y), bl.cross_validate(bl.LDA(), X, y, folds=3)
    maps = [
        bl.decision_map(model, X, axes, 40) for axes in (X.columns[:2], X.columns[:1], "fisher")
    ]
    results = [*maps, held_out, curves(held_out, 0), bl.rank_pairs(bl.LDA(), X, y, folds=3)]
    for drawn in [
        *map(picture, [*results, lda_or_qda(X, y, folds=3)]),
        gallery_picture({"": maps[0]}),
    ]:
        shown = {unescape(text) for text in words(drawn)}
        assert max(map(len, shown)) <= LONGEST_TITLE
        cut = {text for text in shown if "…" in text}
        assert cut
        for text in cut:
            assert drawn["layout"]["meta"][text].removeprefix("recall of ") in {*X.columns, *y}


def test_a_class_has_one_short_name_in_the_legend_and_on_its_region():
    X, y = long_named(8)
    X = X.iloc[:, :2]
    model = bl.LDA().fit(X, y)
    drawn = picture(bl.decision_map(model, X, resolution=120))
    (names,) = (trace for trace in drawn["data"] if trace["mode"] == "text")
    assert set(names["text"]) <= {trace.get("name") for trace in drawn["data"]}
    there = model.predict(pd.DataFrame(np.c_[names["x"], names["y"]], columns=X.columns))
    assert [drawn["layout"]["meta"][unescape(text)] for text in names["text"]] == list(there)


def test_the_arrows_of_twin_features_have_their_names_a_line_apart():
    X, y = blobs(0, features=2)
    noise = np.random.default_rng(0).normal(scale=0.05, size=(4, len(X)))
    X = X.assign(**{f"twin {at}": X["f0"] + each for at, each in enumerate(noise)})
    grid = bl.decision_map(bl.LDA().fit(X, y), X, "principal", 20)
    sides = [trace for trace in picture(grid)["data"] if trace["mode"] == "text"]
    assert sorted(text for side in sides for text in side["text"]) == sorted(X.columns)
    pixels = 400 / np.ptp(grid.view[1])
    for side in sides:
        assert all(abs(a - b) * pixels >= 17 for a, b in combinations(side["y"], 2))


def test_curves_are_named_so_that_colour_alone_tells_no_class():
    X, y = blobs(0, features=1)
    model = bl.QDA().fit(X, y)
    drawn = picture(bl.decision_map(model, X, resolution=400))
    densities, posteriors = (t for t in drawn["data"] if t.get("text") == list(model.classes_))
    assert (densities["yaxis"], posteriors["yaxis"]) == ("y", "y2")
    there = model.predict_proba(pd.DataFrame({"f0": posteriors["x"]}))
    assert posteriors["y"] == pytest.approx(there.diagonal())


@pytest.mark.parametrize("features", [1, 2])
def test_the_probe_stands_in_the_legend_once_even_beside_a_class_of_its_name(features):
    X, y = blobs(0, features=features)
    y = np.where(y == y[0], "Probe", "other")
    grid = bl.decision_map(bl.LDA().fit(X, y), X, resolution=20)
    drawn = map_picture({"a": grid, "b": grid}, probe=Probe(dict(X.iloc[0]), {}))
    keys = [t for t in drawn["data"] if t["showlegend"] and t["name"] == "Probe"]
    assert [key["marker"]["symbol"] for key in keys] == ["circle", "circle-cross"]
