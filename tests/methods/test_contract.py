"""What every method promises. A method joins by being in the registry."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone, is_regressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import boundarylab as bl
from boundarylab.methods.registry import METHODS
from tests.answers import blobs, close

VARIANTS = [
    bl.KNN(4, "minkowski", 3),
    bl.LDA(shrinkage=0.3),
    bl.QDA(pooling=0.3, shrinkage=0.2),
    bl.NaiveBayes("kernel"),
    bl.LogisticRegression(2),
]
every_method = pytest.mark.parametrize(
    "model", [kind() for kind in METHODS.values()] + VARIANTS, ids=repr
)
seeds = st.integers(0, 9999)
few = settings(max_examples=8)


def exemptions(model):
    if isinstance(model, bl.KNN):
        return {"check_classifiers_train": "a tied vote goes to the nearest row, not the argmax"}
    return {}


@parametrize_with_checks(
    [*(kind() for kind in METHODS.values()), bl.Fisher()], expected_failed_checks=exemptions
)
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)


def fitted(model, X, y):
    return clone(model).fit(X, y.str[1:].astype(float) if is_regressor(model) else y)


def answers(model, X):
    return model.predict(X)[:, None] if is_regressor(model) else model.predict_proba(X)


def check_sound(model, X):
    found = answers(model, X)
    assert np.isfinite(found).all()
    if not is_regressor(model):
        close(found.sum(axis=1), 1)
    close(model.explain(X.iloc[[0]]).result, found[0], 1e-6, 1e-9)


@every_method
@few
@given(seeds, st.booleans())
def test_row_and_column_order_change_nothing(model, seed, whole):
    X, y = blobs(seed, whole=whole, category=True)
    one, other = fitted(model, X, y), fitted(model, X.iloc[::-1, ::-1], y[::-1])
    close(answers(one, X), answers(other, X), 1e-6, 1e-9)
    if not is_regressor(model):
        assert list(one.predict(X)) == list(other.predict(X))


@every_method
@few
@given(
    seeds,
    st.booleans(),
    st.lists(st.integers(-200, 200), min_size=3, max_size=3),
    st.sampled_from([0, -7, 1e6]),
)
def test_units_and_shifts_change_nothing(model, seed, whole, exponents, shift):
    X, y = blobs(seed, whole=whole)
    moved = (X + shift) * 10.0 ** np.array(exponents)
    one, other = fitted(model, X, y), fitted(model, moved, y)
    close(answers(one, X), answers(other, moved), 1e-5, 1e-7)
    assert one.notes_ == other.notes_
    check_sound(other, moved)
    assert other.summary()


@every_method
@few
@given(seeds)
def test_class_names_change_nothing(model, seed):
    X, y = blobs(seed, category=True)
    renamed = fitted(model, X, y.map({"c00": "c02", "c01": "c01", "c02": "c00"}))
    expected = answers(fitted(model, X, y), X)
    close(
        answers(renamed, X), 2 - expected if is_regressor(model) else expected[:, ::-1], 1e-6, 1e-9
    )


@every_method
@few
@given(seeds, st.integers(2, 4), st.booleans())
def test_the_explanation_adds_up(model, seed, classes, whole):
    X, y = blobs(seed, classes=classes, whole=whole, category=True)
    model = fitted(model, X, y)
    for at in range(3):
        explanation = model.explain(X.iloc[at])
        close(explanation.result, answers(model, X)[at])
        if not is_regressor(model):
            assert model.classes_[explanation.winner] == model.predict(X)[at]


@every_method
@pytest.mark.parametrize("far", [1e3, -1e30, 1e300])
def test_far_points_have_answers(model, far):
    X, y = blobs(0)
    check_sound(
        fitted(model, X, y), pd.DataFrame([[far, -far, 1], [0, far, far]], columns=X.columns)
    )


@every_method
def test_constant_and_redundant_columns_are_set_aside(model):
    X, y = blobs(1)
    padded = X.assign(batch=0.1, site="here", both=2.54 * X["f0"] - X["f2"] + 3)
    found = fitted(model, padded, y)
    close(answers(found, padded), answers(fitted(model, X, y), X), 1e-6, 1e-9)
    assert "constant: batch and site" in found.notes_[0]
    assert "both is redundant: it follows from f0 and f2" in found.notes_[1]


@every_method
@pytest.mark.parametrize("features", [2, 40])
def test_a_column_that_separates_by_itself_is_kept(model, features):
    X, y = blobs(2, rows=30, features=features)
    X["tell"] = y.str[1:].astype(float)
    found = fitted(model, X, y)
    check_sound(found, X)
    new = blobs(3, rows=30, features=features)[0]
    low, high = (answers(found, new.assign(tell=value)) for value in (0.0, 2.0))
    assert np.abs(low - high).max() > 0.2


@every_method
@pytest.mark.parametrize(
    ("rows", "features", "classes"), [(2, 1, 2), (3, 5, 3), (5, 2, 3), (12, 60, 2), (100, 2, 50)]
)
def test_tiny_and_wide_tables_have_answers(model, rows, features, classes):
    X, y = blobs(3, rows, features, classes)
    found = fitted(model, X, y)
    check_sound(found, X + 0.1)
    assert found.summary()


@every_method
def test_with_nothing_to_go_on_the_class_shares_remain(model):
    X, y = pd.DataFrame({"same": [7.0] * 4}), pd.Series(["c00", "c00", "c00", "c01"])
    found = fitted(model, X, y)
    close(answers(found, X)[0], [0.25] if is_regressor(model) else [0.75, 0.25])
    check_sound(found, X)


@every_method
def test_an_unseen_category_has_an_answer_and_a_note(model):
    X, y = blobs(4, category=True)
    found, new = fitted(model, X, y), X.head(2).assign(kind="silt")
    check_sound(found, new)
    assert "silt in kind was not in the training rows" in found.notes_for(new)[0]


@every_method
def test_bad_rows_name_their_column(model):
    X, y = blobs(5)
    with pytest.raises(bl.InputError, match="f1 holds an infinite"):
        fitted(model, X.assign(f1=np.inf), y)
    found = fitted(model, X, y)
    with pytest.raises(bl.InputError, match="no column f2"):
        found.predict(X[["f0", "f1"]])
    with pytest.raises(bl.InputError, match="f0 must hold numbers"):
        found.predict(X.assign(f0="many"))


@pytest.mark.parametrize("kind", METHODS.values())
def test_every_parameter_is_declared_and_checked(kind):
    assert {parameter.name for parameter in kind.parameters} == set(kind().get_params())
    for parameter in kind.parameters:
        with pytest.raises(bl.InputError, match=parameter.name):
            fitted(kind(**{parameter.name: -1}), *blobs(6))


def test_it_works_in_pipelines_and_searches():
    X, y = blobs(7, category=True)
    search = GridSearchCV(make_pipeline(bl.KNN()), {"knn__k": [1, 9]}, cv=3, error_score="raise")
    best = search.fit(X, y).best_params_["knn__k"]
    close(search.predict_proba(X), bl.KNN(best).fit(X, y).predict_proba(X))
