"""Leave-one-out posteriors of the normal methods from one fit, equal to those of n refits.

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
from boundarylab.methods.naive_bayes import NaiveBayes
from boundarylab.methods.qda import QDA
from boundarylab.parallel import slices

SOUND = 1e-7  # a covariance with a smaller share of variance in some direction may get repaired


def blend_of(model: Any) -> tuple[float, float] | None:
    """The pooling and shrinkage at which QDA is this model on numbers, if there are any.

    Subclasses may differ, so they have none.
    """
    if type(model) is NaiveBayes and model.distributions == "normal":
        return 0, 1
    if type(model) in (LDA, QDA):
        return getattr(model, "pooling", 1), model.shrinkage
    return None


def closed_form(model: Any, cases: Cases) -> tuple[Floats, Flags, list[str]] | None:
    """Posteriors, the rows for which they hold, and the fit's notes. None if they hold for none."""
    pooling, shrinkage = blend_of(model) or (0, None)
    if shrinkage not in (0, 1) or cases.fill or cases.classes is None:
        return None
    naive = type(model) is NaiveBayes
    if naive and (cases.X.shape != cases.X.select_dtypes("number").dropna().shape):
        return None
    if np.bincount(cases.truth, minlength=len(cases.classes)).min() < 3:
        return None
    fitted: Any = Fit(QDA(model.priors, shrinkage=1) if naive else model, cases).model
    counts, design = fitted.counts_, fitted.design(cases.X)
    if (
        len(design) <= design.shape[1] + len(counts) + 1
        or not len(fitted.terms_.columns)
        or (naive and fitted.notes_)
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
    scores = np.empty((len(counts), len(rows)))
    # Without some row, a column might follow from the others and be set aside.
    sound = _downdated(scatters.sum(axis=0), weights, offsets, offsets)[1]
    # With no correlations, each feature is a model of its own.
    parts = slices(rows.shape[1], 1 if shrinkage else rows.shape[1])
    for code, own in enumerate(members):
        others = np.flatnonzero(cases.truth != code)
        for at, lost in ((own, 1), (others, 0)):
            share = (1 - pooling) / (counts[code] - lost - 1)
            gaps = weights[at, None] * offsets[at] if lost else rows[at] - fitted.centres_[code]
            sizes = weights[at] * (lost * share + pooling / freedom)
            covariance, lost_offsets = share * scatters[code] + pooled, offsets[at]
            densities, holds = zip(
                *(
                    _downdated(covariance[j, j], sizes, lost_offsets[:, j], gaps[:, j])
                    for j in parts
                ),
                strict=True,
            )
            prior = counts[code] - lost if model.priors is None else fitted.priors_[code]
            scores[code, at] = log_of(prior) + sum(densities)
            sound[at] &= np.all(holds, axis=0)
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
