"""What a method says about one prediction and about its fit, as data for any front end.

LaTeX here holds symbols and numbers only; users' names stay in tables and plain sentences.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import softmax

from boundarylab.arrays import Floats, Ints
from boundarylab.digits import latex, latex_exp, latex_sum


@dataclass(frozen=True)
class Bars:
    """A small chart: signed lengths, each in the colour of a class (-1 for none)."""

    title: str
    values: pd.Series
    classes: Ints


@dataclass(frozen=True)
class Reach:
    """The ball that holds a point's neighbours: `radii` along each numeric feature."""

    rows: Ints  # positions in the training data
    radii: dict[str, float]
    power: float


@dataclass(frozen=True)
class Explanation:
    """The arithmetic of one prediction. Each column of `terms` adds up to one class's score."""

    formula: tuple[str, ...]  # LaTeX
    worked: tuple[str, ...]  # the same, with this point's numbers for the predicted class
    table: pd.DataFrame
    terms: pd.DataFrame  # (terms, classes); one column for a regression
    winner: int  # the predicted class's column
    chart: Bars
    remark: str = ""
    in_logs: bool = True
    reach: Reach | None = None

    @property
    def result(self) -> Floats:
        """The posteriors, or the predicted value, that the terms add up to."""
        totals: Floats = self.terms.to_numpy().sum(axis=0)
        return softmax(totals) if self.in_logs else totals


@dataclass(frozen=True)
class Section:
    """One part of a fitted model's description."""

    title: str
    table: pd.DataFrame | None = None
    text: str = ""
    formulas: dict[str, str] = field(default_factory=dict)  # plain caption -> LaTeX
    curves: pd.DataFrame | None = None  # a density for each class, indexed by the feature


def evidence(terms: pd.DataFrame, winner: int, most: int = 8) -> Bars:
    """How far each log term favours the predicted class over the runner-up."""
    totals = terms.to_numpy().sum(axis=0)
    second = next(int(code) for code in np.argsort(-totals, kind="stable") if code != winner)
    pulls = terms.iloc[:, winner] - terms.iloc[:, second]
    pulls = pulls[np.isfinite(pulls) & (pulls != 0)]
    pulls = pulls.iloc[np.sort(np.argsort(-pulls.abs().to_numpy())[:most])]
    title = f"Log odds of {terms.columns[winner]} against {terms.columns[second]}, term by term"
    return Bars(title, pulls, np.where(pulls > 0, winner, second))


def bayes_rule(log_joint: Floats, winner: int) -> str:
    """Bayes' rule with the numbers put in, from each class's ln(prior × density)."""
    order = log_joint if len(log_joint) <= 4 else -np.sort(-log_joint)  # a cut keeps the largest
    total = latex_sum((latex_exp(value, 3) for value in order), most=4)
    share = latex(softmax(log_joint)[winner], 3)
    return rf"P = \frac{{{latex_exp(log_joint[winner], 3)}}}{{{total}}} = {share}"


BAYES_RULE = r"P(c \mid x) = \frac{\pi_c\, f_c(x)}{\sum_l \pi_l\, f_l(x)}"
