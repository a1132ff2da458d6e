"""What LDA and QDA share: a normal density for each class, on standardized terms."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.digits import latex, latex_exp, plain
from boundarylab.methods.account import BAYES_RULE, Explanation, Section, bayes_rule, evidence
from boundarylab.methods.base import Classifier, log_of
from boundarylab.methods.equations import MOST_PAIRS, boundary_section
from boundarylab.methods.moments import (
    FLOOR,
    SINGULAR,
    Moments,
    dummy_columns,
    informative_terms,
)
from boundarylab.methods.parameters import PRIORS, fraction
from boundarylab.wording import listed

SHRINKAGE = fraction(
    "shrinkage",
    "Shrinkage",
    "Weakens the correlations between features: 0 keeps them, 1 ignores them.",
)
_DENSITY = r"f_c(x) = \frac{e^{-D_c^2/2}}{\sqrt{(2\pi)^p\,|%s|}}"


@dataclass(frozen=True)
class Shape:
    """A covariance, factored: (x − μ) @ whitening has the identity as its covariance."""

    covariance: Floats
    whitening: Floats
    log_determinant: float
    repaired: bool


class Discriminant(Classifier):
    averages_unseen = True
    priors: Any
    shrinkage: float
    shapes_: list[Shape]  # one for each class
    _sigma: str  # LaTeX for a class's covariance

    def _fit_means(self, design: Floats, codes: Ints, by_class: bool) -> Moments:
        moments = Moments.of(design, codes, by_class)
        columns = dummy_columns(self.encoding_)
        self.terms_ = informative_terms(moments, self.encoding_, columns, self.notes_)
        self.priors_ = PRIORS.resolve(self.priors, self.classes_, self.counts_)
        self.means_ = moments.means[:, self.terms_.columns]
        self.centres_ = self.terms_.standardize(moments.means)
        self._design_means = moments.means
        return moments

    def _pooled(self, moments: Moments) -> Floats:
        freedom = max(self.counts_.sum() - len(self.classes_), 1)  # n − C
        return self.terms_.scale(moments.within, moments) / freedom

    def _factor(self, covariance: Floats, owner: str) -> Shape:
        """Shrink and factor a standardized covariance, flooring only what is singular."""
        variances = covariance.diagonal()
        covariance = (1 - self.shrinkage) * covariance + self.shrinkage * np.diag(variances)
        if (flat := variances <= 0).any():
            covariance = covariance + np.diag(FLOOR * flat)
            self.notes_.append(floor_note(np.array(self.terms_.names)[flat], owner))
        scale = np.sqrt(covariance.diagonal())
        values, vectors = np.linalg.eigh(covariance / np.outer(scale, scale))
        if nullity := int((values <= SINGULAR * len(values)).sum()):
            scale = np.ones_like(scale)
            values, vectors = np.linalg.eigh(covariance)
            values[:nullity] = FLOOR
            values = np.maximum(values, SINGULAR)
            covariance = vectors * values @ vectors.T
            self.notes_.append(
                f"The covariance within {owner} is singular: there are too few rows, or features "
                f"that move together. Its missing variance is set to {plain(100 * FLOOR)}% of the "
                "total. Shrinkage or fewer features would steady it."
            )
        whitening = vectors / np.sqrt(values) / scale[:, None]
        log_determinant = float(np.log(values).sum() + 2 * np.log(scale).sum())
        return Shape(covariance, whitening, log_determinant, bool(nullity or flat.any()))

    @property
    def covariances_(self) -> Floats:
        """(classes, terms, terms), in the data's units."""
        return np.array([self._in_units(shape) for shape in self.shapes_])

    @property
    def log_determinants_(self) -> Floats:
        units = 2 * np.log(self.terms_.spread).sum()
        return np.array([shape.log_determinant for shape in self.shapes_]) + units

    def _in_units(self, shape: Shape) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return shape.covariance * np.outer(self.terms_.spread, self.terms_.spread)

    def mahalanobis(self, design: Floats) -> Floats:
        """(rows, classes): the squared distance D² to each class mean."""
        values = self.terms_.standardize(design).T
        distances = np.empty((len(self.shapes_), len(design)))
        for row, centre, shape in zip(distances, self.centres_, self.shapes_, strict=True):
            white = shape.whitening.T @ (values - centre[:, None])
            np.einsum("ij,ij->j", white, white, out=row)
        return distances.T

    def _log_heights(self) -> Floats:
        """Each density's logarithm at its own mean."""
        return -(self.log_determinants_ + len(self.terms_.columns) * np.log(2 * np.pi)) / 2

    def log_joint(self, design: Floats) -> Floats:
        return log_of(self.priors_) + self._log_heights() - self.mahalanobis(design) / 2

    @abstractmethod
    def discriminants(self, design: Floats) -> Floats:
        """(rows, classes): the textbook's δ_c(x)."""

    def spreads(self) -> tuple[Floats, Floats]:
        width = self._design_means.shape[1]
        covariances = np.zeros((len(self.classes_), width, width))
        covariances[:, self.terms_.columns[:, None], self.terms_.columns] = self.covariances_
        return self._design_means, covariances

    def _explain(self, point: Floats) -> Explanation:
        squared, heights = self.mahalanobis(point)[0], self._log_heights()
        posterior, winner = self._judge_one(point)
        log_priors, log_joint = log_of(self.priors_), self.log_joint(point)[0]
        # Distances count from the predicted class's, which keeps their digits far from the data.
        scores = self._log_scores(point)[0]
        with np.errstate(invalid="ignore"):
            nearness = np.nan_to_num(scores - log_priors - heights, nan=0)
        terms = pd.DataFrame(
            [log_priors, heights, nearness - nearness[winner]],
            index=["prior", "spread of the class", "distance to the mean"],
            columns=self.classes_,
        )
        with np.errstate(over="ignore"):
            density = np.exp(heights - squared / 2)
        table = pd.DataFrame(
            {
                "prior π": self.priors_,
                "distance D": np.sqrt(squared),
                "density f": density,
                "π × f": np.exp(log_joint.clip(max=700)),
                "δ": self.discriminants(point)[0],
                "posterior": posterior,
            },
            index=self.classes_,
        )
        height, half = latex_exp(heights[winner]), latex(squared[winner])
        worked = (
            rf"\pi f = {latex(self.priors_[winner])} \cdot {height} \cdot e^{{-{half}/2}}"
            rf" = {latex_exp(log_joint[winner], 3)}",
            bayes_rule(log_joint, winner),
        )
        formula = (
            BAYES_RULE,
            _DENSITY % self._sigma,
            rf"D_c^2 = (x-\mu_c)^\top {self._sigma}^{{-1}} (x-\mu_c)",
        )
        remark = "D is the Mahalanobis distance to the class mean. The largest δ wins."
        return Explanation(formula, worked, table.T, terms, winner, evidence(terms, winner), remark)

    def _means_section(self) -> Section:
        table = pd.DataFrame(self.means_, index=self.classes_, columns=self.terms_.names)
        table.insert(0, "prior π", self.priors_, allow_duplicates=True)
        return Section("Priors and class means μ", table)

    def _covariance_section(self, title: str, shape: Shape) -> Section:
        names = self.terms_.names
        return Section(title, pd.DataFrame(self._in_units(shape), index=names, columns=names))

    def _boundary_section(self) -> Section:
        """δ_a(x) − δ_b(x) = 0, multiplied out in the data's units."""
        pairs = list(islice(combinations(range(len(self.classes_)), 2), MOST_PAIRS))
        with np.errstate(all="ignore"):
            parts = {code: self._polynomial(code) for pair in pairs for code in pair}
            gaps = {
                (a, b): [later - first for first, later in zip(parts[a], parts[b], strict=True)]
                for a, b in pairs
            }
        return boundary_section(gaps, self.classes_, self.terms_.names)

    def _polynomial(self, code: int) -> tuple[Any, Floats, Floats]:
        shape, mean = self.shapes_[code], self.means_[code]
        whitening = shape.whitening / self.terms_.spread[:, None]
        linear = whitening @ (mean @ whitening)
        constant = np.log(self.priors_[code]) - (shape.log_determinant + mean @ linear) / 2
        return constant, linear, -whitening @ whitening.T / 2


def floor_note(names: Any, owner: str) -> str:
    return (
        f"No spread in {listed(names)} within {owner}, so the variance there is set to "
        f"{plain(100 * FLOOR)}% of the total variance."
    )


def lone_note(classes: Any) -> str:
    return f"One row gives no spread, so class {listed(classes)} borrows the pooled spread."
