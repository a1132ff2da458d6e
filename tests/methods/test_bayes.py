import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

import boundarylab as bl
from boundarylab.maps.outlines import thresholds
from boundarylab.methods.bayes import BayesClassifier
from boundarylab.simulation.distributions import Bernoulli, Mixture, Multinomial, Normal
from tests.answers import close

PHI = stats.norm.cdf
TILTED = [[2, 0.9], [0.9, 1]]


def pair(one, other, priors=None):
    return BayesClassifier({"a": one, "b": other}, priors)


def test_posteriors_are_bayes_rule_on_scipys_densities():
    mixture = Mixture([Normal([1, 1], [1, 4]), Normal([-2, 0], 0.5)], [0.25, 0.75])
    truth = pair(Normal([0, 1], TILTED), mixture, [0.3, 0.7])
    points = np.random.default_rng(0).normal(size=(50, 2)) * 2
    pdf = stats.multivariate_normal.pdf
    joint = np.column_stack(
        [
            0.3 * pdf(points, [0, 1], TILTED),
            0.7 * (0.25 * pdf(points, [1, 1], [1, 4]) + 0.75 * pdf(points, [-2, 0], 0.5)),
        ]
    )
    close(np.exp(truth.log_joint(points)), joint)
    close(truth.predict_proba(points), joint / joint.sum(axis=1, keepdims=True))
    close(truth.explain(points[0]).result, joint[0] / joint[0].sum())


@given(st.integers(1, 4), st.floats(0.05, 0.95), st.integers(0, 1000))
def test_the_error_of_equal_covariances_has_a_closed_form(width, prior, seed):
    random = np.random.default_rng(seed)
    mixing, gap = (
        np.eye(width) + 0.3 * random.normal(size=(width, width)),
        random.normal(size=width),
    )
    covariance = mixing @ mixing.T + 0.1 * np.eye(width)
    distance = math.sqrt(gap @ np.linalg.solve(covariance, gap))
    shift = math.log(prior / (1 - prior)) / distance
    expected = prior * PHI(-distance / 2 - shift) + (1 - prior) * PHI(-distance / 2 + shift)
    truth = pair(Normal(0 * gap, covariance), Normal(gap, covariance), [prior, 1 - prior])
    assert truth.error_rate() == pytest.approx(expected, abs=1e-4)


def test_the_error_of_one_class_inside_another_has_a_closed_form():
    # The circles' densities cross at r² = 8 ln 4 / 3, and r² / σ² is χ² with 2 degrees.
    crossing = 8 * math.log(4) / 3
    expected = (stats.chi2.sf(crossing, 2) + stats.chi2.cdf(crossing / 4, 2)) / 2
    error = pair(Normal([0, 0], 1), Normal([0, 0], 4)).error_rate()
    assert error == pytest.approx(expected, abs=5e-5)


def test_xor_errs_when_exactly_one_sign_flips():
    def corners(*means):
        return Mixture([Normal(mean) for mean in means])

    truth = pair(corners([1, 1], [-1, -1]), corners([1, -1], [-1, 1]))
    assert truth.error_rate() == pytest.approx(2 * PHI(-1) * PHI(1), abs=5e-5)


def test_bernoulli_is_a_majority_vote_with_a_binomial_error():
    truth = pair(Bernoulli([0.2] * 5), Bernoulli([0.8] * 5))
    rows = np.array(list(product((0, 1), repeat=5)))
    assert list(truth.predict(rows)) == ["b" if row.sum() > 2 else "a" for row in rows]
    close(truth.error_rate(), stats.binom.sf(2, 5, 0.2))


def test_many_binary_features_are_sampled_where_they_cannot_be_listed():
    truth = pair(Bernoulli([0.4] * 31), Bernoulli([0.6] * 31))
    assert truth.error_rate() == pytest.approx(stats.binom.sf(15, 31, 0.4), abs=2e-3)


def test_multinomial_matches_scipy_on_every_outcome():
    one, other = [0.1, 0.5, 0.4], [0.6, 0.1, 0.3]
    rows = np.array([row for row in product(range(7), repeat=3) if sum(row) == 6])
    joint = np.c_[
        0.6 * stats.multinomial.pmf(rows, 6, one), 0.4 * stats.multinomial.pmf(rows, 6, other)
    ]
    truth = pair(Multinomial(one, 6), Multinomial(other, 6), [0.6, 0.4])
    close(np.exp(truth.log_joint(rows)), joint)
    close(truth.error_rate(), joint.min(axis=1).sum())
    assert sorted(Multinomial(one, 6).outcomes().tolist()) == rows.tolist()


def test_a_linear_rules_true_error_has_a_closed_form():
    truth = pair(Normal([0, 0], TILTED), Normal([2, 0], [1, 3]), [0.4, 0.6])
    model = bl.LogisticRegression().fit(*truth.sample(40, seed=3))
    intercept, *slopes = model.coefficients_[0]
    a, b = (
        (intercept + d.mean @ slopes) / math.sqrt(slopes @ d.covariance @ slopes)
        for d in truth.distributions_
    )
    assert truth.error_rate(model) == pytest.approx(0.4 * PHI(a) + 0.6 * PHI(-b), abs=2e-4)


def test_any_librarys_model_has_a_true_error():
    truth = pair(Normal(0), Normal(1), [0.8, 0.2])
    X, y = truth.sample(50)
    for rows in (X, X.to_numpy()):
        always_a = DummyClassifier().fit(rows, y)
        assert truth.error_rate(always_a) == pytest.approx(0.2, abs=1e-4)
    close(truth.error_rate(truth), truth.error_rate())


