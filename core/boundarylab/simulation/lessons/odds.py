"""Probability, odds and log odds; the likelihood of a sigmoid, and the climb to its top."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.special import expit, log_expit

from boundarylab.arrays import Floats
from boundarylab.maps.planes import Axis
from boundarylab.methods.logistic import LogisticRegression
from boundarylab.simulation.experiments import Sample
from boundarylab.simulation.lessons.normals import two_bells
from boundarylab.simulation.presets import plane_of

LINE = plane_of(Axis("x", (-6, 6)))
COEFFICIENTS = plane_of(Axis("intercept β₀", (-3, 2)), Axis("slope β₁", (-0.5, 4)))


@dataclass(frozen=True)
class Chance:
    """One chance, on three scales."""

    log_odds: Any

    @classmethod
    def at(cls, x: Any, intercept: float, slope: float) -> "Chance":
        return cls(np.round(intercept + slope * x, 12))  # so that 0.3 − 3 × 0.1 reads 0

    @property
    def odds(self) -> Any:
        return np.exp(self.log_odds)

    @property
    def probability(self) -> Any:
        return expit(self.log_odds)


@cache
def outcomes() -> Sample:
    X, y = two_bells([-0.5, 1.5], [1, 1], 0.5).sample(40, seed=1)
    return X.round(2), y.cat.rename_categories(["no", "yes"]).rename("outcome")


def log_likelihood(intercept: Any, slope: Any) -> Any:
    """Σ ln P(each row's own outcome), for coefficients of any shape."""
    X, y = outcomes()
    log_odds = np.asarray(intercept)[..., None] + np.asarray(slope)[..., None] * X["x"].to_numpy()
    return log_expit(np.where(y == "yes", log_odds, -log_odds)).sum(axis=-1)


@cache
def surface() -> tuple[Floats, Floats, Floats]:
    """Intercepts, slopes, and the log-likelihood (slopes, intercepts)."""
    across, up = (np.linspace(*axis.home, 61) for axis in COEFFICIENTS.axes)
    return across, up, log_likelihood(*np.meshgrid(across, up))


@cache
def climb() -> Floats:
    """(steps, 2): Newton's steps, up to the first that shows the final digits."""
    path = LogisticRegression().fit(*outcomes()).path_[:, 0]
    arrived = np.abs(path - path[-1]).max(axis=1) < 1e-3
    return path[: arrived.argmax() + 1]
