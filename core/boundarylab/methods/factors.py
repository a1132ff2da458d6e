"""The factors f_jc(x_j) of naive Bayes: one kind of distribution to a class here."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaln

from boundarylab.arrays import Floats, Ints, Labels
from boundarylab.methods.account import Section
from boundarylab.methods.kernel import KernelDensity
from boundarylab.methods.moments import FAR

# Stands in for ln 0. Its exponential is exactly 0, yet if every class has a zero factor,
# the class with the fewest still wins.
IMPOSSIBLE = -1e5


@dataclass(frozen=True)
class Factor(ABC):
    name: str
    columns: Ints  # of the design matrix

    @abstractmethod
    def log_density(self, values: Floats) -> Floats:
        """(classes, rows) for `values` (rows, columns); 0 where a value is missing."""

    @abstractmethod
    def section(self, classes: Labels) -> Section: ...


@dataclass(frozen=True)
class Continuous(Factor):
    """Works in standard deviations from the overall mean."""

    centre: float
    spread: float
    means: Floats
    deviations: Floats

    @abstractmethod
    def _standard_log_density(self, values: Floats) -> Floats: ...

    def log_density(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            standard = ((values[:, 0] - self.centre) / self.spread).clip(-FAR, FAR)
        missing = np.isnan(standard)
        logs = self._standard_log_density(np.where(missing, 0, standard)) - np.log(self.spread)
        logs[:, missing] = 0
        return logs

    def _section(self, kind: str, estimates: dict[str, Floats], classes: Labels) -> Section:
        reach = 3.5 * self.deviations
        places = np.linspace((self.means - reach).min(), (self.means + reach).max(), 200)
        densities = np.exp(self._standard_log_density(places)).T / self.spread
        curves = pd.DataFrame(densities, self.centre + places * self.spread, classes)
        table = pd.DataFrame(estimates, index=classes)
        return Section(f"{self.name}: {kind}", table, curves=curves.rename_axis(self.name))


@dataclass(frozen=True)
class Normal(Continuous):
    def _standard_log_density(self, values: Floats) -> Floats:
        scores = (values - self.means[:, None]) / self.deviations[:, None]
        return -0.5 * scores**2 - np.log(self.deviations * np.sqrt(2 * np.pi))[:, None]

    def section(self, classes: Labels) -> Section:
        means, deviations = self.centre + self.means * self.spread, self.deviations * self.spread
        return self._section("normal", {"mean": means, "standard deviation": deviations}, classes)


@dataclass(frozen=True)
class Kernel(Continuous):
    densities: list[KernelDensity]

    def _standard_log_density(self, values: Floats) -> Floats:
        return np.array([density.log_density(values) for density in self.densities])

    def section(self, classes: Labels) -> Section:
        bandwidths = np.array([density.bandwidth for density in self.densities]) * self.spread
        return self._section("kernel density", {"bandwidth": bandwidths}, classes)


@dataclass(frozen=True)
class Discrete(Factor):
    outcomes: list[str]
    probabilities: Floats  # (classes, outcomes)

    @staticmethod
    def tallies(values: Floats) -> Floats:
        """(rows, outcomes): how often each row shows each outcome."""
        return np.nan_to_num(values).clip(0, FAR)

    def log_density(self, values: Floats) -> Floats:
        possible = self.probabilities > 0
        logs = np.log(self.probabilities, where=possible, out=np.full(possible.shape, IMPOSSIBLE))
        return logs @ self.tallies(values).T

    def section(self, classes: Labels) -> Section:
        table = pd.DataFrame(self.probabilities, index=classes, columns=self.outcomes)
        return Section(f"{self.name}: {type(self).__name__.lower()} probabilities", table)


class Categorical(Discrete):
    """One level a row."""


class Bernoulli(Discrete):
    """A number counts as 1 when it is above 0."""

    @staticmethod
    def tallies(values: Floats) -> Floats:
        return np.hstack([values <= 0, values > 0]).astype(float)


class Multinomial(Discrete):
    """Counts over several columns together."""

    def log_density(self, values: Floats) -> Floats:
        tallies = self.tallies(values)
        orders = gammaln(tallies.sum(axis=1) + 1) - gammaln(tallies + 1).sum(axis=1)
        return super().log_density(values) + orders


def smoothed(tallies: Floats, codes: Ints, laplace: float) -> Floats:
    """(classes, outcomes): counts plus `laplace`, as shares. A class with none is uniform."""
    counts = np.column_stack([np.bincount(codes, column) for column in tallies.T]) + laplace
    counts[counts.sum(axis=1) == 0] = 1
    return counts / counts.sum(axis=1, keepdims=True)
