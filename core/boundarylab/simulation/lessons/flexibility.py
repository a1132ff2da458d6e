"""What K does: to votes on a map of voters, and to a regression curve."""

from functools import cache

import pandas as pd

from boundarylab.data import SAMPLES, Problem, make_problem
from boundarylab.evaluation.tuning import k_curve
from boundarylab.methods.bayes import BayesClassifier
from boundarylab.methods.knn import KNN
from boundarylab.methods.knn_regression import KNNRegressor
from boundarylab.simulation.experiments import Examiner, Sample, error_by_k
from boundarylab.simulation.presets import Cloud, square_plane

TOWN = square_plane("east", "north")
NEW_VOTER = [0.0, 2.0]
MOST_K = 100
_PARTIES = {  # named for the colours that they are drawn in
    "Blue": Cloud(-2.2, 1.8, 1.6, 1.4, 0.2),
    "Gold": Cloud(2, 2, 1.5, 1.4, -0.2),
    "Green": Cloud(-1.8, -2.2, 1.5, 1.3),
    "Rose": Cloud(2.2, -1.8, 1.3, 1.6, 0.3),
}
ELECTORATE = BayesClassifier(
    {party: cloud.normal() for party, cloud in _PARTIES.items()},
    [0.35, 0.3, 0.2, 0.15],
    list(TOWN.at),
)


@cache
def voters() -> Sample:
    X, y = ELECTORATE.sample(120, seed=1)
    return X.round(2), y.rename("party")


def pollster(k: int) -> KNN:
    """Both axes are distances on the ground, so they are not standardized."""
    return KNN(k, standardize=False).fit(*voters())


@cache
def voter_errors() -> tuple[pd.DataFrame, float]:
    """True and training error for every K on these voters, and the Bayes error."""
    examiner = Examiner(ELECTORATE)
    errors = error_by_k(pollster(1), [voters()], examiner, range(1, MOST_K + 1))
    return errors, examiner.bayes_error


@cache
def cars() -> Problem:
    return make_problem(SAMPLES["auto"].load(), "mpg", ["horsepower"], regression=True)


@cache
def car_errors() -> pd.DataFrame:
    """RMSE by K, on the training rows and by 10-fold cross-validation."""
    return k_curve(KNNRegressor(), cars().X, cars().y, range(1, len(cars().y) - 40)).set_index("k")
