import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

import boundarylab as bl
from boundarylab.maps.outlines import boundaries
from boundarylab.methods.registry import methods_for
from boundarylab.simulation import experiments
from boundarylab.simulation.experiments import Examiner, fresh_samples, resample
from boundarylab.simulation.presets import PLANE, PRESETS
from tests.answers import close


def errors_on(key, *models):
    preset = PRESETS[key]
    examiner, samples = Examiner(preset.truth, True), fresh_samples(preset.truth, preset.n, 0, 10)
    means = [np.mean([examiner.error(model.fit(*one)) for one in samples]) for model in models]
    return [mean - examiner.bayes_error for mean in means]


@pytest.mark.parametrize("key", PRESETS)
def test_true_errors_agree_with_a_large_test_set_and_never_beat_bayes(key):
    truth = PRESETS[key].truth
    examiner, (X, y) = Examiner(truth), truth.sample(40_000, seed=9)
    for model in (truth, *(kind() for kind in methods_for().values())):
        error = examiner.error(model.fit(*truth.sample(PRESETS[key].n)))
        counted = (model.predict(X) != y.to_numpy()).mean()
        assert abs(error - counted) < 4 * math.sqrt(error * (1 - error) / len(y))
        assert error >= examiner.bayes_error


def test_the_quick_errors_hold_the_digit_that_is_shown():
    truth = PRESETS["unequal"].truth
    examiner = Examiner(truth)
    for sample in fresh_samples(truth, 30, 0, 10):
        model = bl.LogisticRegression().fit(*sample)
        intercept, *slopes = model.coefficients_[0]
        a, b = (
            (intercept + d.mean @ slopes) / math.sqrt(slopes @ d.covariance @ slopes)
            for d in truth.distributions_
        )
        exact = (stats.norm.cdf(a) + stats.norm.cdf(-b)) / 2
        assert examiner.error(model) == pytest.approx(exact, abs=5e-4)


@pytest.mark.parametrize(
    ("key", "winner", "loser"),
    [
        ("equal", bl.LDA(), bl.QDA()),
        ("unequal", bl.QDA(), bl.LDA()),
        ("inside", bl.QDA(), bl.LogisticRegression()),
        ("independent", bl.NaiveBayes(), bl.QDA()),
        ("correlated", bl.LDA(), bl.NaiveBayes()),
        ("xor", bl.KNN(), bl.NaiveBayes()),
        ("small", bl.LDA(), bl.QDA()),
    ],
)
def test_each_preset_shows_what_the_textbook_says(key, winner, loser):
    better, worse = errors_on(key, winner, loser)
    assert better < worse


def test_lda_has_the_bias_and_qda_the_variance():
    truth = PRESETS["unequal"].truth
    samples, examiner = fresh_samples(truth, 20, 1, 30), Examiner(truth, coarse=True)
    lda, qda = (resample(model, samples, examiner, PLANE) for model in (bl.LDA(), bl.QDA()))
    assert lda.bias > 0.02 > qda.bias >= 0
    assert qda.variance > lda.variance > 0
    assert len(set(qda.errors)) == 30


def test_the_average_of_an_unbiased_method_lies_on_the_true_line():
    truth = PRESETS["equal"].truth
    fits = resample(bl.LDA(), fresh_samples(truth, 1000, 1, 30), Examiner(truth, True), PLANE)
    a, b = truth.distributions_
    normal = np.linalg.solve(a.covariance, b.mean - a.mean)
    gaps = (boundaries(fits.average) - (a.mean + b.mean) / 2) @ normal / np.linalg.norm(normal)
    assert np.nanmax(np.abs(gaps)) < 0.15


def test_one_sample_repeated_has_no_variance():
    truth = PRESETS["three"].truth
    sample, examiner = truth.sample(60), Examiner(truth, coarse=True)
    fits = resample(bl.QDA(), [sample] * 3, examiner, PLANE)
    assert fits.variance == 0
    close(fits.errors, [examiner.bayes_error + fits.bias] * 3)
    close(
        fits.average.posterior,
        bl.decision_map(
            bl.QDA().fit(*sample), sample[0], PLANE, experiments.RESAMPLED_CELLS
        ).posterior,
    )


def test_qda_overtakes_lda_as_the_sample_grows():
    truth = PRESETS["unequal"].truth
    samples = {n: fresh_samples(truth, n, 0, 20) for n in (8, 200, 400)}
    examiner = Examiner(truth, coarse=True)
    curves = {
        m.title: experiments.error_by_size(m, samples, examiner) for m in (bl.LDA(), bl.QDA())
    }
    assert experiments.leaders(pd.DataFrame(curves)) == [("LDA", 8, 8), ("QDA", 200, 400)]


def test_error_by_k_is_a_u_and_matches_scikit_learn():
    truth = PRESETS["unequal"].truth
    samples, ks = fresh_samples(truth, 100, 0, 4), experiments.odd_ks(100)
    errors = experiments.error_by_k(bl.KNN(standardize=False), samples, Examiner(truth, True), ks)
    true = errors["True error"]
    assert true.iloc[0] > true.min() + 0.01 < true.iloc[-1]
    theirs = [(KNeighborsClassifier(7).fit(X, y), X, y) for X, y in samples]
    close(errors.loc[7, "Training error"], np.mean([1 - m.score(X, y) for m, X, y in theirs]))
    assert true[7] == pytest.approx(np.mean([truth.error_rate(m) for m, *_ in theirs]), abs=3e-3)


@pytest.mark.parametrize("key", ["binary", "counts"])
def test_the_matching_method_learns_the_exact_posteriors(key):
    preset = PRESETS[key]
    rows, joint = experiments.outcomes_of(preset.truth)
    close(joint.sum(axis=0), preset.priors)
    (model,) = experiments.made_for(preset.family).values()
    learned = model.fit(*preset.truth.sample(50_000)).predict_proba(rows)
    close(learned, joint / joint.sum(axis=1, keepdims=True), atol=0.02)


def test_an_outlier_is_one_more_row():
    X, y = PRESETS["equal"].truth.sample(10)
    more, labels = experiments.with_row((X, y), [5, 4], "A")
    assert more.to_numpy().tolist() == [*X.to_numpy().tolist(), [5, 4]]
    assert (list(labels), labels.dtype, len(X)) == ([*y, "A"], y.dtype, 10)
