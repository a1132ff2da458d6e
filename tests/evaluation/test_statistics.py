import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import boundarylab as bl
from boundarylab.evaluation.comparison import compare, interval, paired_p
from boundarylab.evaluation.covariances import box_m, lda_or_qda
from boundarylab.evaluation.features import permutation_importance
from boundarylab.evaluation.scores import score
from boundarylab.evaluation.thresholds import curves, threshold_costs, threshold_for_recall
from boundarylab.evaluation.validation import learning_curve
from tests.answers import awkward, blobs, cases, close, dataset

SEEDS = st.integers(0, 10_000)


def validations(folds, seed=0):
    X, y = blobs(seed, rows=150)
    return {m.title: bl.cross_validate(m, X, y, folds) for m in (bl.LDA(), bl.KNN(1))}, y


def test_the_interval_is_wilsons():
    cv = validations(10)[0]["LDA"]
    expected = stats.binomtest(150 - cv.right, 150).proportion_ci(method="wilson")
    close(interval(cv), expected)


def test_the_paired_test_is_a_t_test_with_a_widened_variance():
    lda, knn = validations(10)[0].values()
    by_fold = [pd.Series(cv.losses).groupby(cv.folds.of_row).mean() for cv in (lda, knn)]
    t = stats.ttest_rel(*by_fold).statistic * np.sqrt((1 / 10) / (1 / 10 + 15 / 135))
    close(paired_p(lda, knn), 2 * stats.t.sf(abs(t), 9))
    assert paired_p(lda, lda) == 1


@given(SEEDS)
def test_one_split_takes_mcnemars_test(seed):
    lda, knn = validations(np.arange(150) < 70, seed)[0].values()
    differing = lda.losses != knn.losses
    expected = stats.binomtest(int(lda.losses[differing].sum()), int(differing.sum()))
    close(paired_p(lda, knn), expected.pvalue)


def test_the_baseline_learns_from_the_training_rows():
    X, y = blobs(0, rows=30)[0], pd.Series(["a"] * 12 + ["b"] * 18)
    held = np.arange(30) >= 20
    compared = compare({"LDA": bl.cross_validate(bl.LDA(), X, y, held)}, y)
    assert compared.table.loc["Always a", "error"] == 1
    everyone = compare({"LDA": bl.cross_validate(bl.LDA(), X, y, "loo")}, y)
    assert everyone.table.loc["Always b", "error"] == 12 / 30


def test_the_verdict_admits_noise():
    X, y = awkward("id-column", features=["x1", "x2"])
    assert "No method" in compare({"LDA": bl.cross_validate(bl.LDA(), X, y)}, y).verdict


def test_different_folds_are_not_compared():
    X, y = blobs(0)
    with pytest.raises(bl.InputError, match="same folds"):
        compare({seed: bl.cross_validate(bl.LDA(), X, y, seed=seed) for seed in (0, 1)}, y)


@given(SEEDS, st.sampled_from([bl.KNN(7), bl.LDA()]), st.integers(0, 2))
def test_curves_are_scikit_learns(seed, model, positive):
    scores = bl.cross_validate(model, *blobs(seed), 2)
    found, truth = curves(scores, positive), scores.truth == positive
    posterior = scores.posterior[:, positive]
    close(found.auc, metrics.roc_auc_score(truth, posterior))
    close(found.average_precision, metrics.average_precision_score(truth, posterior))
    close(
        found.calibration[["observed", "posterior"]].T,
        calibration_curve(truth, posterior, n_bins=10),
    )


def test_the_textbooks_threshold_on_credit_default():
    frame = dataset("Default")
    X, y = frame[["balance", "student"]], frame["default"]
    scores = score(bl.LDA().fit(X, y), X, y).at_costs(threshold_costs(0.2, 1))
    assert scores.confusion.tolist() == [[9432, 235], [138, 195]]


@given(SEEDS, st.floats(0.05, 1), st.integers(0, 1), st.sampled_from([1, 30]))
def test_a_threshold_meets_its_recall_with_the_fewest_alarms(seed, recall, positive, apart):
    X, y = blobs(seed, classes=2)
    X.loc[y == "c01", "f0"] += apart / 10
    scores = bl.cross_validate(bl.LDA(), X, y, 2)
    threshold = threshold_for_recall(scores, positive, recall)
    decided = scores.at_costs(threshold_costs(threshold, positive))
    alarms, caught, _ = metrics.roc_curve(
        scores.truth == positive, scores.posterior[:, positive], drop_intermediate=False
    )
    assert decided.recall[positive] >= recall - 1e-9
    close(1 - decided.recall[1 - positive], alarms[caught >= recall - 1e-9].min())


def test_a_recall_out_of_reach_is_refused():
    scores = bl.cross_validate(bl.KNN(1), *blobs(0, classes=2))
    with pytest.raises(bl.InputError, match="posterior of 0"):
        threshold_for_recall(scores, 1, 1)


@cases("box_m")
def test_box_m_is_rs(case):
    box, expected = box_m(*case.train), case.expected
    close([box.m, box.chi_square, box.freedom], [expected[k] for k in ("M", "chi_square", "df")])
    close(box.p, expected["p"], 1e-6, 0)


def test_box_m_is_withheld_for_a_singular_class():
    assert box_m(*awkward("flat-in-one-class")) is None
    assert box_m(*awkward("one-row-class")) is None


@pytest.mark.parametrize(
    ("rows", "features", "spread", "opening"),
    [(600, 2, 4, "Choose QDA"), (200, 88, 1, "Choose LDA"), (600, 2, 1, "It is a draw")],
)
def test_the_verdict_follows_the_held_out_error(rows, features, spread, opening):
    codes = np.arange(rows) % 2
    noise = np.random.default_rng(0).normal(size=(rows, features))
    found = lda_or_qda(noise * np.where(codes, spread, 1)[:, None] + codes[:, None], codes)
    assert found.verdict.startswith(opening)


def test_normal_classes_follow_the_chi_square():
    for quantiles in lda_or_qda(*blobs(0, rows=9000), 2).quantiles.values():
        body = quantiles[quantiles["expected"].between(1, 8)]
        close(body["observed"], body["expected"], rtol=0.1)


def test_every_result_has_a_figure():
    results, y = validations(3)
    X = blobs(0, rows=150)[0]
    drawn = [
        results["LDA"],
        compare(results, y),
        curves(results["LDA"], 0),
        bl.k_curve(bl.KNN(), X, y, [1, 2]),
        bl.rank_pairs(bl.LDA(), X, y),
        learning_curve(bl.LDA(), X, y, 2),
        permutation_importance(bl.LDA(), X, y),
        lda_or_qda(X, y, 2),
    ]
    assert all(bl.figure(result).data for result in drawn)
    with pytest.raises(bl.InputError):
        bl.figure(X)
