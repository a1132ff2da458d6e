import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import boundarylab as bl
from boundarylab.data import SAMPLES, make_problem
from boundarylab.evaluation.fitting import Cases
from boundarylab.evaluation.folds import ByColumn, Folds, HoldOut, sample_rows
from boundarylab.evaluation.leave_one_out import closed_form
from boundarylab.evaluation.validation import learning_curve
from boundarylab.methods.registry import methods_for
from tests.answers import INPUTS, awkward, blobs, cases, close

SEEDS = st.integers(0, 10_000)
CLASSIFIERS = pytest.mark.parametrize("kind", methods_for().values())


def refitted(model, X, y):
    """Leave-one-out the slow way."""
    return np.vstack(
        [model.fit(X.drop(row), y.drop(row)).predict_proba(X.loc[[row]]) for row in X.index]
    )


@CLASSIFIERS
def test_k_fold_is_scikit_learns(kind):
    X, y = blobs(1, category=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=3)
    cv = bl.cross_validate(kind(), X, y, folds=5, seed=3)
    close(cv.posterior, cross_val_predict(kind(), X, y, cv=folds, method="predict_proba"))
    predicted = cross_val_predict(kind(), X, y, cv=folds)
    assert list(cv.predicted) == list(predicted)
    assert cv.confusion.tolist() == metrics.confusion_matrix(y, predicted).tolist()
    close(cv.balanced_accuracy, metrics.balanced_accuracy_score(y, predicted))
    close(cv.log_loss, metrics.log_loss(y, cv.posterior))


def test_regression_arrays_and_other_libraries_models():
    X, y = blobs(2)
    target = X.pop("f0").to_numpy()
    folds = KFold(10, shuffle=True, random_state=0)
    cv = bl.cross_validate(bl.KNNRegressor(), X.to_numpy(), target)
    close(cv.predicted, cross_val_predict(bl.KNNRegressor(), X, target, cv=folds))
    theirs = bl.cross_validate(KNeighborsClassifier(), X, y, "loo")
    close(theirs.posterior, bl.cross_validate(bl.KNN(standardize=False), X, y, "loo").posterior)


@cases("lda", "qda")
def test_leave_one_out_is_rs(case):
    model = {"lda": bl.LDA, "qda": bl.QDA}[case.raw["method"]](case.params["priors"])
    X, y = case.train
    expected = case.expected.get("loo" if case.params["priors"] else "loo_priors_refitted")
    cv = bl.cross_validate(model, X, y, "loo")
    assert cv.confusion.sum() == len(y)
    if expected:
        close(cv.posterior[X.index.get_indexer(expected["rows"])], expected["posterior"])
        assert cv.confusion.tolist() == expected["confusion"]


@given(SEEDS, st.sampled_from([None, 0, 0.3, 1]), st.booleans(), st.booleans())
def test_the_closed_form_equals_the_refit(seed, pooling, category, priors):
    X, y = blobs(seed, rows=27, features=2, whole=seed % 2, category=category)
    given_priors = [0.5, 0.2, 0.3] if priors else None
    model = bl.LDA(given_priors) if pooling is None else bl.QDA(given_priors, pooling)
    close(bl.cross_validate(model, X, y, "loo").posterior, refitted(model, X, y), 1e-6, 1e-9)


@given(SEEDS, st.sampled_from([bl.NaiveBayes(), bl.LDA(shrinkage=1), bl.QDA(None, 0.3, 1)]))
def test_the_closed_form_without_correlations_equals_the_refit(seed, model):
    X, y = blobs(seed, rows=27, whole=seed % 2)
    if seed % 3 == 0:  # redundant but for one row
        X["sum"] = X["f0"] + X["f1"] + (X.index == 5)
    close(bl.cross_validate(model, X, y, "loo").posterior, refitted(model, X, y), 1e-6, 1e-9)


class RefittedKNN(bl.KNN):
    """A subclass takes no shortcut."""


@given(SEEDS, st.integers(1, 12), st.sampled_from([1, 2, np.inf]), st.sampled_from([4, "loo"]))
def test_knn_from_one_search_equals_the_refits(seed, k, power, folds):
    X, y = blobs(seed, rows=40, whole=seed % 2)
    quick, plain = (
        bl.cross_validate(kind(k, "minkowski", power, seed % 3 > 0), X, y, folds)
        for kind in (bl.KNN, RefittedKNN)
    )
    close(quick.posterior, plain.posterior)
    assert (list(quick.predicted), quick.notes) == (list(plain.predicted), plain.notes)


@pytest.mark.parametrize("model", [bl.KNN(), bl.NaiveBayes()], ids=repr)
def test_leave_one_out_of_sound_data_takes_no_refit(model):
    assert bl.cross_validate(model, *blobs(0), "loo", most_fits=0).confusion.sum() == 90


def test_the_closed_form_serves_sound_data_and_hands_over_a_row_that_alone_gives_spread():
    X, y = blobs(0, rows=30)
    assert closed_form(bl.QDA(), Cases.of(bl.QDA(), X, y))[1].all()
    X["rare"] = np.arange(30.0) == 7
    assert np.flatnonzero(~closed_form(bl.LDA(), Cases.of(bl.LDA(), X, y))[1]).tolist() == [7]


@pytest.mark.parametrize(
    "model", [bl.LDA(), bl.QDA(), bl.QDA(shrinkage=0.4), bl.NaiveBayes(), bl.KNN()], ids=repr
)
@pytest.mark.parametrize(
    "name",
    ["collinear-columns", "constant-column", "flat-in-one-class", "rare-category", "tiny-scale"],
)
def test_leave_one_out_equals_the_refit_on_awkward_data(name, model):
    X, y = awkward(name)
    close(bl.cross_validate(model, X, y, "loo").posterior, refitted(model, X, y), 1e-6, 1e-9)


