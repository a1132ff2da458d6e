import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boundarylab as bl
from tests.answers import blobs, cases, close

POWERS = [1, 1.5, 2, 5, 30, np.inf]


def configured(kind, case, **changes):
    given = case.params | changes
    return kind(given["k"], given["metric"], given["w"], given["standardize"]).fit(*case.train)


def check_neighbours(model, case):
    for at, (_, query) in enumerate(case.queries.iterrows()):
        table = model.explain(query).table
        assert list(table.index) == case.expected["neighbor_rows"][at]
        close(table["distance"], case.expected["distances"][at])


@cases("knn")
def test_knn_matches_r(case):
    model = configured(bl.KNN, case)
    case.check_predictions(model)
    if "neighbor_rows" in case.expected:
        check_neighbours(model, case)


@cases("knn_regression")
def test_knn_regression_matches_r(case):
    model = configured(bl.KNNRegressor, case)
    close(model.predict(case.queries), case.expected["predicted"])
    check_neighbours(model, case)


@cases("knn_example")
def test_the_worked_penguin(case):
    nearest = case.expected["nearest"]
    table = configured(bl.KNN, case).explain(case.queries).table
    close(table["distance"].head(10), [row["distance"] for row in nearest])
    assert {row["row"] for row in nearest} <= set(table.index)
    for k in range(1, 11):
        model = configured(bl.KNN, case, k=k)
        assert model.predict(case.queries)[0] in case.expected["winners_by_k"][k - 1]
        close(model.predict_proba(case.queries)[0] * k, case.expected["votes_by_k"][k - 1])


def by_the_book(X, y, queries, k, power):
    """The definition, one query at a time, on whole numbers so that ties are exact."""
    classes = np.unique(y)
    shares, winners = [], []
    for query in queries:
        distances = np.linalg.norm(X - query, ord=power, axis=1).round(11)
        kth = np.sort(distances)[k - 1]
        votes = (distances < kth) * 1.0
        votes[distances == kth] = (k - votes.sum()) / (distances == kth).sum()
        totals = np.array([votes[y == label].sum() for label in classes])
        order = [
            (-round(t, 9), distances[y == c].min(), c) for t, c in zip(totals, classes, strict=True)
        ]
        shares.append(totals / k)
        winners.append(min(order)[2])
    return np.array(shares), winners


@settings(max_examples=60)
@given(
    st.integers(0, 999),
    st.integers(1, 30),
    st.sampled_from([1, 2, 3, np.inf]),
    st.sampled_from([1, 2, 4, 14]),
)
def test_ties_follow_the_definition(seed, k, power, features):
    X, y = blobs(seed, rows=300, features=features, whole=True)
    queries = blobs(seed + 1, rows=25, features=features, whole=True)[0]
    shares, winners = by_the_book(X.to_numpy(), y.to_numpy(), queries.to_numpy(), k, power)
    # Tenths and an offset are not exact in binary, yet the same rows must tie.
    model = bl.KNN(k, "minkowski", power, standardize=False).fit(X / 10 + 1000, y)
    close(model.predict_proba(queries / 10 + 1000), shares)
    assert list(model.predict(queries / 10 + 1000)) == winners


@pytest.mark.parametrize("power", POWERS)
@pytest.mark.parametrize("features", [3, 6, 30])
def test_every_search_finds_the_nearest(power, features):
    X, y = blobs(7, rows=1500, features=features)
    queries = blobs(8, rows=20, features=features)[0]
    shares, _ = by_the_book(X.to_numpy(), y.to_numpy(), queries.to_numpy(), 7, power)
    close(bl.KNN(7, "minkowski", power, standardize=False).fit(X, y).predict_proba(queries), shares)


@pytest.mark.parametrize("features", [2, 5])
def test_a_large_table_gives_the_same_neighbours(features):
    X, y = blobs(7, 60_000, features)
    queries = blobs(8, 20, features)[0]
    shares, _ = by_the_book(X.to_numpy(), y.to_numpy(), queries.to_numpy(), 7, 2)
    close(bl.KNN(7, standardize=False).fit(X, y).predict_proba(queries), shares)


@given(st.integers(0, 999), st.booleans(), st.sampled_from(POWERS))
def test_a_sweep_equals_refitting(seed, whole, power):
    X, y = blobs(seed, whole=whole, category=True)
    ks = [1, 2, 3, 4, 10, 200]
    model = bl.KNN(distance="minkowski", w=power).fit(X, y)
    for k, posterior, winners in zip(ks, *model.sweep(model.design(X), ks), strict=True):
        plain = bl.KNN(k, "minkowski", power).fit(X, y)
        close(posterior, plain.predict_proba(X))
        assert list(model.classes_[winners]) == list(plain.predict(X))
    target = X.pop("f0")
    regression = bl.KNNRegressor(distance="minkowski", w=power).fit(X, target)
    for k, values in zip(ks, regression.sweep(regression.design(X), ks), strict=True):
        close(values, bl.KNNRegressor(k, "minkowski", power).fit(X, target).predict(X))


def test_all_levels_are_equally_far_apart():
    X = pd.DataFrame({"soil": ["clay"] * 5 + ["sand"] * 2 + ["silt"]})
    distances = bl.KNN(8).fit(X, list("aaaaabbc")).explain({"soil": "clay"}).table["distance"]
    close(distances, [0] * 5 + [2**0.5] * 3)


def test_a_tied_vote_is_explained():
    model = bl.KNN(2).fit([[0], [3], [10]], ["b", "a", "a"])
    assert model.predict([[1]])[0] == "b"
    assert "It goes to b: it has the nearest row" in model.explain([1]).remark
    assert model.predict([[1.5]])[0] == "a"
    assert "comes first" in model.explain([1.5]).remark


def test_k_above_the_row_count_uses_every_row():
    model = bl.KNN(50).fit([[0], [1], [2], [3]], list("aaab"))
    close(model.predict_proba([[3]]), [[0.75, 0.25]])
    assert "K = 50 is more than the 4 training rows" in model.notes_[0]


def test_a_tie_everywhere_is_named():
    X = [[0], [1], [2], [3]]
    assert "tie rule" in bl.KNN(4).fit(X, list("aabb")).notes_[0]
    assert bl.KNN(4).fit(X, list("aaab")).notes_ == bl.KNN(3).fit(X, list("aabb")).notes_ == []


@pytest.mark.parametrize("features", [5, 20])
def test_tight_clusters_far_apart_are_settled_by_the_first_search(features):
    X, y = blobs(0, 600, features)
    X = X.to_numpy() * 1e-5 + np.random.default_rng(0).normal(size=(4, features))[X.index % 4]
    model = bl.KNN(standardize=False).fit(X[:500], y[:500])
    distances, _, horizon = model.voters_.search.candidates(model.place(X[500:]), 6)
    assert (horizon > distances[4]).all()
    close(model.predict_proba(X[500:]), by_the_book(X[:500], y[:500].to_numpy(), X[500:], 5, 2)[0])
