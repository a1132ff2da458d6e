"""Linear discriminant analysis: normal classes that share one covariance."""

from typing import Any

import numpy as np

from boundarylab.arrays import Floats, Ints
from boundarylab.methods.account import Section
from boundarylab.methods.base import log_of
from boundarylab.methods.discriminant import SHRINKAGE, Discriminant, lone_note
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.parameters import PRIORS
from boundarylab.methods.splitting import split_posterior


class LDA(Discriminant):
    """Linear discriminant analysis, with the pooled covariance's divisor n − C."""

    title = "LDA"
    about = (
        "Linear discriminant analysis assumes that each class is normal and that all classes share "
        "one covariance Σ, so its boundaries are straight. With few numbers to estimate, it is "
        "steady on small samples. It fails when the classes have very different spreads or shapes, "
        "or when one surrounds another. A single outlier can drag a mean, and the boundary with it."
    )
    parameters = (PRIORS, SHRINKAGE)
    _sigma = r"\Sigma"

    def __init__(self, priors: Any = None, shrinkage: float = 0) -> None:
        self.priors = priors
        self.shrinkage = shrinkage

    def _fit(self, design: Floats, codes: Ints) -> None:
        moments = self._fit_means(design, codes, by_class=False)
        if (lone := self.counts_ == 1).any():
            self.notes_.append(lone_note(self.classes_[lone]))
        shape = self._factor(self._pooled(moments), "the classes")
        self.shapes_ = [shape] * len(self.classes_)
        white = self.centres_ @ shape.whitening
        self._slopes = shape.whitening @ white.T  # Σ⁻¹μ_c
        self._intercepts = log_of(self.priors_) - (white**2).sum(axis=1) / 2

    @property
    def covariance_(self) -> Floats:
        """The pooled covariance, in the data's units."""
        return self._in_units(self.shapes_[0])

    def _log_scores(self, design: Floats) -> Floats:
        return self.terms_.standardize(design) @ self._slopes + self._intercepts

    def _lattice_posterior(self, lattice: Lattice) -> Floats:
        up = lattice.mapped(self.terms_.standardize).up
        return split_posterior(self._log_scores(lattice.across), up @ self._slopes)

    def discriminants(self, design: Floats) -> Floats:
        spread, whitening = self.terms_.spread, self.shapes_[0].whitening
        means = self.means_ / spread @ whitening
        rows = (self.terms_.standardize(design) + self.terms_.centre / spread) @ whitening
        return rows @ means.T - np.sum(means**2, axis=1) / 2 + log_of(self.priors_)

    def summary(self) -> list[Section]:
        pooled = self._covariance_section("Pooled covariance Σ", self.shapes_[0])
        return [self._means_section(), pooled, self._boundary_section()]
