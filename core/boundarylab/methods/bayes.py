"""The Bayes classifier: Bayes' rule on the true class distributions. Nothing is estimated."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints, Labels
from boundarylab.errors import InputError
from boundarylab.methods.account import BAYES_RULE, Explanation, bayes_rule, evidence
from boundarylab.methods.base import Classifier, log_of
from boundarylab.methods.encoding import MAX_CELLS, Encoding, Feature, sorted_levels
from boundarylab.methods.parameters import PRIORS
from boundarylab.wording import listed

TARGET = "class"
_FINE = 2**16  # nodes a distribution, for `error_rate`


class Distribution(ABC):
    """The features of one class."""

    mean: Floats  # (features,)
    support: str  # what its values are, in words; densities compare only on the same support

    @abstractmethod
    def log_density(self, points: Floats) -> Floats:
        """(rows,), for `points` (rows, features)."""

    @abstractmethod
    def draw(self, random: np.random.Generator, rows: int) -> Floats:
        """(rows, features). From the same generator, a longer draw begins with a shorter one."""

    @abstractmethod
    def nodes(self, count: int) -> tuple[Floats, Floats]:
        """About `count` points, with weights that add up to 1, to take expectations on."""


@dataclass(frozen=True)
class Population:
    """Weighted points that stand for every row that the truth can give."""

    X: pd.DataFrame
    classes: Labels
    mass: Floats  # (points, classes): the chance of a row there and of that class

    @property
    def bayes_error(self) -> float:
        return float(self.mass.sum() - self.mass.max(axis=1).sum())

    def error_of(self, predicted: Labels) -> float:
        """The chance that these predictions for `X` are wrong. Never below `bayes_error`."""
        return float((self.mass * (np.asarray(predicted)[:, None] != self.classes)).sum())


class BayesClassifier(Classifier):
    """The best classifier possible, given each class's distribution. It needs no `fit`.

    `priors` are equal by default; a list of them follows the order of `distributions`.
    `features` names the columns, which are otherwise x1, x2, …
    """

    title = "Bayes classifier"
    about = (
        "The Bayes classifier knows each class's true distribution and picks the likeliest class. "
        "No method can have a lower error rate. It exists only where the truth is known, as in a "
        "simulation; every other method is an attempt to come close to it from a sample."
    )
    parameters = (PRIORS,)

    def __init__(
        self,
        distributions: Mapping[Any, Distribution],
        priors: Any = None,
        features: Sequence[str] | None = None,
    ) -> None:
        self.distributions = distributions
        self.priors = priors
        self.features = features
        self._take_as_known()

    def set_params(self, **params: Any) -> Self:
        super().set_params(**params)
        self._take_as_known()
        return self

    def _take_as_known(self) -> None:
        given = self.distributions
        if not isinstance(given, Mapping) or len(given) < 2:
            raise InputError("Give a distribution for each of two or more classes, as a dict.")
        width = shared_width(list(given.values()))
        names = [f"x{at + 1}" for at in range(width)] if self.features is None else self.features
        if not len(names) == len(set(map(str, names))) == width:
            raise InputError(f"Give {width} different feature names, not {listed(names)}.")
        PRIORS.check(self.priors)
        labels = pd.Series(list(given))
        codes, self.classes_ = sorted_levels(labels)
        self.priors_ = PRIORS.resolve(self.priors, labels.to_numpy(), np.ones(len(given)))
        self.priors_ = self.priors_[np.argsort(codes)]
        self._labels = pd.CategoricalDtype(self.classes_)
        self._columns = pd.Index([*map(str, names)])
        self.distributions_ = [given[label] for label in self.classes_]
        features = (Feature(name, at) for at, name in enumerate(self._columns))
        self.encoding_ = Encoding(tuple(features), named=True)
        self.n_features_in_ = width
        self.notes_ = []

    def fit(self, X: Any, y: Any = None) -> Self:
        """Only checks the columns, so that the truth can stand wherever a method does."""
        self.design(X)
        return self

    def known_target(self, X: Any) -> None:
        return None

    def _fit(self, design: Floats, codes: Ints) -> None:
        """There is nothing to learn."""

    def log_joint(self, design: Floats) -> Floats:
        densities = np.array([each.log_density(design) for each in self.distributions_])
        return densities.T + log_of(self.priors_)

    def _log_scores(self, design: Floats) -> Floats:
        scores = self.log_joint(design)
        # A row that no class can give is evidence for none.
        scores[~np.isfinite(scores).any(axis=1)] = log_of(self.priors_)
        return scores

    def notes_for(self, X: Any) -> list[str]:
        count = (~np.isfinite(self.log_joint(self.design(X))).any(axis=1)).sum()
        note = f"No class can give {count:,} of these rows, so their posteriors are the priors."
        return [note] if count else []

    def spreads(self) -> tuple[Floats, Floats] | None:
        normals: list[Any] = self.distributions_
        if not all(hasattr(each, "covariance") for each in normals):
            return None
        return np.array([n.mean for n in normals]), np.array([n.covariance for n in normals])

    def _explain(self, point: Floats) -> Explanation:
        scores, log_priors = self._log_scores(point)[0], log_of(self.priors_)
        posterior, winner = self._judge_one(point)
        densities = np.subtract(scores, log_priors, np.zeros(len(scores)), where=self.priors_ > 0)
        terms = pd.DataFrame([log_priors, densities], ["prior", "density"], self.classes_)
        f = np.exp([each.log_density(point)[0] for each in self.distributions_])
        rows = {"prior π": self.priors_, "density f": f, "π × f": self.priors_ * f}
        table = pd.DataFrame(rows | {"posterior": posterior}, self.classes_).T
        worked = (bayes_rule(scores, winner),)
        return Explanation((BAYES_RULE,), worked, table, terms, winner, evidence(terms, winner))

    def sample(self, n: int, seed: int | Sequence[int] = 0) -> tuple[pd.DataFrame, pd.Series]:
        """(X, y) in random order. Each class has its share of the `n` rows, and at least one.

        With one seed, each class keeps its own draws, so its rows move as its mean is moved.
        """
        least, most = int((self.priors_ > 0).sum()), MAX_CELLS // self.n_features_in_
        if not isinstance(n, Integral) or not least <= n <= most:
            raise InputError(f"n must be a whole number from {least} to {most:,}, not {n!r}.")
        if np.asarray(seed).dtype.kind not in "iu" or np.min(seed) < 0:
            raise InputError(f"seed must be a whole number from 0 up, not {seed!r}.")
        counts = _shares_of(n, self.priors_)
        shuffler, *streams = np.random.default_rng(seed).spawn(len(counts) + 1)
        order = shuffler.permutation(n)
        parts = zip(self.distributions_, streams, counts, strict=True)
        values = np.vstack([each.draw(stream, count) for each, stream, count in parts])
        codes = np.repeat(np.arange(len(counts)), counts)[order]
        y = pd.Series(pd.Categorical.from_codes(codes, dtype=self._labels), name=TARGET)
        return pd.DataFrame(values[order], columns=self._columns), y

    def population(self, nodes: int = _FINE) -> Population:
        points, weights = zip(*(each.nodes(nodes) for each in self.distributions_), strict=True)
        design = np.vstack(points).astype(float)
        chances = np.concatenate(
            [prior * own for prior, own in zip(self.priors_, weights, strict=True)]
        )
        X = pd.DataFrame(design, columns=self._columns)
        return Population(X, self.classes_, chances[:, None] * self._posterior(design).T)

    def error_rate(self, model: Any = None) -> float:
        """The Bayes error, or a fitted `model`'s true error: its chance of erring on a new row."""
        population = self.population()
        if model is None:
            return population.bayes_error
        named = isinstance(model, Classifier) or hasattr(model, "feature_names_in_")
        return population.error_of(model.predict(population.X if named else population.X.values))


def shared_width(distributions: Sequence[Distribution]) -> int:
    """The number of features, once it is sure that the densities can be compared."""
    if not all(isinstance(each, Distribution) for each in distributions):
        raise InputError("A distribution must be a Normal, Mixture, Bernoulli or Multinomial.")
    kinds = dict.fromkeys(f"{len(each.mean)} {each.support}" for each in distributions)
    if len(kinds) > 1:
        raise InputError(f"The distributions must all give the same kind of row: {listed(kinds)}.")
    return len(distributions[0].mean)


def _shares_of(n: int, priors: Floats) -> Ints:
    """Whole numbers that add up to `n`, as near to n × prior as a row in each class allows."""
    counts = np.maximum(np.floor(n * priors), priors > 0).astype(int)
    while counts.sum() != n:
        owed = n * priors - counts
        if counts.sum() < n:
            counts[owed.argmax()] += 1
        else:
            counts[np.where(counts > 1, owed, np.inf).argmin()] -= 1
    return counts
