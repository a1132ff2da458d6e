"""LDA or QDA? Whether the classes share a covariance, and whether it matters for the error."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from boundarylab.data import fill_missing
from boundarylab.errors import InputError
from boundarylab.evaluation.comparison import LEVEL, error_text, p_phrase, paired_p
from boundarylab.evaluation.fitting import Cases
from boundarylab.evaluation.held_out import held_out
from boundarylab.evaluation.progress import Progress, silent, steps
from boundarylab.evaluation.tuning import TRIED, error_and_spread
from boundarylab.methods.lda import LDA
from boundarylab.methods.qda import QDA

_MOST_QUANTILES = 150  # of a class


@dataclass(frozen=True)
class BoxM:
    m: float
    chi_square: float
    freedom: int
    p: float


@dataclass(frozen=True)
class Diagnosis:
    box: BoxM | None  # None where a covariance is singular
    quantiles: dict[Any, pd.DataFrame]  # by class: expected and observed D²
    sizes: pd.Series  # rows by class
    terms: int
    path: pd.DataFrame  # pooling, cv_error and cv_se; QDA first and LDA last
    p: float  # of equal errors for LDA and QDA

    @property
    def covariance_parameters(self) -> int:
        return self.terms * (self.terms + 1) // 2

    @property
    def verdict(self) -> str:
        quadratic, linear = self.path["cv_error"].iloc[[0, -1]]
        qda, lda, p = error_text(quadratic, False), error_text(linear, False), p_phrase(self.p)
        if self.p >= LEVEL:
            return (
                f"It is a draw: LDA gets {lda} of the held-out rows wrong and QDA {qda}, which "
                f"chance could explain ({p}), so the simpler LDA will do."
            )
        if quadratic < linear:
            return f"Choose QDA: it gets {qda} of the held-out rows wrong, and LDA {lda} ({p})."
        return f"Choose LDA: it gets {lda} of the held-out rows wrong, and QDA {qda} ({p})."


def box_m(X: Any, y: Any) -> BoxM | None:
    """Box's test of equal class covariances, by its chi-square approximation."""
    qda, lda = QDA().fit(X, y), LDA().fit(X, y)
    freedoms, terms, classes = qda.counts_ - 1, len(qda.terms_.columns), len(qda.counts_)
    if not 0 < terms <= freedoms.min() or any(shape.repaired for shape in qda.shapes_):
        return None
    m = max(float(freedoms @ (lda.log_determinants_ - qda.log_determinants_)), 0)
    correction = ((1 / freedoms).sum() - 1 / freedoms.sum()) * (2 * terms**2 + 3 * terms - 1)
    chi_square = m * (1 - correction / (6 * (terms + 1) * (classes - 1)))
    freedom = terms * (terms + 1) * (classes - 1) // 2
    return BoxM(m, chi_square, freedom, float(special.chdtrc(freedom, chi_square)))


def lda_or_qda(
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    fill: bool = False,
    progress: Progress = silent,
    most_fits: float = np.inf,
) -> Diagnosis:
    cases = Cases.of(QDA(), X, y, fill)
    split, poolings = cases.folds(folds, seed), TRIED["pooling"]
    whole = fill_missing(cases.X) if cases.fill else cases.X
    qda = QDA().fit(whole, y)
    if not (terms := len(qda.terms_.columns)):
        raise InputError("Every feature is constant, so LDA and QDA are the same. Choose others.")
    results = [
        held_out(QDA(pooling=pooling), cases, split, part, most_fits=most_fits)
        for pooling, part in steps(poolings, progress)
    ]
    error, spread = error_and_spread(np.array([one.losses for one in results]), split, cases)
    distances = qda.mahalanobis(qda.design(whole))
    return Diagnosis(
        box_m(whole, y),
        {
            label: _quantiles(distances[cases.truth == code, code], terms)
            for code, label in enumerate(qda.classes_)
        },
        pd.Series(qda.counts_.astype(int), qda.classes_),
        terms,
        pd.DataFrame({"pooling": poolings, "cv_error": error, "cv_se": spread}),
        paired_p(results[0], results[-1]),
    )


def _quantiles(squared: Any, terms: int) -> pd.DataFrame:
    """Sorted D² beside the chi-square's. A large class is thinned, least in its far tail."""
    count = len(squared)
    ranks = np.arange(count)
    if count > _MOST_QUANTILES:
        ranks = np.unique(count - np.geomspace(1, count, _MOST_QUANTILES).round().astype(int))
    expected = special.chdtri(terms, 1 - (ranks + 0.5) / count)
    return pd.DataFrame({"expected": expected, "observed": np.sort(squared)[ranks]})
