"""Class means and scatter, and from them the standardized terms that carry information."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from boundarylab.arrays import Flags, Floats, Ints
from boundarylab.methods.encoding import Encoding
from boundarylab.parallel import CORES, in_parallel, slices
from boundarylab.wording import listed

ROUNDING = 16 * np.finfo(float).eps  # a spread this small beside its mean is no spread
SINGULAR = 1e-12  # a share of variance this small is none
FLOOR = 1e-4  # a variance that is missing becomes this share of the total
FAR = 1e100  # standard deviations; beyond it a square would overflow
_BLOCK_CELLS, _MANY_CELLS = 200_000, 1_000_000


@dataclass(frozen=True)
class Moments:
    """Scatter is in units of `unit`, each column's magnitude, so that it cannot overflow."""

    counts: Floats  # (classes, terms): values present
    means: Floats  # (classes, terms)
    unit: Floats  # (terms,)
    squares: Floats  # (classes, terms): sums of squared deviations
    within: Floats  # (terms, terms): scatter, summed over the classes
    scatters: Floats | None  # (classes, terms, terms), when asked for

    @classmethod
    def of(cls, design: Floats, codes: Ints, by_class: bool = False) -> "Moments":
        columns, width = design.T, design.shape[1]
        parts = slices(width, -(-width // CORES) if design.size > _MANY_CELLS else width)
        magnitude = np.concatenate(in_parallel(lambda part: _magnitude(columns[part]), parts))
        unit = np.ldexp(1.0, np.clip(np.frexp(magnitude)[1], -1000, 1000))
        within = np.zeros((width, width))
        counts, means, squares, scatters = [], [], [], []
        for code in range(int(codes.max()) + 1):
            count, mean, scatter = _class_scatter(columns, np.flatnonzero(codes == code), unit)
            within += scatter
            counts.append(count)
            means.append(mean * unit)
            squares.append(scatter.diagonal().copy())
            scatters += [scatter] * by_class
        kept = np.array(scatters) if by_class else None
        return cls(np.array(counts), np.array(means), unit, np.array(squares), within, kept)

    @cached_property
    def centre(self) -> Floats:
        return (self.counts / np.maximum(self.counts.sum(axis=0), 1) * self.means).sum(axis=0)

    @cached_property
    def total(self) -> Floats:
        """The covariance of all rows, in `unit`s."""
        between = np.sqrt(self.counts) * (self.means / self.unit - self.centre / self.unit)
        freedom = np.sqrt(np.maximum(self.counts.sum(axis=0) - 1, 1))
        return (self.within + between.T @ between) / np.outer(freedom, freedom)

    @cached_property
    def spread(self) -> Floats:
        return np.sqrt(self.total.diagonal()) * self.unit


@dataclass(frozen=True)
class Terms:
    """Chosen columns of the design matrix, standardized."""

    columns: Ints
    names: list[str]
    centre: Floats
    spread: Floats

    def standardize(self, design: Floats, out: Floats | None = None) -> Floats:
        """(rows, terms). `out`, if given, is its transpose."""
        whole = len(self.columns) == design.shape[1]
        with np.errstate(over="ignore"):
            chosen = design.T if whole else design.T[self.columns]
            values: Floats = np.subtract(chosen, self.centre[:, None], out=out, order="C")
            values /= self.spread[:, None]
        return values.clip(-FAR, FAR, out=values).T

    def scale(self, scatter: Floats, moments: Moments) -> Floats:
        """One of `moments`' scatter matrices, on these terms."""
        scale = moments.unit[self.columns] / self.spread
        return scatter[self.columns[:, None], self.columns] * scale * scale[:, None]


def informative_terms(
    moments: Moments, encoding: Encoding, columns: Ints, notes: list[str], spare_rows: int = 1
) -> Terms:
    """`columns` without the constant and the redundant ones, which are named in `notes`.

    With few rows any column follows from the others by chance, so redundancy is judged only
    with `spare_rows` more rows than columns.
    """
    names = np.array(encoding.terms, dtype=object)
    constant = moments.spread[columns] <= ROUNDING * np.abs(moments.centre[columns])
    unused = [*names[columns[constant]], *(f.name for f in encoding.features if len(f.levels) == 1)]
    if unused:
        notes.append(f"Set aside as constant: {listed(unused)}.")
    columns = columns[~constant]
    if moments.counts.sum(axis=0).max() >= len(columns) + spare_rows:
        # A column that is flat within each class separates them by itself, so it goes first.
        order = columns[np.argsort(moments.squares.sum(axis=0)[columns] > 0, kind="stable")]
        redundant = _redundant(moments, order)
        for column, sources in list(redundant.items())[:5]:
            notes.append(
                f"{names[column]} is redundant: it follows from {listed(names[sources])}. "
                "It is set aside."
            )
        if later := list(redundant)[5:]:
            notes.append(f"Also set aside as redundant: {listed(names[later])}.")
        columns = np.array([column for column in columns if column not in redundant], dtype=int)
    return Terms(columns, list(names[columns]), moments.centre[columns], moments.spread[columns])


def numeric_columns(encoding: Encoding) -> Ints:
    return np.array([one.start for one in encoding.features if not one.levels], dtype=int)


def dummy_columns(encoding: Encoding) -> Ints:
    """The numeric columns, and each level but the first."""
    firsts = {feature.start for feature in encoding.features if feature.levels}
    return np.array([at for at in range(len(encoding.terms)) if at not in firsts], dtype=int)


def _magnitude(columns: Floats) -> Floats:
    return np.fmax(np.fmax.reduce(columns, 1, initial=0), -np.fmin.reduce(columns, 1, initial=0))


def _class_scatter(columns: Floats, rows: Ints, unit: Floats) -> tuple[Floats, Floats, Floats]:
    """Count, mean and scatter of these rows, joined from blocks that fit the processor's cache."""
    blocks = slices(len(rows), max(_BLOCK_CELLS // len(columns), 20 * len(columns)))
    parts = in_parallel(lambda at: _scatter(columns.take(rows[at], axis=1), unit), blocks)
    count, mean, scatter = parts[0]
    if len(parts) > 1:
        counts, means, scatters = map(np.array, zip(*parts, strict=True))
        count = counts.sum(axis=0)
        mean = (counts * means).sum(axis=0) / np.maximum(count, 1)
        between = np.sqrt(counts) * (means - mean)
        scatter = scatters.sum(axis=0) + between.T @ between
    if (flat := scatter.diagonal() <= count * (ROUNDING * mean) ** 2).any():
        scatter[flat] = scatter[:, flat] = 0
    return count, mean, scatter


def _scatter(block: Floats, unit: Floats) -> tuple[Floats, Floats, Floats]:
    """`block` is (terms, rows), and is overwritten."""
    block *= (1 / unit)[:, None]
    count = np.full(len(block), float(block.shape[1]))
    total = block.sum(axis=1)
    gaps: Flags | None = np.isnan(block) if np.isnan(total).any() else None
    if gaps is not None:
        count, total = count - gaps.sum(axis=1), np.nansum(block, axis=1)
    mean = total / np.maximum(count, 1)
    block -= mean[:, None]
    if gaps is not None:
        block[gaps] = 0
    return count, mean, np.dot(block, block.T)  # `@` would hold Python's lock


def _redundant(moments: Moments, order: Ints) -> dict[int, Ints]:
    """Each column that earlier ones determine, with those: a Cholesky factoring that skips it."""
    scale = np.sqrt(moments.total.diagonal()[order])
    correlation = moments.total[np.ix_(order, order)] / np.outer(scale, scale)
    # Far from zero a column keeps few digits of its own variation; the rest is noise.
    noise = (ROUNDING * moments.centre[order] / moments.spread[order]) ** 2
    tolerance = SINGULAR + min(noise.sum(), 1e-4)
    with suppress(np.linalg.LinAlgError):  # the usual case, in one call
        if (np.linalg.cholesky(correlation).diagonal() ** 2 > tolerance).all():
            return {}
    factor = np.zeros_like(correlation)
    kept: list[int] = []
    found = {}
    for at, column in enumerate(order):
        rank = len(kept)
        left = correlation[at:, at] - factor[at:, :rank] @ factor[at, :rank]
        if left[0] > tolerance:
            factor[at:, rank] = left / np.sqrt(left[0])
            kept.append(at)
        else:
            weights = np.abs(solve_triangular(factor[kept, :rank].T, factor[at, :rank]))
            found[int(column)] = order[kept][weights > 1e-4 * weights.max()]
    return found
