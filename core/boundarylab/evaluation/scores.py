"""A model's predictions beside the truth, and the figures that follow from them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from boundarylab.arrays import Flags, Floats, Ints, Labels
from boundarylab.methods.base import Classifier, choose


@dataclass(frozen=True)
class ClassScores:
    classes: Labels
    truth: Ints  # positions in `classes`
    winners: Ints
    posterior: Floats  # (rows, classes)

    @cached_property
    def predicted(self) -> Labels:
        return self.classes[self.winners]

    @cached_property
    def confusion(self) -> Ints:
        """True classes as rows."""
        size = len(self.classes)
        cells = self.truth.astype(int) * size + self.winners
        return np.bincount(cells, minlength=size**2).reshape(size, size)

    @property
    def right(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return self.right / len(self.truth)

    @property
    def losses(self) -> Flags:
        return self.truth != self.winners

    @property
    def error(self) -> float:
        return float(self.losses.mean())

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have rows."""
        return float(np.nanmean(self.recall))

    @property
    def log_loss(self) -> float:
        """A posterior of 0 counts as a float's resolution, so one sure miss costs 36, not ∞."""
        own = self.posterior[np.arange(len(self.truth)), self.truth]
        return float(-np.log(own.clip(min=np.finfo(float).eps)).mean()) + 0.0

    def at_costs(self, costs: Any) -> Self:
        """The same rows, decided with `costs[c]` as the cost of missing a row of class c."""
        if costs is None or np.ptp(costs) == 0:
            return self
        return replace(self, winners=by_posterior(self.posterior, np.asarray(costs, dtype=float)))

    @property
    def precision(self) -> Floats:
        """NaN for a class that is never predicted."""
        return _shares(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """NaN for a class with no rows."""
        return _shares(self.confusion.diagonal(), self.confusion.sum(axis=1))


@dataclass(frozen=True)
class ValueScores:
    truth: Floats
    predicted: Floats

    @cached_property
    def residuals(self) -> Floats:
        return self.truth - self.predicted

    @property
    def rmse(self) -> float:
        return _root_mean_square(self.residuals)

    @property
    def losses(self) -> Floats:
        return self.residuals**2

    @property
    def error(self) -> float:
        return self.rmse

    @property
    def r_squared(self) -> float:
        """NaN for a constant target."""
        spread = _root_mean_square(self.truth - self.truth.mean())
        return 1 - (self.rmse / spread) ** 2 if spread else np.nan


def score(model: Any, X: Any, y: Any, costs: Floats | None = None) -> Any:
    """The `ClassScores` or `ValueScores` of a fitted method, on rows of classes that it knows."""
    if not isinstance(model, Classifier):
        return ValueScores(np.asarray(y, dtype=float), model.predict(X))
    posterior, winners = model.judge(model.design(X), costs)
    codes, labels = pd.factorize(pd.Series(y))
    truth = pd.Index(model.classes_).get_indexer(np.asarray(labels))[codes]
    return ClassScores(model.classes_, truth, winners, posterior)


def by_posterior(posterior: Floats, costs: Floats | None = None) -> Ints:
    """The winner of each of (rows, classes), with a tie going to the first class."""
    return choose(posterior.T, lambda tied: np.zeros((1, len(tied))), costs)


def _shares(parts: Ints, wholes: Ints) -> Floats:
    return np.divide(parts, wholes, out=np.full(len(parts), np.nan), where=wholes > 0)


def _root_mean_square(values: Floats) -> float:
    size = np.abs(values).max() or 1  # taken out first, so that no square overflows
    return float(size * np.sqrt(np.mean((values / size) ** 2)))
