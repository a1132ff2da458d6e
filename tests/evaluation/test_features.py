import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import boundarylab as bl
from boundarylab.evaluation.features import permutation_importance
from boundarylab.evaluation.fitting import Cases
from boundarylab.evaluation.pair_batch import batch_errors
from boundarylab.evaluation.progress import silent
from tests.answers import awkward, blobs, close

BATCHED = [
    bl.LDA(),
    bl.LDA(shrinkage=0.5),
    bl.QDA(),
    bl.QDA(pooling=0.3, shrinkage=0.2),
    bl.NaiveBayes(),
]


def check_against_refits(model, X, y, **options):
    ranking = bl.rank_pairs(model, X, y, 3, **options)
    assert len(ranking) == X.shape[1] * (X.shape[1] - 1) // 2
    assert ranking["accuracy"].is_monotonic_decreasing
    for first, second, accuracy in ranking.itertuples(index=False):
        close(accuracy, bl.cross_validate(model, X[[first, second]], y, 3, **options).accuracy)


@given(st.integers(0, 10_000), st.sampled_from(BATCHED), st.booleans(), st.booleans())
def test_the_batch_equals_the_refits(seed, model, whole, gaps):
    X, y = blobs(seed, rows=36, whole=whole, category=seed % 4 == 0)
    if gaps:
        X.iloc[::5, 1] = np.nan
    check_against_refits(model, X, y, fill=gaps)


@pytest.mark.parametrize("model", [*BATCHED, bl.KNN(), bl.LogisticRegression()], ids=repr)
@pytest.mark.parametrize(
    "name", ["collinear-columns", "constant-column", "flat-in-one-class", "one-row-class"]
)
def test_awkward_pairs_equal_the_refits(name, model):
    check_against_refits(model, *awkward(name))


def test_priors_and_extreme_units_are_followed():
    X, y = blobs(1)
    check_against_refits(bl.QDA([0.8, 0.2, 0]), X * [1e200, 1e-200, 1], y)
    check_against_refits(bl.LDA([0.7, 0.2, 0.1]), X + 1e5, y)


def test_sound_pairs_need_no_refit():
    cases = Cases.of(bl.LDA(), *blobs(0))
    pairs = np.array([[0, 1], [1, 2]])
    assert batch_errors(bl.LDA(), cases, cases.folds(10, 0), pairs, silent)[1].all()


def test_settings_for_columns_outside_the_pair_are_left_out():
    X, y = blobs(0)
    ranking = bl.rank_pairs(bl.NaiveBayes({"f2": "kernel"}), X, y).set_index(["x", "y"])
    plain = bl.cross_validate(bl.NaiveBayes(), X[["f0", "f1"]], y)
    close(ranking.loc[("f0", "f1"), "accuracy"], plain.accuracy)


def test_the_pair_that_makes_the_target_comes_first():
    X, _ = blobs(0, rows=200, features=4)
    best = bl.rank_pairs(bl.KNNRegressor(), X, X["f1"] * X["f3"], 3).iloc[0]
    assert (best["x"], best["y"]) == ("f1", "f3")


def test_shuffling_the_only_useful_feature_leaves_guessing():
    X, _ = blobs(0, rows=600, category=True)
    y = (X["f1"] > X["f1"].median()).map({True: "high", False: "low"})
    found = permutation_importance(bl.LogisticRegression(), X.assign(flat=1), y)
    importance = found.set_index("feature")["importance"]
    assert importance.index[0] == "f1"
    assert importance["f1"] == pytest.approx(0.5, abs=0.05)
    assert importance["flat"] == 0
    assert importance.iloc[1:].abs().max() < 0.02


def test_what_cannot_be_ranked_is_refused():
    X, y = blobs(0)
    with pytest.raises(bl.InputError, match="from 2 to"):
        bl.rank_pairs(bl.LDA(), X[["f0"]], y)
    with pytest.raises(bl.InputError, match="fewer folds"):
        permutation_importance(bl.LDA(), X, y, "loo")
