"""The Python library against scikit-learn and pandas, each at its fastest settings."""

import io
from functools import partial

import numpy as np
import pandas as pd
from sklearn import linear_model, neighbors
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import boundarylab as bl
from benchmarks.shapes import clouds, variety
from benchmarks.timing import race

SIDE = 400
SOLVERS = ("lbfgs", "newton-cholesky")
# Each of ours, with the peer's ways to do the same.
PARAMETRIC = {
    "LDA": (bl.LDA(), [LinearDiscriminantAnalysis(solver=s) for s in ("svd", "lsqr", "eigen")]),
    "QDA": (bl.QDA(), [QuadraticDiscriminantAnalysis(solver=s) for s in ("svd", "eigen")]),
    "Naive Bayes": (bl.NaiveBayes(), [GaussianNB()]),
    "Logistic": (
        bl.LogisticRegression(),
        [linear_model.LogisticRegression(C=np.inf, solver=s, max_iter=1000) for s in SOLVERS],
    ),
}


def standardized(X):
    """The peer is handed bare, scaled arrays and its grid points, all outside the timing."""
    return np.ascontiguousarray((X - X.mean()) / X.std())


def grid_points(values):
    points = np.tile(np.median(values, axis=0), (SIDE**2, 1))
    low, high = values[:, :2].min(axis=0), values[:, :2].max(axis=0)
    ticks = np.linspace(low - 0.06 * (high - low), high + 0.06 * (high - low), SIDE).T
    points[:, :2] = np.column_stack([axis.ravel() for axis in np.meshgrid(*ticks)])
    return points


def map_race(label, target, ours, peers, X, y):
    values = standardized(X)
    points = grid_points(values)

    def peer_map(peer):
        fitted = peer.fit(values, y)
        if hasattr(fitted, "predict_proba"):
            return fitted.predict_proba(points).argmax(axis=1)
        return fitted.predict(points)

    def our_map():
        return bl.decision_map(ours.fit(X, y), X, resolution=SIDE)

    return race(label, target, our_map, *(partial(peer_map, peer) for peer in peers))


def knn_peers(kind=neighbors.KNeighborsClassifier, k=5, power=2):
    return [kind(k, p=power, n_jobs=-1)]


def maps():
    """Fit, then posteriors and classes on a 400 × 400 grid."""
    for name, (ours, peers) in PARAMETRIC.items():
        for shape, X, y in variety():
            yield map_race(f"{name}: {shape}", 6, ours, peers, X, y)
    large = "100,000 rows, 3 classes", *clouds(100_000)
    for shape, X, y in [*variety(), large]:
        yield map_race(f"KNN: {shape}", 5, bl.KNN(), knn_peers(), X, y)
    for shape, X, y in [*list(variety())[:2], large]:
        for distance, power in (("manhattan", 1), ("minkowski", 5)):
            model = bl.KNN(5, distance, power)
            yield map_race(f"KNN, w = {power}: {shape}", 5, model, knn_peers(power=power), X, y)
    yield map_race("KNN: 1,000,000 rows", 3, bl.KNN(), knn_peers(), *clouds(1_000_000))
    for shape, X, y in list(variety())[:2]:
        yield map_race(f"KNN, K = 50: {shape}", 5, bl.KNN(50), knn_peers(k=50), X, y)
        peers, target = knn_peers(neighbors.KNeighborsRegressor), np.sin(X).sum(axis=1).to_numpy()
        yield map_race(f"KNN regression: {shape}", 3, bl.KNNRegressor(), peers, X, target)
        yield map_race(
            f"Kernel naive Bayes: {shape}", 50, bl.NaiveBayes("kernel"), [KernelPeer()], X, y
        )


class KernelPeer:
    """One `KernelDensity` for each class and feature, allowed the error that ours may have."""

    def fit(self, values, y):
        self.groups = [values[y == label] for label in np.unique(y)]
        return self

    def predict_proba(self, points):
        def log_density(group, column):
            density = neighbors.KernelDensity(bandwidth=0.9 * len(group) ** -0.2, rtol=1e-4)
            return density.fit(group[:, [column]]).score_samples(points[:, [column]])

        logs = [np.log(len(g)) + log_density(g, 0) + log_density(g, 1) for g in self.groups]
        return np.transpose(logs)


def fits():
    for classes in (2, 5):
        X, y = clouds(1_000_000, features=10, classes=classes)
        values = standardized(X)
        for name, (ours, peers) in PARAMETRIC.items():
            fitted = (partial(peer.fit, values, y) for peer in peers)
            label = f"{name}: fit on 1,000,000 × 10, {classes} classes"
            yield race(label, 5 if name == "Logistic" else 3, partial(ours.fit, X, y), *fitted)
    for rows, power in ((569, 2), (10_000, 2), (5000, 1)):
        X, y = clouds(2 * rows, features=30)
        values, ours, (peer,) = (
            standardized(X),
            bl.KNN(5, "minkowski", power),
            knn_peers(power=power),
        )
        yield race(
            f"KNN, w = {power}: predict {rows:,} rows of 30 features from as many",
            1,
            partial(ours.fit(X[:rows], y[:rows]).predict, X[rows:]),
            partial(peer.fit(values[:rows], y[:rows]).predict, values[rows:]),
        )


def table_bytes(rows, seed=11):
    """A CSV file of seven numbers and a class."""
    X, y = clouds(rows, features=7, seed=seed)
    return (
        X.round(4).assign(kind=np.array(["ash", "beech", "cedar"])[y]).to_csv(index=False).encode()
    )


def files():
    for rows in (100_000, 1_000_000):
        content = table_bytes(rows)
        readers = (partial(read, reader, content) for reader in (bl.read_table, pd.read_csv))
        yield race(f"Read {rows:,} rows × 8 columns", 0, *readers)


def read(reader, content):
    return reader(io.BytesIO(content))
