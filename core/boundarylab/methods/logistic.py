"""Logistic regression: the log odds are linear in the features."""

from dataclasses import replace
from itertools import combinations, islice

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from boundarylab.arrays import Floats, Ints
from boundarylab.digits import latex, latex_sum, plain
from boundarylab.errors import InputError
from boundarylab.methods.account import Explanation, Section, evidence
from boundarylab.methods.base import Classifier
from boundarylab.methods.equations import MOST_PAIRS, boundary_section
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.likelihood import Rows, with_ones
from boundarylab.methods.moments import Moments, dummy_columns, informative_terms
from boundarylab.methods.newton import climb, sample_of
from boundarylab.methods.parameters import Number
from boundarylab.methods.splitting import split_posterior

PENALTY = Number(
    name="penalty",
    label="Penalty λ",
    help="A ridge that pulls the standardized coefficients toward 0. At 0 the fit is R's glm.",
    stops=(0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000),
    least=0,
)
SEPARATION_PENALTY = 0.01
MAX_COEFFICIENTS = 2500
_FEW_ROWS = 100
INTERCEPT = "(Intercept)"


class LogisticRegression(Classifier):
    """Logistic regression by maximum likelihood; multinomial against the first class.

    After `fit`: `coefficients_` and `standard_errors_` (classes − 1, 1 + terms) in the data's
    units, `log_likelihood_`, `deviance_`, `null_deviance_`, `aic_`, `bic_` and `separated_`.
    A penalised fit has no standard errors.
    """

    title = "Logistic regression"
    about = (
        "Logistic regression assumes that the log odds are a straight-line function of the "
        "features, and nothing about how the features are distributed. Its boundaries are "
        "straight like LDA's, but rows far on their own side hardly move them. It fails when the "
        "true boundary curves. When the classes can be separated, the coefficients grow without "
        "limit unless a penalty holds them."
    )
    parameters = (PENALTY,)
    averages_unseen = True

    def __init__(self, penalty: float = 0) -> None:
        self.penalty = penalty

    def _fit(self, design: Floats, codes: Ints) -> None:
        if (size := (len(self.classes_) - 1) * (design.shape[1] + 1)) > MAX_COEFFICIENTS:
            raise InputError(
                f"Logistic regression would need {size:,} coefficients here; the limit is "
                f"{MAX_COEFFICIENTS:,}. Choose fewer features."
            )
        sample = sample_of(codes, len(self.classes_), design.shape[1] + 1)
        moments, rows = self._fit_terms(design, codes, sample)
        guess = self._guess(moments)
        self.penalty_ = self.penalty
        path, exists = climb(rows, self._ridge(rows), guess)
        self.separated_ = not exists
        if self.separated_:
            self.penalty_ = max(self.penalty, SEPARATION_PENALTY)
            how = "perfectly separated" if path[-1].separates else "partly separated"
            self.notes_.append(
                f"The classes are {how}, so unpenalised coefficients have no finite value. "
                f"This fit uses a small penalty of {plain(self.penalty_)} and has no p-values."
            )
            path, _ = climb(rows, self._ridge(rows), guess)
        best = path[-1]
        self._standard = np.vstack([np.zeros(guess.shape[1]), best.coefficients])

        to_units = np.diag(np.r_[1, 1 / self.terms_.spread])
        to_units[0, 1:] = -self.terms_.centre / self.terms_.spread
        self.path_ = np.array([step.coefficients @ to_units.T for step in path])
        self.coefficients_ = self.path_[-1]
        self.standard_errors_ = None if self.penalty_ else _errors(best.information, to_units)
        self.log_likelihood_ = best.log_likelihood
        self.deviance_ = -2 * best.log_likelihood
        self.null_deviance_ = float(-2 * self.counts_ @ np.log(self.counts_ / len(codes)))
        self.aic_ = self.deviance_ + 2 * best.coefficients.size
        self.bic_ = self.deviance_ + np.log(len(codes)) * best.coefficients.size

    def _fit_terms(self, design: Floats, codes: Ints, sample: Ints | None) -> tuple[Moments, Rows]:
        """Chooses and scales the terms by a sample of the rows, or by them all."""
        notes: list[str] = []
        if sample is None:
            moments = Moments.of(design, codes)
        else:
            moments = Moments.of(design.T.take(sample, axis=1).T, codes[sample])
        terms = informative_terms(moments, self.encoding_, dummy_columns(self.encoding_), notes)
        # One huge value would drag a mean so far that the other rows all looked alike.
        glance = np.sort(design[:: len(design) // 100 + 1, terms.columns], axis=0)
        self.terms_ = replace(terms, centre=glance[len(glance) // 2])
        rows = Rows(design, codes, len(self.classes_), self.terms_)
        # A sample can vouch for a column but not condemn one, and it can miss an outlier.
        if sample is not None and (notes or rows.widest() > 4):
            return self._fit_terms(design, codes, None)
        self.notes_ += notes
        return moments, rows

    def _guess(self, moments: Moments) -> Floats:
        """Where the climb starts: at the class shares, or at LDA's answer if that saves time."""
        guess = np.zeros((len(self.classes_), 1 + len(self.terms_.columns)))
        guess[:, 0] = np.log(self.counts_)
        if self.counts_.sum() > _FEW_ROWS:
            pooled = self.terms_.scale(moments.within, moments) / moments.counts[:, 0].sum()
            centres = self.terms_.standardize(moments.means)
            slopes = np.linalg.solve(pooled + 1e-3 * np.eye(len(pooled)), centres.T).T
            distances = (slopes * centres).sum(axis=1)
            damping = 1 / max(distances.max() / 25, 1)  # for classes far apart it overshoots
            guess += damping * np.column_stack([-distances / 2, slopes])
        return guess[1:] - guess[0]

    def _ridge(self, rows: Rows) -> Floats:
        """Slopes are penalised about their mean over the classes, so no class is favoured."""
        others = len(self.classes_) - 1
        if not self.penalty_:
            return np.zeros((others * (1 + len(self.terms_.columns)),) * 2)
        classes = np.eye(others) - (1 / (others + 1) if others > 1 else 0)
        slopes = np.diag(rows.variances())  # their scale may be a sample's
        return self.penalty_ * np.kron(classes, slopes)

    def _log_scores(self, design: Floats) -> Floats:
        return (self._standard @ with_ones(self.terms_, design)).T

    def _lattice_posterior(self, lattice: Lattice) -> Floats:
        up = lattice.mapped(self.terms_.standardize).up
        return split_posterior(self._log_scores(lattice.across), up @ self._standard[:, 1:].T)

    def coefficient_table(self, code: int = 1) -> pd.DataFrame:
        """The log odds of `classes_[code]` against the first class, with 95% Wald intervals."""
        beta = self.coefficients_[code - 1]
        with np.errstate(over="ignore"):
            table = {"coefficient β": beta, "odds ratio": np.exp(beta)}
            if self.standard_errors_ is not None:
                error = self.standard_errors_[code - 1]
                table |= {
                    "95% from": np.exp(beta - ndtri(0.975) * error),
                    "95% to": np.exp(beta + ndtri(0.975) * error),
                    "standard error": error,
                    "z": beta / error,
                    "p": 2 * ndtr(-np.abs(beta / error)),
                }
        return pd.DataFrame(table, index=[INTERCEPT, *self.terms_.names])

    def _explain(self, point: Floats) -> Explanation:
        standard = with_ones(self.terms_, point)[:, 0]
        values = np.r_[1, self.terms_.centre + standard[1:] * self.terms_.spread]
        betas = np.vstack([np.zeros(len(values)), self.coefficients_])
        names = [INTERCEPT, *self.terms_.names]
        # The terms are measured from a middling row, so that no large offset blurs them.
        terms = pd.DataFrame(
            (self._standard * standard).T, ["a middling row", *names[1:]], self.classes_
        )
        posterior, winner = self._judge_one(point)
        logits = self._log_scores(point)[0]
        table = pd.DataFrame(
            np.vstack([(betas * values).T + 0.0, logits, posterior]),
            index=["β₀", *(f"β × {name}" for name in names[1:]), "log odds η", "posterior"],
            columns=self.classes_,
        )
        shown = max(winner, 1)
        products = (
            rf"{latex(beta)} \cdot " + (f"({latex(value)})" if value < 0 else latex(value))
            for beta, value in zip(betas[shown, 1:], values[1:], strict=True)
        )
        total = latex_sum([latex(betas[shown, 0]), *products], most=5)
        powers = ["1", *(f"e^{{{latex(logit)}}}" for logit in logits[1:])]
        share = latex(posterior[winner], 3)
        return Explanation(
            formula=(
                r"\eta_c = \beta_{c0} + \textstyle\sum_j \beta_{cj}\, x_j",
                r"P(c \mid x) = \frac{e^{\eta_c}}{\sum_l e^{\eta_l}}",
            ),
            worked=(
                *([] if winner else [r"\eta = 0 \text{, as the reference class}"]),
                ("" if winner else r"\text{For the next class, }")
                + rf"\eta = {total} = {latex(logits[shown])}",
                rf"P = \frac{{{powers[winner]}}}{{{latex_sum(powers, most=4)}}} = {share}",
            ),
            table=table,
            terms=terms,
            winner=winner,
            chart=evidence(terms, winner),
            remark=f"η is the log odds of {self.classes_[shown]} against {self.classes_[0]}, "
            "whose own η is 0.",
        )

    def summary(self) -> list[Section]:
        tables = [
            Section(f"Log odds of {label} against {self.classes_[0]}", self.coefficient_table(code))
            for code, label in enumerate(self.classes_[1:], start=1)
        ]
        fit = {
            "log-likelihood": self.log_likelihood_,
            "deviance": self.deviance_,
            "null deviance": self.null_deviance_,
            **({"penalty λ": self.penalty_} if self.penalty_ else {"AIC": self.aic_}),
        }
        betas = np.vstack([np.zeros(self.coefficients_.shape[1]), self.coefficients_])
        pairs = islice(combinations(range(len(betas)), 2), MOST_PAIRS)
        gaps = {(a, b): (betas[b, 0] - betas[a, 0], betas[b, 1:] - betas[a, 1:]) for a, b in pairs}
        return [
            *tables,
            Section("Fit on the training rows", pd.DataFrame({"value": fit})),
            boundary_section(gaps, self.classes_, self.terms_.names),
        ]


def _errors(information: Floats, to_units: Floats) -> Floats:
    """Standard errors in the data's units, from the information on standardized terms."""
    width = len(to_units)
    covariance = np.linalg.inv(information)
    size = np.abs(to_units).max(axis=1)  # taken out first, so that its square cannot overflow
    turn = to_units / size[:, None]
    blocks = (
        covariance[at : at + width, at : at + width] for at in range(0, len(covariance), width)
    )
    return np.array([size * np.sqrt((turn @ block * turn).sum(axis=1)) for block in blocks])
