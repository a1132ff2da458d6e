"""Leave-one-out posteriors of LDA and QDA from one fit, equal to those of n refits.

Without row x of class k, that class's scatter and the pooled scatter each lose w d dᵀ, where
d = x − μ_k and w = n_k / (n_k − 1). Every covariance is then A − b d dᵀ, whose inverse and
determinant follow from A's by the Sherman–Morrison formula.
"""

from typing import Any

import numpy as np

from boundarylab.arrays import Flags, Floats
from boundarylab.evaluation.fitting import Cases, Fit
from boundarylab.methods.base import log_of, normalise
from boundarylab.methods.lda import LDA
from boundarylab.methods.qda import QDA

SOUND = 1e-7  # a covariance with a smaller share of variance in some direction may get repaired


def pooling_of(model: Any) -> float | None:
    """LDA is QDA with pooling 1. None for other models, subclasses too, which may differ."""
    return 1.0 if type(model) is LDA else model.pooling if type(model) is QDA else None


def closed_form(model: Any, cases: Cases) -> tuple[Floats, Flags, list[str]] | None:
    """Posteriors, the rows for which they hold, and the fit's notes. None if they hold for none."""
    pooling = pooling_of(model)
    if pooling is None or model.shrinkage or cases.fill or cases.classes is None:
        return None
    if np.bincount(cases.truth, minlength=len(cases.classes)).min() < 3:
        return None
    fitted: Any = Fit(model, cases).model
    counts, design = fitted.counts_, fitted.design(cases.X)
    if (
        len(design) <= design.shape[1] + len(counts) + 1
        or not len(fitted.terms_.columns)
        or any(shape.repaired for shape in fitted.shapes_)
    ):
        return None
    rows = fitted.terms_.standardize(design)
    members = [np.flatnonzero(cases.truth == code) for code in range(len(counts))]
    offsets = rows - fitted.centres_[cases.truth]
    scatters = np.array([offsets[own].T @ offsets[own] for own in members])
    freedom = len(rows) - 1 - len(counts)
    pooled = pooling * scatters.sum(axis=0) / freedom
    weights = (counts / (counts - 1))[cases.truth]
    scores, sound = np.empty((len(counts), len(rows))), np.ones(len(rows), dtype=bool)
    for code, own in enumerate(members):
        others = np.flatnonzero(cases.truth != code)
        for at, lost in ((own, 1), (others, 0)):
            share = (1 - pooling) / (counts[code] - lost - 1)
            gaps = weights[at, None] * offsets[at] if lost else rows[at] - fitted.centres_[code]
            sizes = weights[at] * (lost * share + pooling / freedom)
            density, holds = _downdated(share * scatters[code] + pooled, sizes, offsets[at], gaps)
            prior = counts[code] - lost if model.priors is None else fitted.priors_[code]
            scores[code, at] = log_of(prior) + density
            sound[at] &= holds
    return normalise(scores).T, sound, fitted.notes_


def _downdated(
    covariance: Floats, sizes: Floats, offsets: Floats, gaps: Floats
) -> tuple[Floats, Flags]:
    """ln f at each of `gaps` from the mean, under `covariance` − size × offset offsetᵀ."""
    scale = np.sqrt(covariance.diagonal())
    values, vectors = np.linalg.eigh(covariance / np.outer(scale, scale))
    whitening = vectors / np.sqrt(values.clip(min=SOUND)) / scale[:, None]
    offsets, gaps = offsets @ whitening, gaps @ whitening
    left = 1 - sizes * np.einsum("ij,ij->i", offsets, offsets)
    holds = left * values[0] > SOUND
    left[~holds] = 1
    squared = np.einsum("ij,ij->i", gaps, gaps)
    squared += sizes * np.einsum("ij,ij->i", gaps, offsets) ** 2 / left
    log_determinant = np.log(values.clip(min=SOUND)).sum() + 2 * np.log(scale).sum()
    return -(squared + log_determinant + np.log(left)) / 2, holds
