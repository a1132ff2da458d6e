"""Logistic regression's likelihood and its slopes, summed over blocks of rows on all cores.

The products are `np.dot`, since `@` holds Python's lock when its result is small.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from boundarylab.arrays import Flags, Floats, Ints
from boundarylab.methods.base import normalise
from boundarylab.methods.moments import Terms
from boundarylab.parallel import in_parallel, slices

_CELLS_AT_ONCE = 700_000  # rows × coefficients, which keeps the work in the processor's cache
_MOST_KEPT = 20_000  # rows; more are standardized anew in each pass, and never copied whole


@dataclass(frozen=True)
class Estimate:
    """Coefficients (classes − 1, 1 + terms), with the likelihood's value and slopes there."""

    coefficients: Floats
    log_likelihood: float
    gradient: Floats
    information: Floats
    separates: bool  # whether every row is on its own class's side


@dataclass(frozen=True)
class Rows:
    design: Floats
    codes: Ints
    classes: int
    terms: Terms

    def take(self, positions: Ints) -> "Rows":
        design = self.design.T.take(positions, axis=1).T
        return replace(self, design=design, codes=self.codes[positions])

    def each(self, work: Callable[[Floats, Ints], Any]) -> Any:
        """The parts of what `work(rows, codes)` returns, each listed by block. See `with_ones`."""

        def on_block(at: slice) -> Any:
            kept = len(self.codes) <= _MOST_KEPT and len(self._blocks) == 1
            return work(
                self._whole if kept else with_ones(self.terms, self.design[at]), self.codes[at]
            )

        return zip(*in_parallel(on_block, self._blocks), strict=True)

    def evaluate(self, coefficients: Floats) -> Estimate:
        height, gradient, information, wrong = self._summed(partial(_slopes, coefficients))
        return Estimate(coefficients, float(height), gradient, information, not wrong)

    def variances(self) -> Floats:
        """Of the ones and of each term."""
        sums, squares = self._summed(lambda rows, _: (rows.sum(axis=1), np.vecdot(rows, rows)))
        return (squares - sums**2 / len(self.codes)) / (len(self.codes) - 1)

    def rough_gradient(self, coefficients: Floats) -> Floats:
        """In single precision, which is several times as quick. Its errors average out."""

        def on_block(block: tuple[Floats, Flags, Floats]) -> Floats:
            rows, members, _ = block
            logits = np.zeros((self.classes, rows.shape[1]), np.float32)
            np.dot(coefficients, rows, out=logits[1:])
            return np.dot(members - normalise(logits)[1:], rows.T)

        return np.sum(in_parallel(on_block, self._rough), axis=0, dtype=float)

    def widest(self) -> float:
        """About the largest mean square of a term."""
        return float(np.sum([block[2] for block in self._rough], axis=0).max()) / len(self.codes)

    def _summed(self, work: Callable[[Floats, Ints], Any]) -> Any:
        return map(sum, self.each(work))

    @cached_property
    def _blocks(self) -> list[slice]:
        coefficients = (self.classes - 1) * (1 + len(self.terms.columns))
        return slices(len(self.codes), min(max(_CELLS_AT_ONCE // coefficients, 2000), 65_536))

    @cached_property
    def _whole(self) -> Floats:
        return with_ones(self.terms, self.design)

    @cached_property
    def _rough(self) -> list[tuple[Floats, Flags, Floats]]:
        """For each block: its rows in single precision, their classes, and sums of squares."""
        width = 1 + len(self.terms.columns)
        space = np.empty(width * len(self.codes), np.float32)  # in one piece, to get large pages

        def narrowed(at: slice) -> tuple[Floats, Flags, Floats]:
            rows = space[at.start * width : at.stop * width].reshape(width, -1)
            with np.errstate(over="ignore"):
                rows[:] = with_ones(self.terms, self.design[at])
                return rows, _members(self.codes[at], self.classes - 1), np.vecdot(rows, rows)

        return in_parallel(narrowed, self._blocks)


def with_ones(terms: Terms, design: Floats) -> Floats:
    """(1 + terms, rows): a line of ones, then the standardized terms."""
    rows = np.empty((1 + len(terms.columns), len(design)))
    rows[0] = 1
    terms.standardize(design, out=rows[1:])
    return rows


def _members(codes: Ints, others: int) -> Flags:
    return codes == np.arange(1, others + 1, dtype=codes.dtype)[:, None]


def _slopes(coefficients: Floats, rows: Floats, codes: Ints) -> tuple[Any, ...]:
    others, width = coefficients.shape
    is_class = _members(codes, others).astype(float)
    logits = np.dot(coefficients, rows)
    top = logits.max(axis=0, initial=0)
    own = np.einsum("ij,ij->j", logits, is_class) - top
    logits -= top
    shares = np.exp(logits, out=logits)
    total = shares.sum(axis=0) + np.exp(-top)
    shares /= total
    own -= np.log(total)
    gradient = np.dot(is_class - shares, rows.T)
    if others == 1:
        weighted = rows * np.sqrt(shares * (1 - shares))
        information = np.dot(weighted, weighted.T)
    else:
        weighted = (shares[:, None] * rows).reshape(others * width, -1)
        information = -np.dot(weighted, weighted.T)
        for code, part in enumerate(np.dot(weighted, rows.T).reshape(others, width, width)):
            at = slice(code * width, (code + 1) * width)
            information[at, at] += part
    return own.sum(), gradient, information, own.min() <= np.log(0.5) + 1e-9
