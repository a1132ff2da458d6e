"""Which rows are held out when. Every scheme is seeded, and its repr rebuilds it."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Ints
from boundarylab.data import Problem, Table
from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.methods.encoding import sorted_levels
from boundarylab.wording import counted


@dataclass(frozen=True, eq=False)
class Folds:
    """Fold f tests the rows marked f and trains on all the others. -1 is never tested."""

    of_row: Ints
    description: str

    def __post_init__(self) -> None:
        if (self.of_row < 0).all():
            raise InputError("This split leaves no row to test on. Choose another.")
        if (self.of_row == 0).all():
            raise InputError("This split leaves no row to train on. Choose another.")

    @cached_property
    def count(self) -> int:
        return int(self.of_row.max()) + 1

    @cached_property
    def tested(self) -> Ints:
        return np.flatnonzero(self.of_row >= 0)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_row[self.tested])

    @property
    def training(self) -> Ints:
        """The rows that some fold trains on."""
        return np.flatnonzero((self.of_row != 0) | (self.count > 1))

    @property
    def leaves_one_out(self) -> bool:
        return self.count == len(self.of_row)

    def split(self, fold: int) -> tuple[Ints, Ints]:
        held = self.of_row == fold
        return np.flatnonzero(~held), np.flatnonzero(held)

    def sample(self, codes: Ints, size: int) -> tuple[Ints, "Folds"]:
        """About `size` training rows, with test rows for them, and the same split of those."""
        rows = self.training[sample_rows(codes[self.training], size)]
        if self.count == 1:
            rows = np.union1d(rows, self.tested[sample_rows(codes[self.tested], size / 2)])
        kept = self.of_row[rows]
        of_row = np.unique(kept, return_inverse=True)[1] - int(kept.min() < 0)
        return rows, replace(self, of_row=of_row)


def make_folds(folds: Any, codes: Ints, seed: int = 0, stratified: bool = True) -> Folds:
    """`folds` is a number of folds, "loo", a True for each test row, or ready-made `Folds`."""
    if isinstance(folds, str) and folds == "loo":
        return Folds(np.arange(len(codes)), "leave-one-out cross-validation")
    if isinstance(folds, Integral) and int(folds) >= 2:
        return _k_fold(codes, min(int(folds), len(codes)), seed, stratified)
    if np.ndim(folds) == 1 and np.asarray(folds).dtype == bool:
        folds = Folds(np.asarray(folds, dtype=int) - 1, "a given split")
    if not isinstance(folds, Folds):
        raise InputError(
            'folds must be a whole number from 2 up, "loo", or True for each test row, '
            f"not {folds!r:.60}."
        )
    if len(folds.of_row) != len(codes):
        raise InputError(f"The split covers {len(folds.of_row):,} rows but X has {len(codes):,}.")
    return folds


def shuffled_ranks(codes: Ints, seed: Any) -> Any:
    """Each row's place in a seeded shuffle of its class, from 0."""
    order = np.random.default_rng(seed).permutation(len(codes))
    order = order[np.argsort(codes[order], kind="stable")]
    counts = np.bincount(codes)
    ranks = np.empty(len(codes), dtype=int)
    ranks[order] = np.arange(len(codes)) - np.repeat(counts.cumsum() - counts, counts)
    return ranks


def sample_rows(codes: Ints, size: float, seed: int = 0) -> Ints:
    """About `size` rows in the classes' proportions, with at least one of each."""
    quotas = np.maximum(np.round(np.bincount(codes) * size / len(codes)), 1)
    # A stream of its own, or the sample would be the very rows that a hold-out tests.
    return np.flatnonzero(shuffled_ranks(codes, (seed, 1)) < quotas[codes])


def strata(problem: Problem) -> Ints:
    return np.zeros(len(problem.y), int) if problem.regression else sorted_levels(problem.y)[0]


def _k_fold(codes: Ints, count: int, seed: int, stratified: bool) -> Folds:
    from sklearn import model_selection

    if count < 2:
        raise InputError("One row cannot be both trained and tested on. Bring more rows.")
    stratified = stratified and int(np.bincount(codes).max()) >= count
    kind = model_selection.StratifiedKFold if stratified else model_selection.KFold
    of_row = np.empty(len(codes), dtype=int)
    with warnings.catch_warnings(action="ignore"):  # a small class is missing from some folds
        splits = kind(count, shuffle=True, random_state=seed).split(codes, codes)
        for fold, (_, test) in enumerate(splits):
            of_row[test] = fold
    return Folds(of_row, f"{'stratified ' * stratified}{count}-fold cross-validation, seed {seed}")


class Scheme(ABC):
    """A way to split a problem's rows, which may look at the table's other columns."""

    @abstractmethod
    def folds(self, problem: Problem, table: Table) -> Folds: ...


@dataclass(frozen=True)
class KFold(Scheme):
    count: int = 10
    seed: int = 0

    def folds(self, problem: Problem, table: Table) -> Folds:
        return make_folds(self.count, strata(problem), self.seed, not problem.regression)


@dataclass(frozen=True)
class LeaveOneOut(Scheme):
    def folds(self, problem: Problem, table: Table) -> Folds:
        return make_folds("loo", strata(problem))


@dataclass(frozen=True)
class HoldOut(Scheme):
    """Tests a random share of each class, and always leaves one of its rows to train on."""

    share: float = 0.25
    seed: int = 0

    def folds(self, problem: Problem, table: Table) -> Folds:
        codes = strata(problem)
        counts = np.bincount(codes)
        quotas = np.minimum(np.round(counts * self.share), counts - 1)
        held = shuffled_ranks(codes, self.seed) < quotas[codes]
        name = f"a random hold-out of {counted(int(held.sum()), 'row')}, seed {self.seed}"
        return Folds(held.astype(int) - 1, name)


@dataclass(frozen=True)
class ByColumn(Scheme):
    """Tests the rows from a number or an ISO date on, or the rows that have a label."""

    column: str
    value: float | str

    def folds(self, problem: Problem, table: Table) -> Folds:
        values = split_values(self.column, problem, table)
        shown = self.value if isinstance(self.value, str) else plain(self.value, 10)
        if is_ordered(values):
            held, name = values >= self.value, f"training on {self.column} before {shown}"
        else:
            held, name = values == self.value, f"testing where {self.column} is {shown}"
        if gaps := int(values.isna().sum()):
            name += f" (training also on {counted(gaps, 'row')} without it)"
        return Folds(held.to_numpy(dtype=int) - 1, f"a split, {name}")


def split_values(column: str, problem: Problem, table: Table) -> pd.Series:
    """Any column of the table, in the problem's rows."""
    if column not in table.frame:
        raise InputError(f"The table has no column {column} to split by.")
    return table.frame[column].iloc[np.searchsorted(table.row_numbers, problem.X.index)]


def is_ordered(values: pd.Series) -> bool:
    """Numbers are, and so are dates written year first, which sort as text."""
    return values.dtype.kind in "iuf" or bool(values.dropna().str.match(r"\d{4}-\d\d").all())
