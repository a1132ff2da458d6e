"""Every method that the pages offer. The keys stand in links and workspaces, so they are final."""

from sklearn.base import is_regressor

from boundarylab.methods.base import Method
from boundarylab.methods.knn import KNN
from boundarylab.methods.knn_regression import KNNRegressor
from boundarylab.methods.lda import LDA
from boundarylab.methods.logistic import LogisticRegression
from boundarylab.methods.naive_bayes import NaiveBayes
from boundarylab.methods.qda import QDA

METHODS: dict[str, type[Method]] = {
    "knn": KNN,
    "lda": LDA,
    "qda": QDA,
    "naive_bayes": NaiveBayes,
    "logistic": LogisticRegression,
    "knn_regression": KNNRegressor,
}


def methods_for(regression: bool = False) -> dict[str, type[Method]]:
    return {key: kind for key, kind in METHODS.items() if is_regressor(kind()) == regression}