@pytest.mark.parametrize(
    ("distribution", "mean", "covariance"),
    [
        (Normal([1, -2], TILTED), [1, -2], TILTED),
        (Mixture([Normal([0, 0]), Normal([4, 0])], [0.75, 0.25]), [1, 0], [[4, 0], [0, 1]]),
        (Bernoulli([0.2, 0.5]), [0.2, 0.5], [[0.16, 0], [0, 0.25]]),
        (Multinomial([0.2, 0.8], 5), [1, 4], [[0.8, -0.8], [-0.8, 0.8]]),
    ],
)
def test_draws_have_the_textbook_moments_and_extend_each_other(distribution, mean, covariance):
    rows = distribution.draw(np.random.default_rng(0), 40_000)
    close(rows.mean(axis=0), mean, atol=0.04)
    close(np.cov(rows.T), covariance, atol=0.08)
    close(distribution.draw(np.random.default_rng(0), 25), rows[:25])


@given(st.lists(st.floats(0.001, 1), min_size=2, max_size=5), st.integers(5, 300))
def test_each_class_has_its_share_of_a_sample(weights, n):
    priors = np.array(weights) / sum(weights)
    truth = BayesClassifier({at: Normal(100 * at) for at in range(len(priors))}, priors)
    X, y = truth.sample(n, seed=n)
    counts = y.value_counts(sort=False).to_numpy()
    assert (len(X), counts.min() >= 1) == (n, True)
    assert np.abs(counts - n * priors).max() < 1 + (n * priors < 1).sum()
    assert list(truth.predict(X)) == list(y)


def test_a_seed_fixes_the_sample_and_rows_follow_their_mean():
    X, y = pair(Normal([0, 0]), Normal([1, 1])).sample(30, seed=4)
    moved, same = pair(Normal([0, 0]), Normal([3, 1])).sample(30, seed=4)
    assert y.equals(same)
    close(moved - X, np.outer(y == "b", [2, 0]))
    assert not pair(Normal([0, 0]), Normal([1, 1])).sample(30, seed=5)[0].equals(X)


def test_priors_follow_the_order_in_which_the_classes_were_given():
    for priors in ([0.7, 0.2, 0.1], {"a": 0.2, "b": 0.1, "c": 0.7}):
        truth = BayesClassifier({label: Normal(0) for label in "cab"}, priors)
        assert list(truth.classes_) == ["a", "b", "c"]
        close(truth.predict_proba([[0.3]]), [[0.2, 0.1, 0.7]])
    close(clone(truth).set_params(priors=None).predict_proba([[0]]), [[1 / 3] * 3])


def test_its_map_has_the_textbook_threshold_and_needs_no_fit():
    truth = BayesClassifier({"a": Normal(-1, 4), "b": Normal(2, 4)}, [0.8, 0.2], ["dose"])
    X, y = truth.sample(200)
    grid = bl.decision_map(truth, X, y=y)
    close(thresholds(grid), [0.5 + 4 / 3 * math.log(4)])
    assert bl.figure(grid).data


def test_columns_are_matched_by_name():
    truth = pair(Normal([0, 0]), Normal([3, 0]))
    assert list(truth.predict(pd.DataFrame({"x2": [0], "x1": [3]}))) == ["b"]
    with pytest.raises(bl.InputError, match="no column x1"):
        truth.predict(pd.DataFrame({"p": [0], "q": [3]}))


def test_impossible_and_remote_rows_have_finite_posteriors():
    certain = pair(Bernoulli([1, 0.5]), Bernoulli([1, 0]), [0.3, 0.7])
    close(certain.predict_proba([[0, 1], [1, 1]]), [[0.3, 0.7], [1, 0]])
    assert "1 of these rows" in certain.notes_for([[0, 1], [1, 1]])[0]
    far = pair(Normal([0, 0], TILTED), Normal([1, 1], 9)).predict_proba([[1e5, 0], [1e308, -1e308]])
    close(far, [[0, 1], [0.5, 0.5]])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Normal([0, 0], [[1, 2], [2, 1]]), "positive definite"),
        (lambda: Normal([0, 0], [[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: Normal([0, 0], [1, 1, 1]), "2 × 2"),
        (lambda: Normal([0, np.nan]), "finite"),
        (lambda: Mixture([Normal(0), Normal(1)], [0.5, 0.6]), "add up to 1"),
        (lambda: Bernoulli([1.5]), "from 0 to 1"),
        (lambda: Multinomial([0.5, 0.5], 2.5), "whole number"),
        (lambda: BayesClassifier({"a": Normal(0)}), "two or more"),
        (lambda: pair(Normal(0), Normal([0, 0])), "same kind of row"),
        (lambda: pair(Normal(0), Bernoulli(0.5)), "same kind of row"),
        (lambda: pair(Normal(0), stats.norm()), "must be a Normal"),
        (lambda: pair(Normal(0), Normal(1), [0.5, 0.6]), "add up to 1"),
        (lambda: pair(Normal(0), Normal(1)).sample(1), "n must be"),
        (lambda: pair(Normal(0), Normal(1)).sample(9, seed=-1), "seed must be"),
    ],
)
def test_refusals_name_their_cause(make, cause):
    with pytest.raises(bl.InputError, match=cause):
        make()
