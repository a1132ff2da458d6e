"""KNN's predictions for every K and every fold from one search, equal to those of the refits.

A fold only removes some rows and stretches each axis a little. So each row's neighbours are
among a slightly longer list from the whole data, as the least stretch proves.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from boundarylab.arrays import Flags, Floats, Ints
from boundarylab.evaluation.fitting import Cases, Fit
from boundarylab.evaluation.folds import Folds
from boundarylab.evaluation.leave_one_out import SOUND
from boundarylab.evaluation.progress import Progress
from boundarylab.methods.knn import KNN
from boundarylab.methods.knn_regression import KNNRegressor
from boundarylab.methods.search import Search, minkowski
from boundarylab.parallel import CORES, in_parallel, slices

_CELLS_AT_ONCE = 100_000
_MOST_K, _MOST_SCATTER_CELLS = 500, 10_000_000
_LEAST_VARIANCE = 0.01  # of a column in a fold, as a share of its variance in all rows
_DOUBT = 100  # a gap within this many slacks might be a tie to a refit, or might not


@dataclass(frozen=True)
class Swept:
    """Predictions for some rows, and the rows for which they surely hold."""

    said: Any  # (ks, rows)
    posterior: Floats  # (classes, rows), at the last K
    settled: Flags

    @classmethod
    def blank(cls, ks: Ints, cases: Cases) -> "Swept":
        rows = len(cases.X)
        said = np.zeros((len(ks), rows), cases.truth.dtype)
        classes = 0 if cases.classes is None else len(cases.classes)
        return cls(said, np.zeros((classes, rows)), np.zeros(rows, bool))

    def fill(self, rows: Any, part: "Swept") -> None:
        self.said[:, rows], self.posterior[:, rows] = part.said, part.posterior
        self.settled[rows] = part.settled


def batch_sweep(
    model: Any, cases: Cases, folds: Folds, progress: Progress, values: Any = None
) -> tuple[Swept, Swept] | None:
    """The held-out and the training predictions at these values of K, or at the model's own.

    None where only refits will do.
    """
    if type(model) not in (KNN, KNNRegressor):
        return None
    count, width = cases.X.shape
    ks = np.array(values or [model.k], dtype=int)
    if (
        cases.fill
        or folds.count < 2
        or len(folds.tested) < count
        or ks.max() >= min(count - folds.sizes.max(), _MOST_K)
        or folds.count * width**2 > _MOST_SCATTER_CELLS
        or any(dtype.kind not in "iuf" for dtype in cases.X.dtypes)
    ):
        return None
    fitted: Any = Fit(model, cases).model
    # Where most rows repeat others, a refit is quicker: it searches each heap of them once.
    if fitted is None or fitted.notes_ or len(fitted.voters_.counts) < count / 2:
        return None
    points = fitted.place(fitted.design(cases.X))
    stretches, regular = _stretches(points, folds)
    if not model.standardize:
        stretches[:] = 1
    search, slack = Search(points, fitted.power_), fitted.voters_.slack
    held, own = Swept.blank(ks, cases), Swept.blank(ks, cases)
    usual = int((ks.max() + 1) / (1 - folds.sizes.max() / count) * 1.12) + 4

    def settle(length: int, rows: Ints) -> None:
        distances, found, horizon = search.candidates(points[rows], length)
        own.fill(rows, _vote(distances, found, horizon, ks, cases, slack))
        fold = folds.of_row[rows]
        distances, found = _stretched(search, rows, found, stretches[fold], folds)
        horizon = horizon * stretches[fold].min(axis=1)
        held.fill(rows, _vote(distances, found, horizon, ks, cases, slack))
        held.settled[rows] &= regular[fold]

    search.prepare()
    for length in (usual, 2 * usual, 8 * usual):  # few rows need the longer lists
        pending = np.flatnonzero(~own.settled | ~held.settled & regular[folds.of_row])
        size = max(_CELLS_AT_ONCE // (length * width), 100)
        blocks = [pending[at] for at in slices(len(pending), size)]
        for group in slices(len(blocks), 8 * CORES):
            progress(float(held.settled.mean()))
            in_parallel(partial(settle, length), blocks[group])
    return held, own


def _stretches(points: Floats, folds: Folds) -> tuple[Floats, Flags]:
    """(folds, axes): how each fold's scaling stretches them; and the folds that keep them all."""
    rows = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)
    parts = np.zeros((folds.count, folds.sizes.max(), rows.shape[1]))  # short folds end in zeros
    parts[np.arange(parts.shape[1]) < folds.sizes[:, None]] = rows[np.argsort(folds.of_row)]
    left = (len(rows) - folds.sizes)[:, None, None]
    sums, scatters = parts.sum(axis=1), rows.T @ rows - parts.mT @ parts
    covariances = (scatters - sums[:, :, None] * sums[:, None, :] / left) / (left - 1)
    variances = covariances.diagonal(axis1=1, axis2=2)
    regular = variances.min(axis=1) > _LEAST_VARIANCE
    regular &= np.linalg.eigvalsh(covariances)[:, 0] > SOUND
    return variances.clip(min=_LEAST_VARIANCE) ** -0.5, regular


