"""The distributions that a class can have in a `BayesClassifier`."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import gammaln, ndtri, xlogy
from scipy.stats import qmc

from boundarylab.arrays import Floats
from boundarylab.errors import InputError
from boundarylab.methods.base import log_of
from boundarylab.methods.bayes import Distribution, shared_width


class Normal(Distribution):
    """`covariance` is a matrix, a variance for each feature, or one variance for them all."""

    support = "measurements"

    def __init__(self, mean: Any, covariance: Any = 1) -> None:
        self.mean = _vector(mean, "The mean")
        width, given = len(self.mean), _finite(covariance, "The covariance")
        if given.shape not in ((), (width,), (width, width)):
            raise InputError(f"The covariance must be {width} × {width}, to match the mean.")
        self.covariance = given if given.ndim == 2 else np.eye(width) * given
        try:
            self._factor = np.linalg.cholesky(self.covariance)
        except np.linalg.LinAlgError:
            raise InputError(
                "The covariance must be positive definite: variances above 0, and no feature "
                "that the others fix exactly."
            ) from None
        spreads = np.sqrt(self.covariance.diagonal())
        if np.abs((self.covariance - self.covariance.T) / np.outer(spreads, spreads)).max() > 1e-9:
            raise InputError("The covariance must be symmetric.")

    def log_density(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            offsets = (points - self.mean).T
            white = solve_triangular(self._factor, offsets, lower=True, check_finite=False)
            squared = np.einsum("ij,ij->j", white, white)
        squared[np.isnan(squared)] = np.inf  # beyond what a float can hold
        scale = np.log(self._factor.diagonal()).sum() + len(self.mean) * math.log(2 * math.pi) / 2
        return -squared / 2 - scale

    def draw(self, random: np.random.Generator, rows: int) -> Floats:
        return self.mean + random.standard_normal((rows, len(self.mean))) @ self._factor.T

    def nodes(self, count: int) -> tuple[Floats, Floats]:
        standard = _even_normals(len(self.mean), math.ceil(math.log2(count)))
        return self.mean + standard @ self._factor.T, np.full(len(standard), 1 / len(standard))


class Mixture(Distribution):
    """Each row comes from one of `parts`, chosen by `weights`, which are equal by default."""

    def __init__(self, parts: Sequence[Distribution], weights: Any = None) -> None:
        if not len(parts):
            raise InputError("A mixture needs at least one part.")
        shared_width(parts)
        self.parts, self.support = list(parts), parts[0].support
        equal = np.full(len(parts), 1 / len(parts))
        self.weights = _shares(equal if weights is None else weights, "The weights")
        if len(self.weights) != len(parts):
            raise InputError(f"Give one weight for each of the {len(parts)} parts.")
        self.mean = self.weights @ np.array([part.mean for part in parts])

    def log_density(self, points: Floats) -> Floats:
        logs = np.array([part.log_density(points) for part in self.parts])
        return np.logaddexp.reduce(logs + log_of(self.weights)[:, None])

    def draw(self, random: np.random.Generator, rows: int) -> Floats:
        chosen = random.choice(len(self.parts), rows, p=self.weights)
        streams = random.spawn(len(self.parts))
        values = np.empty((rows, len(self.mean)))
        for at, (part, stream) in enumerate(zip(self.parts, streams, strict=True)):
            values[chosen == at] = part.draw(stream, int((chosen == at).sum()))
        return values

    def nodes(self, count: int) -> tuple[Floats, Floats]:
        points, weights = zip(*(part.nodes(count) for part in self.parts), strict=True)
        scaled = [share * own for share, own in zip(self.weights, weights, strict=True)]
        return np.vstack(points), np.concatenate(scaled)


class Discrete(Distribution):
    """Expectations are exact sums, unless there are more outcomes than nodes."""

    size: int  # the number of outcomes

    @abstractmethod
    def outcomes(self) -> Floats:
        """(size, features): every row that is possible."""

    def nodes(self, count: int) -> tuple[Floats, Floats]:
        if self.size > count:
            return self.draw(np.random.default_rng(0), count), np.full(count, 1 / count)
        outcomes = self.outcomes()
        return outcomes, np.exp(self.log_density(outcomes))


class Bernoulli(Discrete):
    """Independent features, each 1 with its own chance. Any value above 0 counts as 1."""

    support = "binary features"

    def __init__(self, chances: Any) -> None:
        self.mean = self.chances = _vector(chances, "The chances")
        if self.chances.min() < 0 or self.chances.max() > 1:
            raise InputError("The chances must be from 0 to 1.")
        self.size = 2 ** len(self.chances)

    def log_density(self, points: Floats) -> Floats:
        return log_of(np.where(points > 0, self.chances, 1 - self.chances)).sum(axis=1)

    def draw(self, random: np.random.Generator, rows: int) -> Any:
        return (random.random((rows, len(self.chances))) < self.chances).astype(int)

    def outcomes(self) -> Floats:
        return np.array(list(product((0, 1), repeat=len(self.chances))))


class Multinomial(Discrete):
    """How `trials` items fall into kinds. A row with another total is judged given its total."""

    def __init__(self, chances: Any, trials: int) -> None:
        if not isinstance(trials, int | np.integer) or trials < 1:
            raise InputError(f"trials must be a whole number from 1 up, not {trials!r}.")
        self.chances: Floats = _shares(chances, "The chances")
        self.trials: int = int(trials)
        self.mean, self.support = trials * self.chances, f"counts that add up to {trials}"
        self.size = math.comb(trials + len(self.chances) - 1, trials)

    def log_density(self, points: Floats) -> Floats:
        counts = points.clip(0, 1e300)
        orders = gammaln(counts.sum(axis=1) + 1) - gammaln(counts + 1).sum(axis=1)
        logs = orders + xlogy(counts, self.chances).sum(axis=1)
        return np.where((points < 0).any(axis=1), -np.inf, logs)

    def draw(self, random: np.random.Generator, rows: int) -> Any:
        return random.multinomial(self.trials, self.chances, rows)

    def outcomes(self) -> Floats:
        # Stars and bars: the counts are the gaps between dividers set among the items.
        places = self.trials + len(self.chances) - 1
        dividers = np.array(list(combinations(range(places), len(self.chances) - 1)), dtype=int)
        return np.diff(dividers, axis=1, prepend=-1, append=places) - 1


@lru_cache(maxsize=6)
def _even_normals(width: int, power: int) -> Floats:
    """2^power standard normal points, spread far more evenly than random ones."""
    return ndtri(qmc.Sobol(width, rng=0).random_base2(power) + 2.0**-31)


def _finite(values: Any, name: str) -> Floats:
    try:
        return np.asarray_chkfinite(values, dtype=float).copy()
    except (TypeError, ValueError):
        raise InputError(f"{name} must be finite numbers, not {values!r}.") from None


def _vector(values: Any, name: str) -> Floats:
    vector = np.atleast_1d(_finite(values, name))
    if vector.ndim > 1 or not len(vector):
        raise InputError(f"{name} must be a list of one or more numbers.")
    return vector


def _shares(values: Any, name: str) -> Floats:
    shares = _vector(values, name)
    if shares.min() < 0 or not math.isclose(shares.sum(), 1, rel_tol=1e-5):
        raise InputError(f"{name} must be 0 or more and add up to 1.")
    return shares / shares.sum()
