import numpy as np
import pytest

import boundarylab as bl
from boundarylab.methods.fisher import best_direction, criterion
from tests.answers import blobs, cases, close


@cases("lda")
def test_lda_matches_r(case):
    model = bl.LDA(priors=case.params["priors"]).fit(*case.train)
    close(model.priors_, case.expected["priors"])
    close(model.means_, case.expected["means"])
    close(model.covariance_, case.expected["pooled_covariance"])
    close(model.discriminants(model.design(case.queries)), case.expected["discriminant"])
    case.check_predictions(model)
    fisher = bl.Fisher(priors=case.params["priors"]).fit(*case.train)
    close(np.abs(fisher.axes_), np.abs(case.expected["scaling"]))
    close(fisher.shares_, case.expected["proportion_of_trace"])
    assert model.notes_ == []


@cases("qda")
def test_qda_matches_r(case):
    model = bl.QDA(priors=case.params["priors"]).fit(*case.train)
    close(model.means_, case.expected["means"])
    close(model.covariances_, case.expected["covariances"])
    close(model.log_determinants_, case.expected["log_determinants"])
    close(model.discriminants(model.design(case.queries)), case.expected["discriminant"])
    case.check_predictions(model)
    assert model.notes_ == []


@cases("fisher")
def test_fisher_matches_r(case):
    X, y = case.train
    fisher = bl.Fisher().fit(X, y)
    signs = np.sign(fisher.axes_[0] * case.expected["scaling"][0])
    close(fisher.axes_ * signs, case.expected["scaling"])
    close(fisher.centre_, case.expected["center"])
    close(fisher.eigenvalues_, case.expected["eigenvalues"])
    close(fisher.shares_, case.expected["proportion_of_trace"])
    close(fisher.transform(case.queries) * signs, case.expected["scores"])
    correlations = np.corrcoef(X.to_numpy().T, fisher.transform(X).T)
    close(fisher.loadings_, correlations[: X.shape[1], X.shape[1] :])
    if two := case.expected.get("two_class"):
        groups = [X[y == label].to_numpy() for label in fisher.classes_]
        close(best_direction(*groups), two["sum_of_class_covariances"]["unit_direction"])
        for answer in two.values():
            close(criterion(*groups, np.array([answer["unit_direction"]])), answer["criterion"])


@pytest.mark.parametrize("shrinkage", [0, 0.4])
def test_full_pooling_is_lda(shrinkage):
    X, y = blobs(1, category=True)
    pooled = bl.QDA(pooling=1, shrinkage=shrinkage).fit(X, y)
    close(pooled.predict_proba(X), bl.LDA(shrinkage=shrinkage).fit(X, y).predict_proba(X))


def test_full_shrinkage_is_naive_bayes():
    X, y = blobs(2)
    close(
        bl.QDA(shrinkage=1).fit(X, y).predict_proba(X), bl.NaiveBayes().fit(X, y).predict_proba(X)
    )


def test_pooling_then_shrinkage_follow_their_definitions():
    X, y = blobs(3)
    own = np.array([rows.cov() for _, rows in X.groupby(y)])
    blend = 0.7 * own + 0.3 * own.mean(axis=0)  # the classes are the same size
    expected = 0.8 * blend + 0.2 * blend * np.eye(3)
    close(bl.QDA(pooling=0.3, shrinkage=0.2).fit(X, y).covariances_, expected)


def test_priors_by_name_and_a_zero_prior():
    X, y = blobs(4)
    named = bl.QDA(priors={"c02": 0.75, "c00": 0.25, "c01": 0}).fit(X, y)
    close(named.predict_proba(X), bl.QDA(priors=[0.25, 0, 0.75]).fit(X, y).predict_proba(X))
    assert "c01" not in named.predict(X)


@pytest.mark.parametrize(
    ("priors", "words"),
    [
        ([0.5, 0.5], "one prior for each"),
        ([0.5, 0.5, 0.5], "add up"),
        ([-1, 1, 1], "probabilities"),
    ],
)
def test_bad_priors_are_named(priors, words):
    with pytest.raises(bl.InputError, match=words):
        bl.LDA(priors=priors).fit(*blobs(5))