def test_an_identifier_flatters():
    X, y = awkward("id-column")
    assert bl.cross_validate(bl.LDA(), X[["x1", "x2"]], y, "loo").right == 14
    assert bl.cross_validate(bl.LDA(), X, y, "loo").right == 28


def test_scaling_comes_from_the_training_rows():
    X, y = awkward("scaling-leak")
    X.loc[24], y.loc[24] = [4, 7.5], "a"
    cv = bl.cross_validate(bl.KNN(3), X, y, np.arange(25) >= 23)
    close(cv.posterior[-1], [1 / 3, 2 / 3])


@CLASSIFIERS
def test_editing_a_test_row_changes_no_other_prediction_in_its_fold(kind):
    X, y = blobs(4, rows=45)
    X.iloc[::4, 0] = np.nan
    options = {"folds": 3, "fill": True, "tune": kind is bl.KNN}
    before = bl.cross_validate(kind(), X, y, **options)
    X.iloc[1] = 400
    after = bl.cross_validate(kind(), X, y, **options)
    same_fold = np.flatnonzero(before.folds.of_row == before.folds.of_row[1])
    others = same_fold[same_fold != 1]
    assert (before.posterior[others] == after.posterior[others]).all()
    assert (before.posterior != after.posterior).any()


def test_a_category_that_only_the_test_row_has():
    X, y = awkward("rare-category")
    cv = bl.cross_validate(bl.NaiveBayes(), X, y, np.arange(24) == 23)
    assert cv.posterior[0, 1] > 0.95
    assert any("silt" in note for note in cv.notes)


@pytest.mark.parametrize("folds", [2, 10, 20, "loo"])
@pytest.mark.parametrize("model", [bl.LDA([0.2, 0.3, 0.5]), bl.QDA(), bl.KNN()], ids=repr)
def test_a_class_of_one_row_is_missed_and_named(model, folds):
    X, y = awkward("one-row-class")
    cv = bl.cross_validate(model, X, y, folds)
    close(cv.posterior.sum(axis=1), 1)
    assert cv.posterior[(y == "c").to_numpy(), 2] == 0
    assert "class c" in cv.notes[0]


def test_training_rows_of_one_class_predict_it():
    X, y = awkward("plain")
    assert set(bl.cross_validate(bl.LDA(), X, y, (y == "b").to_numpy()).predicted) == {"a"}


@pytest.mark.parametrize(("model", "right"), [(bl.LDA(), 141), (bl.QDA(), 151)])
def test_the_stock_market_lab(model, right):
    table = SAMPLES["smarket"].load()
    problem = make_problem(table, "Direction", ["Lag1", "Lag2"])
    cv = bl.cross_validate(
        model, problem.X, problem.y, ByColumn("Year", 2005).folds(problem, table)
    )
    assert (cv.right, len(cv.truth)) == (right, 252)


def test_a_split_column_follows_rows_that_were_left_out():
    table = SAMPLES["penguins"].load()
    problem = make_problem(table, "species", ["bill_length_mm", "sex"])
    folds = ByColumn("island", "Dream").folds(problem, table)
    islands = table.frame.dropna(subset=["bill_length_mm", "sex"])["island"]
    assert list(folds.of_row == 0) == list(islands == "Dream")


@given(st.floats(0.1, 0.9), SEEDS)
def test_a_hold_out_takes_its_share_of_each_class_and_never_the_last_row(share, seed):
    table = bl.read_table(INPUTS / "one-row-class.csv")
    problem = make_problem(table, "group", ["x1", "x2"])
    tested = problem.y.iloc[HoldOut(share, seed).folds(problem, table).tested].value_counts()
    assert tested["c"] == 0
    assert abs(tested["a"] - 12 * share) <= 0.5


@given(SEEDS)
def test_a_sample_keeps_every_class_and_the_split(seed):
    codes = np.r_[np.zeros(500, int), np.ones(2, int)]
    rows = sample_rows(codes, 50, seed)
    assert np.bincount(codes[rows]).tolist() == [50, 1]
    assert Folds(np.arange(502), "").sample(codes, 50)[1].leaves_one_out
    rows, split = Folds(codes - 1, "").sample(codes, 50)
    assert split.of_row.tolist() == (codes[rows] - 1).tolist() == [-1] * 50 + [0] * 2


@pytest.mark.parametrize("folds", [1, 2.5, "all", None, np.ones(90, bool), np.zeros(5, bool)])
def test_bad_folds_are_refused(folds):
    with pytest.raises(bl.InputError):
        bl.cross_validate(bl.LDA(), *blobs(0), folds)


def test_too_many_fits_are_refused_and_progress_only_rises():
    X, y = blobs(0)
    with pytest.raises(bl.InputError, match="90 fits"):
        bl.cross_validate(bl.LogisticRegression(), X, y, "loo", most_fits=50)
    shares = []
    bl.cross_validate(bl.KNN(), X, y, 3, tune=True, progress=shares.append)
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1


def test_the_learning_curve_ends_at_the_cross_validated_error():
    X, y = blobs(5, rows=120)
    curve = learning_curve(bl.QDA(), X, y, 4)
    assert curve["rows"].is_monotonic_increasing
    assert curve["rows"].iloc[-1] == 90
    close(curve["cv_error"].iloc[-1], bl.cross_validate(bl.QDA(), X, y, 4).error)
    assert pd.notna(curve).all(axis=None)
