"""One class against the rest: curves over every threshold, calibration, and the choice of one."""

import math
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context

import numpy as np
import pandas as pd
from scipy.integrate import trapezoid

from boundarylab.arrays import Floats
from boundarylab.errors import InputError
from boundarylab.evaluation.scores import ClassScores

_BINS = 10


@dataclass(frozen=True)
class Curves:
    """From the highest threshold down. The first point flags no row."""

    label: object  # the positive class
    recall: Floats
    false_alarms: Floats  # the share of the other rows that are flagged
    precision: Floats
    calibration: pd.DataFrame  # by bin: the mean posterior, the observed share, and the rows

    @property
    def auc(self) -> float:
        return float(trapezoid(self.recall, self.false_alarms))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:])


def curves(scores: ClassScores, positive: int) -> Curves:
    from sklearn.metrics import roc_curve

    label, is_positive = scores.classes[positive], scores.truth == positive
    if is_positive.all() or not is_positive.any():
        raise InputError(f"The curves need rows both of {label} and of another class among these.")
    posterior = scores.posterior[:, positive]
    alarms, recall, _ = roc_curve(is_positive, posterior, drop_intermediate=False)
    caught = recall[1:] * is_positive.sum()
    precision = caught / (caught + alarms[1:] * (~is_positive).sum())
    bins = np.searchsorted(np.linspace(0, 1, _BINS + 1)[1:-1], posterior)
    rows = np.bincount(bins)
    sums = {"posterior": np.bincount(bins, posterior), "observed": np.bincount(bins, is_positive)}
    calibration = pd.DataFrame(sums)[rows > 0].div(rows[rows > 0], axis=0)
    calibration["rows"] = rows[rows > 0]
    return Curves(label, recall, alarms, np.r_[precision[0], precision], calibration)


def operating_point(scores: ClassScores, positive: int) -> tuple[float, float, float]:
    """The false alarms, recall and precision of the decisions as they were made."""
    flagged = scores.winners[scores.truth != positive] == positive
    return float(flagged.mean()), scores.recall[positive], scores.precision[positive]


def threshold_costs(threshold: float, positive: int) -> list[float]:
    """The costs under which one of two classes is predicted when its posterior passes it."""
    if not 0 < threshold < 1:
        raise InputError("A threshold must be above 0 and below 1.")
    return [threshold, 1 - threshold] if positive else [1 - threshold, threshold]


def threshold_for_recall(scores: ClassScores, positive: int, recall: float) -> float:
    """A short number that catches at least this share of the class, with the fewest alarms."""
    label, posterior = scores.classes[positive], scores.posterior[:, positive]
    own = np.sort(posterior[scores.truth == positive])[::-1]
    if not 0 < recall <= 1 or not len(own):
        raise InputError(f"Ask for above 0% and up to 100%, of rows that include some {label}.")
    needed = own[max(math.ceil(recall * len(own) - 1e-9), 1) - 1] * (1 - 1e-9)
    if needed < 1e-300:
        raise InputError(
            f"No threshold catches more than {(own > 1e-300).mean():.1%} of {label}: this model "
            "gives the rest a posterior of 0. Try another method, or a larger K."
        )
    below = posterior[posterior < needed].max(initial=0)
    shortened = (Context(n, ROUND_FLOOR).create_decimal(needed) for n in range(2, 10))
    return next((float(short) for short in shortened if short > below * (1 + 1e-9)), float(needed))
