import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import norm

import boundarylab as bl
from tests.answers import blobs, cases, close


@cases("naive_bayes")
def test_normal_and_categorical_match_r(case):
    model = bl.NaiveBayes(laplace=case.params["laplace"]).fit(*case.train)
    close(model.priors_, case.expected["priors"])
    for factor in model.factors_:
        expected, table = case.expected["tables"][factor.name], factor.section(model.classes_).table
        close(table, expected.get("probability") or np.c_[expected["mean"], expected["sd"]])
    case.check_predictions(model)


@cases("naive_bayes_kde")
def test_kernel_densities_match_r(case):
    model = bl.NaiveBayes("kernel", case.params["laplace"], case.params["bandwidth_multiplier"])
    model.fit(*case.train)
    tables = {factor.name: factor.section(model.classes_).table for factor in model.factors_}
    for name, bandwidths in case.expected["bandwidths"].items():
        close(tables[name]["bandwidth"], bandwidths)
    close(model.log_joint(model.design(case.queries)), case.expected["log_joint"])
    case.check_predictions(model)


@cases("naive_bayes_bernoulli", "naive_bayes_multinomial")
def test_discrete_match_scikit_learn(case):
    kind = case.raw["method"].removeprefix("naive_bayes_")
    model = bl.NaiveBayes(kind, case.params["alpha"]).fit(*case.train)
    shares = [
        f.probabilities[:, 1:] if kind == "bernoulli" else f.probabilities for f in model.factors_
    ]
    close(np.hstack(shares), case.expected["feature_probability"])
    case.check_predictions(model)


@pytest.mark.parametrize("draw", ["standard_normal", "standard_cauchy", "exponential"])
def test_binned_kernels_stay_within_a_ten_thousandth(draw):
    random = np.random.default_rng(0)
    groups = [getattr(random, draw)(size=6000) * scale for scale in (1, 1.2)]
    model = bl.NaiveBayes("kernel").fit(np.concatenate(groups)[:, None], np.repeat([0, 1], 6000))
    widths = model.summary()[0].table["bandwidth"]
    queries = np.linspace(-12, 12, 500)[:, None]
    exact = [
        logsumexp(norm.logpdf(queries, g, h), axis=1) for g, h in zip(groups, widths, strict=True)
    ]
    assert np.abs(model.predict_proba(queries) - softmax(exact, axis=0).T).max() < 1e-4


def test_a_number_can_be_categorical():
    X, y = blobs(0, whole=True)
    coded = bl.NaiveBayes({"f1": "categorical"}).fit(X, y)
    text = X.assign(f1=(X["f1"] + 0).astype(int).astype(str))
    close(coded.predict_proba(X), bl.NaiveBayes().fit(text, y).predict_proba(text))


@pytest.mark.parametrize(
    ("distributions", "words"),
    [
        ({"f1": "multinomial"}, "Negative values in f1"),
        ({"kind": "normal"}, "kind holds categories"),
        ({"f2": "categorical"}, "f2 is a measurement"),
        ({"f0": "poisson"}, "For f0"),
        ({"absent": "normal"}, "absent is not a feature"),
    ],
)
def test_a_distribution_that_cannot_apply_names_its_column(distributions, words):
    with pytest.raises(bl.InputError, match=words):
        bl.NaiveBayes(distributions).fit(*blobs(0, category=True))


def test_a_row_impossible_in_every_class_still_has_a_posterior():
    X = pd.DataFrame({"u": list("ppqq"), "v": list("rrss")})
    model = bl.NaiveBayes(laplace=0).fit(X, list("aabb"))
    close(model.predict_proba(pd.DataFrame({"u": ["p"], "v": ["s"]})), [[0.5, 0.5]])


def test_a_zero_factor_is_shown_as_zero():
    X = pd.DataFrame({"u": list("ppqq"), "v": list("rsrs")})
    explanation = bl.NaiveBayes(laplace=0).fit(X, list("aabb")).explain({"u": "p", "v": "s"})
    assert explanation.remark == "A factor of 0 in u rules out b."
    assert explanation.worked[1] == r"P = \frac{0.25}{0.25 + 0} = 1"
