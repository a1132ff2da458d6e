"""Fisher's projection: the directions with the most between-class variance for their within."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from boundarylab.arrays import Floats
from boundarylab.methods.account import Section
from boundarylab.methods.lda import LDA
from boundarylab.methods.moments import SINGULAR


class Fisher(TransformerMixin, BaseEstimator):
    """Projects rows on at most min(p, C − 1) axes, with pooled within-class variance 1.

    After `fit`: `axes_` (terms, axes) in the data's units, `centre_`, `eigenvalues_` of W⁻¹B,
    `shares_` of the separation, and `loadings_`, each term's correlation with each axis.
    """

    def __init__(self, priors: Any = None, shrinkage: float = 0) -> None:
        self.priors = priors
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any) -> Self:
        self.lda_ = lda = LDA(self.priors, self.shrinkage).fit(X, y)
        self.classes_, self.notes_ = lda.classes_, lda.notes_
        self.n_features_in_ = lda.n_features_in_
        shape, rows = lda.shapes_[0], lda.counts_.sum()
        self._middle = lda.priors_ @ lda.centres_
        between = np.sqrt(rows * lda.priors_)[:, None] * (lda.centres_ - self._middle)
        _, singular, turns = np.linalg.svd(between @ shape.whitening, full_matrices=False)
        rank = min(len(self.classes_) - 1, (singular**2 > SINGULAR * singular.sum() ** 2).sum())
        axes = shape.whitening @ turns[:rank].T
        # The sign is free; the strongest term points the positive way.
        self._axes = axes * np.sign([axis[np.abs(axis).argmax()] for axis in axes.T])
        freedom = max(rows - len(self.classes_), 1)
        self.axes_ = self._axes / lda.terms_.spread[:, None]
        self.centre_ = lda.priors_ @ lda.means_
        self.eigenvalues_ = singular[:rank] ** 2 / freedom
        self.shares_ = self.eigenvalues_ / self.eigenvalues_.sum()
        total = freedom * shape.covariance + lda.centres_.T * lda.counts_ @ lda.centres_
        covariance = total @ self._axes
        scale = np.outer(total.diagonal(), (self._axes * covariance).sum(axis=0))
        names = [f"Fisher axis {number + 1}" for number in range(rank)]
        self.loadings_ = pd.DataFrame(covariance / np.sqrt(scale), lda.terms_.names, names)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.scores(self.lda_.design(X))

    def scores(self, design: Floats) -> Floats:
        return (self.lda_.terms_.standardize(design) - self._middle) @ self._axes

    def summary(self) -> list[Section]:
        terms, names = self.loadings_.index, self.loadings_.columns
        strength = {"share of separation": self.shares_, "eigenvalue": self.eigenvalues_}
        return [
            Section("Fisher's axes: coefficients", pd.DataFrame(self.axes_, terms, names)),
            Section("Loadings: each feature's correlation with each axis", self.loadings_),
            Section("How much each axis separates", pd.DataFrame(strength, names)),
        ]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def criterion(first: Floats, second: Floats, directions: Floats) -> Floats:
    """(m₁ − m₂)² / (s₁² + s₂²) of two classes' rows on each of `directions` (lines, features)."""
    one, other = first @ directions.T, second @ directions.T
    spread = one.var(axis=0, ddof=1) + other.var(axis=0, ddof=1)
    return (one.mean(axis=0) - other.mean(axis=0)) ** 2 / spread


def best_direction(first: Floats, second: Floats) -> Floats:
    """The unit vector with the largest `criterion`."""
    spread = np.atleast_2d(np.cov(first.T) + np.cov(second.T))
    direction = np.linalg.lstsq(spread, second.mean(axis=0) - first.mean(axis=0))[0]
    return direction / np.linalg.norm(direction)
