import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import boundarylab as bl
from boundarylab.evaluation.fitting import Cases, Fit
from boundarylab.evaluation.k_batch import batch_sweep
from boundarylab.evaluation.progress import silent
from boundarylab.evaluation.tuning import TRIED, best_value, tuning_curve
from tests.answers import awkward, blobs, close

KS = [1, 2, 3, 4, 7, 30, 70]


@settings(max_examples=12)
@given(st.integers(0, 10_000), st.booleans(), st.sampled_from(["manhattan", "euclidean"]))
def test_the_k_curve_equals_one_validation_for_each_k(seed, whole, distance):
    X, y = blobs(seed, rows=60, features=2, whole=whole, category=seed % 3 == 0)
    curve = bl.k_curve(bl.KNN(distance=distance), X, y, KS, folds=3, seed=seed)
    for k, train_error, cv_error, _ in curve.itertuples(index=False):
        model = bl.KNN(k, distance)
        close(cv_error, bl.cross_validate(model, X, y, 3, seed).error)
        close(train_error, 1 - model.fit(X, y).score(X, y))


@given(
    st.integers(0, 10_000),
    st.sampled_from([bl.KNN, bl.KNNRegressor]),
    st.sampled_from([1, 2, 3, 50, np.inf]),
    st.booleans(),
    st.sampled_from([0, 1, 9]),
    st.sampled_from([2, 7, "loo"]),
)
@settings(max_examples=60)
def test_the_shared_search_equals_a_search_in_each_fold(seed, kind, w, standardize, digits, folds):
    X, y = blobs(seed, rows=40 if folds == "loo" else 200, features=(1, 2, 3, 12)[seed % 4])
    X = (X + 40 * (seed % 2)).round(digits)
    X.iloc[0, 0] += 30 * (seed % 3)
    y = y if kind is bl.KNN else np.arange(len(X)) % 7
    model, ks = kind(5, "minkowski", w, standardize), np.arange(1, 13)
    cases = Cases.of(model, X, y)
    split = cases.folds(folds, seed)
    assume(batch := batch_sweep(model, cases, split, silent, list(ks)))
    held, own = batch
    expected = np.zeros_like(held.said)
    for train, test in map(split.split, range(split.count)):
        expected[:, test] = Fit(model, cases.take(train)).sweep(X.iloc[test], ks)
    close(held.said[:, held.settled], expected[:, held.settled])
    close(own.said[:, own.settled], Fit(model, cases).sweep(X, ks)[:, own.settled])
    assert own.settled.any()


def test_the_shared_search_serves_tied_data_and_hands_over_the_fold_of_an_outlier():
    X, y = blobs(0, rows=300, features=2)
    cases, ks = Cases.of(bl.KNN(), X.round(1), y), np.arange(1, 51)
    split = cases.folds(10, 0)
    assert batch_sweep(bl.KNN(), cases, split, silent, list(ks))[0].settled.all()
    cases.X.iloc[0, 0] = 1e4
    settled = batch_sweep(bl.KNN(), cases, split, silent, list(ks))[0].settled
    assert list(settled) == list(split.of_row != split.of_row[0])
    curve = bl.k_curve(bl.KNN(), cases.X, y)
    close(curve["cv_error"][3], bl.cross_validate(bl.KNN(4), cases.X, y).error)


@pytest.mark.parametrize(("model", "name"), [(bl.KNN(), "k"), (bl.QDA(), "pooling")])
def test_errors_and_their_spread_are_a_grid_searchs(model, name):
    X, y = blobs(3, rows=90)
    values = TRIED[name][:4]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    theirs = GridSearchCV(model, {name: values}, cv=folds).fit(X, y).cv_results_
    curve = tuning_curve(model, X, y, values, 5)
    close(curve["cv_error"], 1 - theirs["mean_test_score"])
    close(curve["cv_se"], theirs["std_test_score"] / np.sqrt(5 - 1))


def test_the_regression_curve_is_in_rmse():
    X, _ = blobs(3)
    y = X.pop("f0")
    curve = bl.k_curve(bl.KNNRegressor(), X, y, [1, 6])
    assert curve["train_error"][0] == 0
    close(curve["cv_error"][1], bl.cross_validate(bl.KNNRegressor(6), X, y).rmse)


def test_a_class_missing_from_a_fold_keeps_its_place():
    X, y = awkward("one-row-class")
    y = y.replace("c", "A")  # first in order, so the other classes would shift
    close(bl.k_curve(bl.KNN(), X, y, [3])["cv_error"], bl.cross_validate(bl.KNN(3), X, y).error)


def test_each_fold_tunes_on_its_own_training_rows():
    X, y = blobs(8)
    cv = bl.cross_validate(bl.KNN(), X, y, 3, tune=True)
    for fold, chosen in enumerate(cv.tuned):
        train, test = cv.folds.split(fold)
        inner = bl.k_curve(bl.KNN(), X.iloc[train], y.iloc[train], folds=5)
        assert chosen == {"k": best_value(inner["k"], inner["cv_error"])}
        model = bl.KNN(**chosen).fit(X.iloc[train], y.iloc[train])
        close(cv.posterior[test], model.predict_proba(X.iloc[test]))


def test_a_tie_goes_to_the_simplest_model():
    assert best_value([1, 3, 5, 7], [0.2, 0.1, 0.1, 0.3]) == 5


@pytest.mark.parametrize(("model", "ks"), [(bl.LDA(), [1]), (bl.KNN(), []), (bl.KNN(), [0])])
def test_what_cannot_be_tuned_is_refused(model, ks):
    with pytest.raises(bl.InputError):
        bl.k_curve(model, *blobs(0), ks)
