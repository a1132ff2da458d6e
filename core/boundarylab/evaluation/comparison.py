"""Several models on the same held-out rows: intervals, and whether a lead is more than chance."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from boundarylab.arrays import Floats
from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.evaluation.held_out import ClassValidation
from boundarylab.methods.encoding import sorted_levels

LEVEL = 0.05
_Z = float(special.ndtri(1 - LEVEL / 2))


@dataclass(frozen=True, eq=False)
class Comparison:
    results: Mapping[str, Any]  # validations by title, the baseline last
    regression: bool

    @property
    def baseline(self) -> str:
        return list(self.results)[-1]

    @cached_property
    def _order(self) -> list[str]:
        """By error; of equal errors, the better posteriors come first."""
        keys = {title: (r.error, getattr(r, "log_loss", 0)) for title, r in self.results.items()}
        return sorted(keys, key=keys.__getitem__)

    @property
    def best(self) -> str:
        return self._order[0]

    @cached_property
    def table(self) -> pd.DataFrame:
        """Best first. p tests each against the best."""
        rows = {}
        for title in self._order:
            result = self.results[title]
            low, high = interval(result)
            rows[title] = {"error": result.error, "low": low, "high": high}
            for name in ["r_squared"] if self.regression else ["balanced_accuracy", "log_loss"]:
                rows[title][name] = getattr(result, name)
            rows[title]["p"] = paired_p(result, self.results[self.best])
        return pd.DataFrame.from_dict(rows, orient="index")

    @property
    def verdict(self) -> str:
        p = self.table["p"].drop(self.best)
        if self.best == self.baseline or p[self.baseline] >= LEVEL:
            return "No method has a clearly lower error than a guess that ignores the features."
        error = error_text(self.results[self.best].error, self.regression)
        lead = f"{self.best} has the lowest held-out {error_name(self.regression)}, {error}"
        if level := list(p.index[p >= LEVEL]):
            many = "any other method" if len(level) == len(p) - 1 else f"{len(level)} of the others"
            rivals = " and ".join(level) if len(level) < 3 else many
            return f"{lead}, but chance could explain its lead over {rivals}."
        return f"{lead}, and its lead is more than chance."


def compare(results: Mapping[str, Any], y: Any) -> Comparison:
    """Validations of the same rows and folds, by title, beside the baseline for the target `y`."""
    if not results:
        raise InputError("There is no model to compare.")
    first = next(iter(results.values()))
    if any(not np.array_equal(one.folds.of_row, first.folds.of_row) for one in results.values()):
        raise InputError("Models can be compared only on the same folds. Use one seed for all.")
    known, first = first.folds.training, replace(first, notes=[], tuned=[])
    if not isinstance(first, ClassValidation):
        mean = np.full(len(first.truth), np.asarray(y, dtype=float)[known].mean())
        return Comparison({**results, "Always the mean": replace(first, predicted=mean)}, True)
    shares = np.bincount(sorted_levels(pd.Series(y))[0][known], minlength=len(first.classes))
    guess: dict[str, Any] = {
        "winners": np.full(len(first.truth), shares.argmax()),
        "posterior": np.broadcast_to(shares / len(known), first.posterior.shape),
    }
    title = f"Always {first.classes[shares.argmax()]}"
    return Comparison({**results, title: replace(first, **guess)}, False)


def interval(result: Any) -> tuple[float, float]:
    """95%: Wilson's for an error rate; for an RMSE, the root of the normal one for the MSE."""
    count, mean = len(result.losses), result.losses.mean()
    if isinstance(result, ClassValidation):
        centre = (mean + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
        reach = _Z * np.sqrt(count * mean * (1 - mean) + _Z**2 / 4) / (count + _Z**2)
        return max(centre - reach, 0), min(centre + reach, 1)
    reach = _Z * result.losses.std(ddof=min(count - 1, 1)) / np.sqrt(count)
    return np.sqrt(max(mean - reach, 0)), np.sqrt(mean + reach)


def paired_p(one: Any, other: Any) -> float:
    """The two-sided p of equal errors.

    Folds share training rows, so the t-test over them has Nadeau and Bengio's correction. A single
    split, or folds that all differ alike, are tested by row: McNemar's exact test, or a t-test.
    """
    folds, gaps = one.folds, one.losses.astype(float) - other.losses
    by_fold = np.bincount(folds.of_row[folds.tested], gaps) / folds.sizes
    if np.ptp(by_fold) > 1e-12 * np.abs(by_fold).max():
        return _t_test(by_fold, 1 / folds.count + 1 / (folds.count - 1))
    if not isinstance(one, ClassValidation):
        return _t_test(gaps, 1 / len(gaps)) if np.ptp(gaps) else 1.0
    wins, losses = int((gaps < 0).sum()), int((gaps > 0).sum())
    return 1.0 if wins == losses else float(2 * special.bdtr(min(wins, losses), wins + losses, 0.5))


def error_name(regression: bool) -> str:
    return "RMSE" if regression else "error"


def error_text(error: float, regression: bool) -> str:
    return plain(error) if regression else f"{error:.2%}" if 0 < error < 0.1 else f"{error:.1%}"


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def p_phrase(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{p_text(p)}"


def _t_test(gaps: Floats, variance_factor: float) -> float:
    t = gaps.mean() / np.sqrt(variance_factor * gaps.var(ddof=1))
    return float(2 * special.stdtr(len(gaps) - 1, -abs(t)))
