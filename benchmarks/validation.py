"""Cross-validation, tuning and feature ranking against scikit-learn, on all its cores or one."""

from functools import partial
from itertools import combinations, product

from sklearn import inspection, model_selection
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import boundarylab as bl
from benchmarks.library import PARAMETRIC, standardized
from benchmarks.shapes import clouds, penguins, variety
from benchmarks.timing import race
from boundarylab.evaluation.features import permutation_importance
from boundarylab.evaluation.validation import learning_curve

FOLDS = model_selection.StratifiedKFold(10, shuffle=True, random_state=0)
METHODS = PARAMETRIC | {
    "KNN": (bl.KNN(), [make_pipeline(StandardScaler(), KNeighborsClassifier())])
}


def rivals(name, work, *arguments, jobs=(1, -1), **options):
    """`work` with each of the peer's solvers, and with each number of jobs."""
    peers = METHODS[name][1]
    return (partial(work, peer, *arguments, n_jobs=n, **options) for peer in peers for n in jobs)


def k_curves():
    ks = {"kneighborsclassifier__n_neighbors": range(1, 51)}
    shapes = list(variety())
    # Our curve always has the training errors too.
    for (shape, X, y), training in [*product(shapes, [True]), *product(shapes[:2], [False])]:
        search = model_selection.GridSearchCV(
            METHODS["KNN"][1][0], ks, cv=FOLDS, n_jobs=-1, refit=False, return_train_score=training
        )
        shape += "" if training else ", peer without training errors"
        ours = partial(bl.k_curve, bl.KNN(), X, y)
        label = f"K = 1 to 50, 10 folds: {shape}"
        yield race(label, 60, ours, partial(search.fit, X.to_numpy(), y))


def held_out():
    predict = partial(model_selection.cross_val_predict, method="predict_proba")
    for shape, (X, y) in {"333 × 2": penguins(), "2,000 × 10": clouds(2000, 10)}.items():
        for name in ("LDA", "QDA", "Naive Bayes", "KNN"):
            each = {"cv": model_selection.LeaveOneOut(), "jobs": [-1]}
            ours = partial(bl.cross_validate, METHODS[name][0], X, y, folds="loo")
            peers = rivals(name, predict, X.to_numpy(), y, **each)
            yield race(f"Leave-one-out {name}: {shape}", 100, ours, *peers)
    for shape, (X, y) in {"333 × 2": penguins(), "20,000 × 6": clouds(20_000, 6)}.items():
        for name, (model, _) in METHODS.items():
            peers = rivals(name, predict, standardized(X), y, cv=FOLDS)
            yield race(
                f"10 folds, {name}: {shape}", 2, partial(bl.cross_validate, model, X, y), *peers
            )


def rankings():
    def peer_ranking(peer, X, y, n_jobs):
        pairs = (X[:, pair] for pair in combinations(range(X.shape[1]), 2))
        return [model_selection.cross_val_score(peer, p, y, cv=FOLDS, n_jobs=n_jobs) for p in pairs]

    wine = load_wine(return_X_y=True, as_frame=True)
    cancer = load_breast_cancer(return_X_y=True, as_frame=True)
    for pairs, (X, y), name in (
        ("78 pairs of wine", wine, "LDA"),
        ("78 pairs of wine", wine, "QDA"),
        ("78 pairs of wine", wine, "KNN"),
        ("78 pairs of wine", wine, "Logistic"),
        ("435 pairs of breast cancer", cancer, "Naive Bayes"),
    ):
        ours = partial(bl.rank_pairs, METHODS[name][0], X, y)
        peers = rivals(name, peer_ranking, standardized(X), y.to_numpy())
        yield race(f"The {pairs}, {name}", 50, ours, *peers)


def diagnostics():
    def peer_importance(peer, X, y, n_jobs):
        for train, test in model_selection.StratifiedKFold(5).split(X, y):
            fitted = clone(peer).fit(X[train], y[train])
            inspection.permutation_importance(fitted, X[test], y[test], n_jobs=n_jobs)

    X, y = clouds(2000, 10)
    curve = partial(model_selection.learning_curve, cv=FOLDS, shuffle=True)
    sizes = [60, 106, 186, 329, 579, 1021, 1800]  # as ours
    for name in ("LDA", "KNN"):
        ours = partial(permutation_importance, METHODS[name][0], X, y)
        peers = rivals(name, peer_importance, standardized(X), y)
        yield race(f"Permutation importance, {name}: 2,000 × 10", 2, ours, *peers)
        ours = partial(learning_curve, METHODS[name][0], X, y)
        peers = rivals(name, curve, standardized(X), y, train_sizes=sizes)
        yield race(f"Learning curve, {name}: 2,000 × 10", 2, ours, *peers)


def validation():
    for group in (k_curves, held_out, rankings, diagnostics):
        yield from group()