def _stretched(
    search: Search, rows: Ints, found: Ints, stretches: Floats, folds: Folds
) -> tuple[Floats, Ints]:
    """The candidates as each row's own fold sees them, sorted, with that fold's rows last."""
    found = np.ascontiguousarray(found.T)
    differences = search.points.T.take(found, axis=1)
    differences -= search.points.T[:, rows, None]
    differences *= stretches.T[:, :, None]
    distances = minkowski(differences, search.power)
    distances[folds.of_row.take(found) == folds.of_row[rows, None]] = 1e300
    order = distances.argsort(axis=1)
    order += found.shape[1] * np.arange(len(rows))[:, None]
    return distances.take(order.T), found.take(order.T)


def _vote(
    distances: Floats, found: Ints, horizon: Floats, ks: Ints, cases: Cases, slack: Any
) -> Swept:
    """From sorted (candidates, queries)."""
    most = int(ks.max())
    last = distances[most - 1]
    reach = last + _DOUBT * slack(last)
    length = min(int((distances <= reach).sum(axis=0).max()) + 1, len(distances))
    distances, truth = distances[:length], cases.truth.take(found[:length])
    sure = (reach < horizon) & (last < 1e300)
    gaps = np.diff(distances, axis=0)
    tied = (gaps[:most] <= reach - last).any(axis=0)
    said, posterior = _decide(truth[:most], ks, cases, None)
    if tied.any():
        gaps, slacks = gaps[:, tied], slack(distances[1:, tied])
        apart = gaps > slacks / 2
        sure[tied] &= ~(apart & (gaps <= _DOUBT * slacks)).any(axis=0)
        said[:, tied], posterior[:, tied] = _decide(truth[:, tied], ks, cases, _runs(apart))
    return Swept(said, posterior, sure)


def _runs(apart: Flags) -> tuple[Ints, Ints]:
    """Where each candidate's run of tied distances starts, and where it stops."""
    edges = np.pad(apart, ((1, 1), (0, 0)), constant_values=True)
    places = np.arange(len(edges))[:, None]
    stops = np.minimum.accumulate(np.where(edges, places, len(edges))[:0:-1])[::-1]
    return np.maximum.accumulate(edges * places)[:-1], stops


def _decide(truth: Any, ks: Ints, cases: Cases, runs: tuple[Ints, Ints] | None) -> Any:
    """A run of ties shares the votes left. Counting them times its length keeps them whole."""
    columns = np.arange(truth.shape[1])
    before = np.zeros((len(truth) + 1, len(columns)), float if cases.classes is None else np.int32)
    if runs:
        start, stop = runs[0][ks - 1], runs[1][ks - 1]
        first, second = start * len(columns) + columns, stop * len(columns) + columns

    def votes(values: Any) -> Any:
        np.cumsum(values, axis=0, dtype=before.dtype, out=before[1:])
        if not runs:
            return before[ks]
        return before.take(first) * (stop - ks[:, None]) + before.take(second) * (
            ks[:, None] - start
        )

    total = ks[:, None] * (stop - start if runs else 1)
    if cases.classes is None:
        return votes(truth) / total, np.empty((0, len(columns)))
    posterior = np.empty((len(cases.classes), len(columns)))
    # One number orders the classes by votes, then by their nearest row, then by position,
    # which fits below 64.
    lead: Any = 0
    for code in range(len(cases.classes)):
        key = votes(truth == code)
        posterior[code] = key[-1] / total[-1]
        nearest = (before[1:] == 0).sum(axis=0).clip(max=len(truth) - 1)
        rank = runs[0][nearest, columns] if runs else nearest
        key *= len(truth) * 64
        key += ((len(truth) - 1 - rank) * 64 + 63 - code).astype(key.dtype)
        lead = np.maximum(lead, key, out=key)
    return 63 - (lead & 63), posterior
