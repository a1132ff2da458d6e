"""One new penguin, classified by three distances."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.data import SAMPLES, Problem, make_problem
from boundarylab.digits import latex
from boundarylab.methods.base import TIE
from boundarylab.methods.knn import KNN

PENGUIN = {"bill_depth_mm": 19, "bill_length_mm": 40, "flipper_length_mm": 185, "body_mass_g": 3345}
DISTANCES: dict[str, dict[str, Any]] = {
    "Manhattan": {"distance": "manhattan"},
    "Euclidean": {"distance": "euclidean"},
    "Minkowski, w = 5": {"distance": "minkowski", "w": 5},
}
NEAREST = 10


@dataclass(frozen=True)
class Ranking:
    nearest: pd.DataFrame  # class and distance, by the file's row number
    votes: Floats  # (K − 1, classes)
    winners: Ints  # (K − 1,)
    worked: str  # the distance to the nearest row, in LaTeX

    def tied(self, k: int) -> bool:
        votes = self.votes[k - 1]
        return bool((votes >= votes.max() * (1 - TIE)).sum() > 1)


@cache
def penguins() -> Problem:
    return make_problem(SAMPLES["penguins"].load(), "species", list(PENGUIN))


def rankings(point: Mapping[str, float], standardize: bool) -> dict[str, Ranking]:
    X, y, ks = penguins().X, penguins().y, np.arange(1, NEAREST + 1)
    found = {}
    for title, distance in DISTANCES.items():
        model = KNN(NEAREST, standardize=standardize, **distance).fit(X, y)
        nearest = model.explain(point).table.head(NEAREST)
        shares, winners = model.sweep(model.design(pd.DataFrame([point])), ks.tolist())
        gaps = _gaps(point, standardize).loc[nearest.index[0]]
        worked = f"{_formula(gaps, model.power_)} = {latex(nearest['distance'].iloc[0])}"
        found[title] = Ranking(nearest, shares[:, 0] * ks[:, None], winners[:, 0], worked)
    return found


def distance_shares(point: Mapping[str, float], standardize: bool) -> pd.Series:
    """Each feature's share of the Manhattan distances from `point` to all the penguins."""
    totals = _gaps(point, standardize).sum()
    return totals / totals.sum()


def _gaps(point: Mapping[str, float], standardize: bool) -> pd.DataFrame:
    X = penguins().X
    return (X - pd.Series(point)).abs() / (X.std() if standardize else 1)


def _formula(gaps: pd.Series, power: float) -> str:
    if power == 1:
        return " + ".join(latex(gap, 4) for gap in gaps)
    total = " + ".join(f"{{{latex(gap, 4)}}}^{{{power:g}}}" for gap in gaps)
    return rf"\sqrt{{{total}}}" if power == 2 else f"({total})^{{1/{power:g}}}"
