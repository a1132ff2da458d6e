"""Normal classes: Bayes' rule on a line, three ways to fit a covariance, and Fisher's line."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats
from boundarylab.maps.grids import DecisionMap
from boundarylab.methods.bayes import BayesClassifier
from boundarylab.methods.fisher import best_direction, criterion
from boundarylab.simulation.distributions import Normal
from boundarylab.simulation.experiments import Sample
from boundarylab.simulation.presets import Cloud

TILTED = BayesClassifier(
    {
        "A": Cloud(-1.3, 0.3, 1.1, 1.7, 0.8).normal(),
        "B": Cloud(1.4, -0.3, 1.9, 1.2, -0.6).normal(),
    }
)
PARALLEL = BayesClassifier(
    {
        "A": Cloud(-1.5, 0, 1.6, 1.6, 0.87).normal(),
        "B": Cloud(1.5, 0, 1.6, 1.6, 0.87).normal(),
    }
)


def two_bells(means: Any, spreads: Any, prior: float) -> BayesClassifier:
    """Classes A and B along x; `prior` is B's."""
    bells = [Normal(mean, spread**2) for mean, spread in zip(means, spreads, strict=True)]
    return BayesClassifier(dict(zip("AB", bells, strict=True)), [1 - prior, prior], ["x"])


@cache
def sample_of(truth: BayesClassifier) -> Sample:
    X, y = truth.sample(120, seed=2)
    return X.round(2), y


def covariance_table(model: Any) -> pd.DataFrame:
    """The spreads and the correlation that a model of two features gives each class."""
    covariances = model.spreads()[1]
    one, other = np.sqrt(covariances.diagonal(axis1=1, axis2=2)).T
    shapes = {"σ₁": one, "σ₂": other, "ρ": covariances[:, 0, 1] / (one * other)}
    return pd.DataFrame(shapes, index=model.classes_)


def largest_gap(one: DecisionMap, other: DecisionMap) -> float:
    """The most that two maps' posteriors differ anywhere."""
    return float(np.abs(one.posterior - other.posterior).max())


@dataclass(frozen=True)
class Shadow:
    """Two classes projected on the line through the origin at some angle."""

    direction: Floats
    positions: Floats  # of each row along the line
    means: Floats  # (classes,)
    variances: Floats
    criterion: float


def shadow(sample: Sample, degrees: float) -> Shadow:
    direction = _directions(np.array([degrees]))
    own = [rows @ direction[0] for rows in _classes(sample)]
    return Shadow(
        direction[0],
        sample[0].to_numpy() @ direction[0],
        np.array([each.mean() for each in own]),
        np.array([each.var(ddof=1) for each in own]),
        float(criterion(*_classes(sample), direction)[0]),
    )


def criterion_by_angle(sample: Sample) -> pd.Series:
    degrees = np.arange(181)
    return pd.Series(criterion(*_classes(sample), _directions(degrees)), degrees)


def best_angle(sample: Sample) -> float:
    return angle_of(best_direction(*_classes(sample)))


def angle_of_the_means(sample: Sample) -> float:
    first, second = _classes(sample)
    return angle_of(second.mean(axis=0) - first.mean(axis=0))


def angle_of(place: Any) -> float:
    """Of the line through the origin and `place`, in degrees from 0 to 180."""
    return float(np.degrees(np.arctan2(place[1], place[0])) % 180)


def _classes(sample: Sample) -> tuple[Floats, Floats]:
    X, y = sample
    second = y.cat.codes.to_numpy() == 1
    return X.to_numpy()[~second], X.to_numpy()[second]


def _directions(degrees: Any) -> Floats:
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
