"""Boundary Lab: classifiers, their decision maps and their arithmetic."""

from boundarylab.data import read_table
from boundarylab.errors import InputError
from boundarylab.evaluation.features import rank_pairs
from boundarylab.evaluation.tuning import k_curve
from boundarylab.evaluation.validation import cross_validate
from boundarylab.figures import figure
from boundarylab.maps.grids import decision_map
from boundarylab.methods.bayes import BayesClassifier
from boundarylab.methods.fisher import Fisher
from boundarylab.methods.knn import KNN
from boundarylab.methods.knn_regression import KNNRegressor
from boundarylab.methods.lda import LDA
from boundarylab.methods.logistic import LogisticRegression
from boundarylab.methods.naive_bayes import NaiveBayes
from boundarylab.methods.qda import QDA
from boundarylab.simulation.distributions import Bernoulli, Mixture, Multinomial, Normal

__all__ = [
    "KNN",
    "LDA",
    "QDA",
    "BayesClassifier",
    "Bernoulli",
    "Fisher",
    "InputError",
    "KNNRegressor",
    "LogisticRegression",
    "Mixture",
    "Multinomial",
    "NaiveBayes",
    "Normal",
    "cross_validate",
    "decision_map",
    "figure",
    "k_curve",
    "rank_pairs",
    "read_table",
]
