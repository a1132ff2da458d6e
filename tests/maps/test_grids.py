import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

import boundarylab as bl
from boundarylab.maps.grids import sweep_maps
from boundarylab.maps.outlines import ball, boundaries, class_shapes, thresholds
from boundarylab.methods import tiles
from boundarylab.methods.registry import methods_for
from tests.answers import blobs, close, dataset

MODELS = [*(kind() for kind in methods_for().values()), bl.NaiveBayes("kernel")]
MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


@pytest.fixture(autouse=True, scope="module")
def tiles_on_small_grids():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tiles, "_FEW_POINTS", 0)
        yield


def grid_rows(grid):
    """Every grid point as a row of features, built one by one."""
    places = [np.arange(len(t)) if t.dtype == object else t for t in (grid.x, grid.y)]
    return pd.DataFrame([grid.plane.point((x, y)) for y in places[1] for x in places[0]])


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize(
    "axes", [("f0", "f1"), ("kind", "f2"), ("f1", "kind"), ("f0",), "fisher", "principal"]
)
def test_the_grid_equals_plain_prediction(model, axes):
    X, y = blobs(0, features=4, category=not isinstance(axes, str))
    model = clone(model).fit(X, y)
    grid = bl.decision_map(model, X, axes, resolution=(37, 33), at={"f3": 0.4})
    rows = grid_rows(grid)
    close(grid.posterior.reshape(len(rows), -1), model.predict_proba(rows))
    assert list(grid.predicted.ravel()) == list(model.predict(rows))


@settings(max_examples=60)
@given(
    st.integers(0, 999),
    st.integers(1, 60),
    st.sampled_from([1, 2, 3, 30, np.inf]),
    st.sampled_from([2, 3, 5]),
    st.sampled_from([20, 400, 1200]),
    st.booleans(),
)
def test_knn_tiles_equal_one_search_a_point(seed, k, power, features, rows, whole):
    X, y = blobs(seed, rows, features, whole=whole)
    view = [(-2, 2), (-1, 1)]  # many grid points fall exactly between whole numbers
    for model, target in ((bl.KNN, y), (bl.KNNRegressor, X.sum(axis=1))):
        model = model(k, "minkowski", power, standardize=not whole).fit(X, target)
        grid = bl.decision_map(model, X, resolution=(81, 41), view=view)
        points = grid.plane.frame([values.ravel() for values in np.meshgrid(grid.x, grid.y)])
        if target is y:
            close(grid.posterior.reshape(len(points), -1), model.predict_proba(points))
            assert (grid.predicted.ravel() == model.predict(points)).all()
        else:
            close(grid.predicted.ravel(), model.predict(points))


def test_a_band_in_which_every_row_votes():
    turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    ring = np.column_stack([np.cos(turn), np.sin(turn)])
    model = bl.KNN(16).fit(ring, np.arange(16) % 4)
    close(bl.decision_map(model, ring, resolution=40).posterior, 0.25)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_far_view_is_still_exact(model):
    X, y = blobs(1, features=2)
    model = clone(model).fit(X, y)
    grid = bl.decision_map(model, X, resolution=34, view=[(-3e3, 1e3), (-1e3, 2e3)])
    close(grid.posterior.reshape(34**2, -1), model.predict_proba(grid_rows(grid)), 1e-6)


def test_any_classifier_with_posteriors_can_be_mapped():
    X, y = blobs(2)
    tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y)
    grid = bl.decision_map(tree, X, ("f2", "f0"), 20, y=y)
    close(grid.posterior.reshape(400, -1), tree.predict_proba(grid_rows(grid)))
    assert len(bl.figure(grid).data) > 3


@pytest.mark.parametrize("extra", [[], ["sex"]])
@pytest.mark.parametrize("without", ["", "Gentoo"])
def test_on_fishers_plane_every_row_lies_in_its_predicted_region(extra, without):
    penguins = dataset("penguins").dropna().query("species != @without")
    X, y = penguins[MEASURES + extra], penguins["species"]
    model = bl.LDA().fit(X, y)
    plane = bl.decision_map(model, X, "fisher", 2).plane
    posterior, winners = model.judge_lattice(plane.lattice(model, plane.coordinates(X).T))
    close(posterior.diagonal().T, model.predict_proba(X))
    assert list(model.classes_[winners.diagonal()]) == list(model.predict(X))


@pytest.mark.parametrize("model", [bl.LDA(), bl.QDA()], ids=repr)
def test_on_a_boundary_the_two_leading_classes_are_equal(model):
    X, y = blobs(3, features=2)
    line = boundaries(bl.decision_map(model.fit(X, y), X))
    leading = np.sort(model.predict_proba(line[~np.isnan(line[:, 0])]))
    assert len(leading) > 400
    assert np.quantile(leading[:, -1] - leading[:, -2], 0.98) < 1e-3


def test_ldas_threshold_is_midway_between_equal_classes():
    X, y = blobs(4, features=1, classes=2)
    close(thresholds(bl.decision_map(bl.LDA().fit(X, y), X)), X.groupby(y).mean().mean())


def test_an_ellipse_holds_95_percent():
    X, y = blobs(5, features=2)
    model = bl.QDA().fit(X, y)
    for code, (mean, outline) in enumerate(class_shapes(bl.decision_map(model, X, resolution=2))):
        close(mean, model.means_[code])
        close(model.mahalanobis(outline)[:, code], 5.991464547)  # chi-square, 2 degrees of freedom


@pytest.mark.parametrize("power", [1, 2, 5])
def test_the_ball_passes_through_the_last_neighbour(power):
    X, y = blobs(6, features=2)
    model = bl.KNN(7, "minkowski", power).fit(X, y)
    explanation = model.explain([0, 0])
    outline = ball(bl.decision_map(model, X, resolution=2), np.zeros(2), explanation.reach)
    kth = np.sort(np.linalg.norm(X / X.std(), power, axis=1))[6]
    close(np.linalg.norm(outline / X.std().to_numpy(), power, axis=1), kth)


def test_swept_maps_equal_refitted_ones():
    X, y = blobs(7, features=2)
    swept = sweep_maps(bl.decision_map(bl.KNN().fit(X, y), X), [1, 4, 9], (40, 36))
    for k, grid in zip([1, 4, 9], swept, strict=True):
        plain = bl.decision_map(bl.KNN(k).fit(X, y), X, resolution=(40, 36))
        close(grid.posterior, plain.posterior)
        assert (grid.winners == plain.winners).all()
        assert (grid.verdicts == plain.verdicts).all()


def test_a_large_table_is_drawn_as_a_sample_with_every_class():
    X, y = blobs(8, rows=50_000, features=2)
    y[[7, 8, 9]] = "rare"
    grid = bl.decision_map(bl.LDA().fit(X, y), X, resolution=10)
    assert len(grid.rows.frame) < 2100
    assert (grid.rows.truth == 3).sum() == 3
    assert "of the 50,000 rows" in bl.figure(grid).layout.title.text
