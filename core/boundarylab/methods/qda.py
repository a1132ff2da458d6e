"""Quadratic discriminant analysis: normal classes, each with its own covariance."""

from typing import Any

import numpy as np

from boundarylab.arrays import Floats, Ints
from boundarylab.errors import InputError
from boundarylab.methods.account import Section
from boundarylab.methods.base import log_of
from boundarylab.methods.discriminant import SHRINKAGE, Discriminant, lone_note
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.parameters import PRIORS, fraction
from boundarylab.methods.splitting import quadratic_posterior

MAX_COVARIANCE_CELLS = 30_000_000
POOLING = fraction(
    "pooling",
    "Pooling",
    "Moves each class's covariance toward the pooled one: 0 is plain QDA, 1 is LDA.",
)


class QDA(Discriminant):
    """Quadratic discriminant analysis, with each covariance's divisor n_c − 1."""

    title = "QDA"
    about = (
        "Quadratic discriminant analysis assumes that each class is normal with a covariance "
        "of its own, so its boundaries curve. It beats LDA when the classes really differ in "
        "spread or tilt and each has rows to spare. It overfits when a class has few rows for the "
        "number of features. Far from the data the widest class wins, which may mean nothing."
    )
    parameters = (PRIORS, POOLING, SHRINKAGE)
    _sigma = r"\Sigma_c"

    def __init__(self, priors: Any = None, pooling: float = 0, shrinkage: float = 0) -> None:
        self.priors = priors
        self.pooling = pooling
        self.shrinkage = shrinkage

    def _fit(self, design: Floats, codes: Ints) -> None:
        if len(self.classes_) * design.shape[1] ** 2 > MAX_COVARIANCE_CELLS:
            raise InputError(
                f"{len(self.classes_)} covariances of {design.shape[1]:,} terms are too large for "
                "QDA. Choose fewer features, or use LDA."
            )
        moments = self._fit_means(design, codes, by_class=True)
        assert moments.scatters is not None
        pooled = self._pooled(moments)
        if (lone := self.counts_ == 1).any():
            self.notes_.append(lone_note(self.classes_[lone]))
        self.shapes_ = []
        for label, count, scatter in zip(
            self.classes_, self.counts_, moments.scatters, strict=True
        ):
            own = self.terms_.scale(scatter, moments) / (count - 1) if count > 1 else pooled
            blend = (1 - self.pooling) * own + self.pooling * pooled
            self.shapes_.append(self._factor(blend, f"class {label}"))

    def discriminants(self, design: Floats) -> Floats:
        return log_of(self.priors_) - (self.log_determinants_ + self.mahalanobis(design)) / 2

    def _log_scores(self, design: Floats) -> Floats:
        return self.discriminants(design)

    def _lattice_posterior(self, lattice: Lattice) -> Floats:
        # Whitened, −½|a + u|² = −½|a|² − a·u − ½|u|².
        plane = lattice.mapped(self.terms_.standardize)
        whitenings = np.array([shape.whitening for shape in self.shapes_])
        across = (plane.across - self.centres_[:, None]) @ whitenings
        heights = log_of(self.priors_) - self.log_determinants_ / 2
        along = heights[:, None] - (across**2).sum(axis=2) / 2
        return quadratic_posterior(along, across, plane.up @ whitenings)

    def summary(self) -> list[Section]:
        covariances = [
            self._covariance_section(f"Covariance Σ of {label}", shape)
            for label, shape in zip(self.classes_, self.shapes_, strict=True)
        ]
        return [self._means_section(), *covariances, self._boundary_section()]
