"""Every pair of numeric features at once, for the methods whose classes are normal.

A pair's means and covariances are entries of the full ones, so one pass a fold serves them all.
"""

from typing import Any

import numpy as np

from boundarylab.arrays import Flags, Floats, Ints
from boundarylab.evaluation.fitting import Cases
from boundarylab.evaluation.folds import Folds
from boundarylab.evaluation.leave_one_out import SOUND, blend_of
from boundarylab.evaluation.progress import Progress, steps
from boundarylab.methods.base import log_of
from boundarylab.methods.parameters import PRIORS

_CELLS_AT_ONCE = 60_000  # pairs × rows, which keeps the work in the processor's cache
_CLEAR = 1e-9  # a smaller lead in the log score may be a tie


def batch_errors(
    model: Any, cases: Cases, folds: Folds, pairs: Ints, progress: Progress
) -> tuple[Floats, Flags]:
    """The error rate of each of (pairs, 2) columns, and whether a refit would surely agree."""
    blend = blend_of(model)
    assert blend is not None and cases.classes is not None
    wrong, sound = np.zeros(len(pairs)), np.ones(len(pairs), dtype=bool)
    values = cases.X.to_numpy(dtype=float, na_value=np.nan)
    for fold, within in steps(range(folds.count), progress):
        train, test = folds.split(fold)
        known, new = values[train], values[test]
        if cases.fill:
            known, new = (part.X.to_numpy(dtype=float) for part in cases.parts(train, test))
        counts = np.bincount(cases.truth[train], minlength=len(cases.classes))
        if counts.min() < 2:
            return wrong, np.zeros_like(sound)
        priors = PRIORS.resolve(model.priors, cases.classes, counts.astype(float))
        # Whatever overflows or divides by zero here is unsound, and goes to a plain refit.
        with np.errstate(all="ignore"):
            centre, spread = known.mean(axis=0), known.std(axis=0)
            sound &= (spread > SOUND * np.abs(centre))[pairs].all(axis=1)
            standard = (known - centre) / spread
            means, covariances, regular = _estimates(standard, cases.truth[train], pairs, *blend)
            sound &= regular
            size = max(_CELLS_AT_ONCE // len(pairs), 1)
            for start, _ in steps(range(0, len(test), size), within):
                rows = (new[start : start + size] - centre) / spread
                scores = _log_scores(rows, means, covariances, pairs, priors)
                truth = cases.truth[test[start : start + size]]
                own = scores[truth, np.arange(len(rows))]
                scores[truth, np.arange(len(rows))] = -np.inf
                lead = own - scores.max(axis=0)
                wrong += (lead < 0).sum(axis=0)
                sound &= (np.abs(lead) > _CLEAR).all(axis=0)
    return wrong / len(folds.tested), sound


def _estimates(
    rows: Floats, codes: Ints, pairs: Ints, pooling: float, shrinkage: float
) -> tuple[Floats, Floats, Flags]:
    """Class means and covariances, and the pairs for which none needs repair."""
    groups = [rows[codes == code] for code in range(codes.max() + 1)]
    means = np.array([group.mean(axis=0) for group in groups])
    scatters = np.array([(g - mean).T @ (g - mean) for g, mean in zip(groups, means, strict=True)])
    own = scatters / np.array([len(group) - 1 for group in groups])[:, None, None]
    covariances = (1 - pooling) * own + pooling * scatters.sum(axis=0) / (len(rows) - len(groups))
    x, y = pairs.T
    across, up, both = covariances[:, x, x], covariances[:, y, y], covariances[:, x, y]
    regular = ((across * up - both**2) / (across + up) > SOUND).all(axis=0)
    kept = np.where(np.eye(rows.shape[1], dtype=bool), 1, 1 - shrinkage)
    return means, covariances * kept, regular


def _log_scores(
    rows: Floats, means: Floats, covariances: Floats, pairs: Ints, priors: Floats
) -> Floats:
    """(classes, rows, pairs): the first feature's density times the second's given the first."""
    x, y = pairs.T
    scores = np.empty((len(means), len(rows), len(pairs)))
    for code, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
        variance, slope = covariance[x, x], covariance[x, y] / covariance[x, x]
        left = covariance[y, y] - slope * covariance[x, y]
        gaps = rows - mean
        first = gaps[:, x]
        squared = first**2 / variance + (gaps[:, y] - slope * first) ** 2 / left
        scores[code] = log_of(priors[code]) - (np.log(variance * left) + squared) / 2
    return scores
