import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn import linear_model

import boundarylab as bl
from boundarylab.methods import newton
from tests.answers import blobs, cases, close, dataset


@cases("logistic", "multinomial_logistic")
def test_matches_r(case):
    model, expected = bl.LogisticRegression().fit(*case.train), case.expected
    assert model.separated_ == ("coefficients" not in expected)
    if model.separated_:
        assert "p" not in model.coefficient_table()
        return
    tables = [model.coefficient_table(code) for code in range(1, len(model.classes_))]
    for ours, theirs in {"coefficient β": "coefficients", "standard error": "se", "z": "z"}.items():
        close([table[ours] for table in tables], np.atleast_2d(expected[theirs]), 1e-6, 1e-9)
    close([table["p"] for table in tables], np.atleast_2d(expected["p"]), 1e-4, 1e-300)
    if "wald_ci95" in expected:
        close(np.log(tables[0][["95% from", "95% to"]]), expected["wald_ci95"], 1e-6, 1e-9)
    for name in {"log_likelihood", "deviance", "null_deviance", "aic", "bic"} & set(expected):
        close(getattr(model, f"{name}_"), expected[name])
    case.check_predictions(model, 1e-6, 1e-9)


@pytest.mark.parametrize(
    ("name", "target", "how"), [("penguins", "species", "perfectly"), ("iris", "Species", "partly")]
)
def test_separation_is_named(name, target, how):
    frame = dataset(name).dropna()
    model = bl.LogisticRegression().fit(frame.select_dtypes(float), frame[target])
    assert f"{how} separated" in model.notes_[0]
    assert model.standard_errors_ is None


def separable(X, codes):
    """Linear programming: is there a direction that harms no row and helps some?"""
    rows, picks = np.c_[np.ones(len(X)), X], np.eye(codes.max() + 1)
    margins = np.array(
        [
            np.kron(picks[own] - other, row)
            for row, own in zip(rows, codes, strict=True)
            for other in picks
        ]
    )
    return (
        -linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1)).fun > 1e-6
    )


@settings(max_examples=150)
@given(st.integers(0, 9999), st.integers(8, 30), st.integers(2, 3), st.booleans())
def test_separation_agrees_with_linear_programming(seed, rows, classes, whole):
    X, y = blobs(seed, rows, classes=classes, whole=whole)
    codes = np.unique(y, return_inverse=True)[1]
    assert bl.LogisticRegression().fit(X, y).separated_ == separable(X.to_numpy(), codes)


@pytest.mark.parametrize(
    ("classes", "rows", "penalty"), [(2, 90, 3), (4, 90, 3), (3, 40_000, 0), (2, 40_000, 500)]
)
def test_ridge_and_large_fits_match_scikit_learn(classes, rows, penalty):
    X, y = blobs(0, rows, classes=classes)
    standard = (X - X.mean()) / X.std()
    strength = 1 / penalty if penalty else np.inf
    peer = linear_model.LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-12)
    ours = bl.LogisticRegression(penalty).fit(X, y).predict_proba(X)
    close(ours, peer.fit(standard, y).predict_proba(standard), 1e-6, 1e-9)


@pytest.mark.parametrize("far", [1e3, 1e6, 999_999_999])
def test_a_huge_value_on_its_own_side_is_not_separation(far):
    X, y = blobs(0, rows=400, features=2, classes=2)
    plain = bl.LogisticRegression().fit(X, y)
    more = np.vstack([X, [far, 0]])
    model = bl.LogisticRegression().fit(more, [*y, *plain.predict(more[-1:])])
    close(model.coefficients_, plain.coefficients_, 1e-6)


def spoiled(X, y, how):
    """Rows that the sample misjudges."""
    sampled = X.index.isin(newton.sample_of(np.unique(y, return_inverse=True)[1], y.nunique(), 5))
    unsampled = X.index[~sampled]
    match how:
        case "outlier":
            X.loc[unsampled[0], "f0"] = 1e6
        case "rare column":
            X["rare"] = X.index.isin(unsampled[:30]) * 1.0
        case "copy in the sample":
            X["copy"] = np.where(sampled, X["f0"], X["f0"] ** 2)
        case "separate in the sample":
            X["f0"] += 50 * (sampled & (y == "c00"))
        case "redundant":
            X["sum"] = X["f0"] + X["f1"]
    return X, y


@pytest.mark.parametrize(("classes", "penalty"), [(2, 0), (3, 0), (3, 40)])
@pytest.mark.parametrize(
    "how",
    ["", "outlier", "rare column", "copy in the sample", "separate in the sample", "redundant"],
)
def test_a_start_from_a_sample_changes_nothing(how, classes, penalty, monkeypatch):
    X, y = spoiled(*blobs(3, 21_000, classes=classes), how)
    quick = bl.LogisticRegression(penalty).fit(X, y)
    monkeypatch.setattr(newton, "_SAMPLED_ROWS", 10**9)
    plain = bl.LogisticRegression(penalty).fit(X, y)
    assert quick.notes_ == plain.notes_
    close(quick.coefficient_table(), plain.coefficient_table(), 1e-5)
    close(quick.coefficients_, plain.coefficients_)
    close(quick.deviance_, plain.deviance_)


@settings(max_examples=40)
@given(st.integers(0, 9999), st.integers(4, 7), st.floats(1, 8))
def test_separation_among_many_classes_agrees_with_linear_programming(seed, classes, apart):
    X, y = blobs(seed, 12 * classes, features=2, classes=classes)
    codes = np.unique(y, return_inverse=True)[1]
    X = X.to_numpy() + apart * np.random.default_rng(seed).normal(size=(classes, 2))[codes]
    assert bl.LogisticRegression().fit(X, y).separated_ == separable(X, codes)


def test_the_reference_class_is_not_given_another_classs_log_odds():
    X, y = blobs(0)
    model = bl.LogisticRegression().fit(X, y)
    worked = model.explain(X[model.predict(X) == "c00"].iloc[0]).worked
    assert worked[0].startswith(r"\eta = 0 ")
    assert "next class" in worked[1]
