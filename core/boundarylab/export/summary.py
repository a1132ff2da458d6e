"""Results in words and small tables. The pages, the report and the script all show these."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.digits import plain
from boundarylab.evaluation.comparison import Comparison, error_name, error_text, p_text
from boundarylab.evaluation.scores import ClassScores
from boundarylab.evaluation.thresholds import Curves
from boundarylab.wording import counted, listed


def percent(share: float) -> str:
    return "undefined" if np.isnan(share) else f"{share:.1%}"


def comparison_table(comparison: Comparison) -> pd.DataFrame:
    regression, rows = comparison.regression, {}
    for title, row in comparison.table.iterrows():
        result = comparison.results[title]
        error, low, high = (error_text(row[name], regression) for name in ("error", "low", "high"))
        cells = {error_name(regression): error, "95% interval": f"{low} to {high}"}
        if regression:
            cells["R²"] = plain(row["r_squared"], 3)
        else:
            cells["right"] = f"{result.right:,} of {len(result.truth):,}"
            cells["balanced accuracy"] = percent(row["balanced_accuracy"])
            cells["log loss"] = f"{row['log_loss']:.3f}"
        cells["p against the best"] = "best" if title == comparison.best else p_text(row["p"])
        rows[title] = cells
    return pd.DataFrame.from_dict(rows, orient="index")


def headline(scores: Any, rows: str) -> str:
    """`rows` says which were scored: "held-out" or "training"."""
    if not isinstance(scores, ClassScores):
        fit = f"RMSE {plain(scores.rmse)} and R² {plain(scores.r_squared, 3)}"
        return f"{fit} on {len(scores.truth):,} {rows} rows."
    return (
        f"{scores.right:,} of {len(scores.truth):,} {rows} rows right ({scores.accuracy:.1%}); "
        f"balanced accuracy {scores.balanced_accuracy:.1%}; log loss {scores.log_loss:.3f}."
    )


def class_table(scores: ClassScores, confusion: bool = False) -> pd.DataFrame:
    """Recall and precision by true class, after the confusion matrix if that is asked for."""
    counts = zip(scores.classes, scores.confusion.T, strict=True) if confusion else ()
    table = {f"predicted {label}": column for label, column in counts}
    shares = {"recall": scores.recall, "precision": scores.precision}
    shown = {name: [percent(share) for share in values] for name, values in shares.items()}
    return pd.DataFrame(table | shown, pd.Index(scores.classes))


def tuning_notes(result: Any) -> Iterator[str]:
    for name in result.tuned[0] if result.tuned else ():
        values = [fold[name] for fold in result.tuned]
        span = " to ".join(dict.fromkeys(map(plain, (min(values), max(values)))))
        yield f"Scored with {symbol(name)} chosen again from the training rows alone ({span})."


def symbol(parameter: str) -> str:
    return parameter.upper() if len(parameter) == 1 else parameter


def validation_notes(comparison: Comparison) -> Iterator[str]:
    """What was tuned, and what was repaired in some fold. A note common to all stands once."""
    results = dict(list(comparison.results.items())[:-1])
    owners: dict[str, list[str]] = {}
    for title, result in results.items():
        yield from (f"{title}: {note}" for note in tuning_notes(result))
        for note in result.notes:
            owners.setdefault(note, []).append(title)
    for note, titles in owners.items():
        yield note if len(titles) == len(results) else _owned(note, listed(titles))


def _owned(note: str, owners: str) -> str:
    """A fold's note opens with where it arose, which reads on from its owners' names."""
    return f"{owners}, in {note[3:]}" if note.startswith("In ") else f"{owners}: {note}"


def conventions(comparison: Comparison) -> str:
    folds = comparison.results[comparison.baseline].folds
    by_row = "a paired t-test" if comparison.regression else "McNemar's exact test"
    test = "a paired t-test corrected for overlapping folds" if folds.count > 1 else by_row
    rule = "" if comparison.regression else " Each predicts its likeliest class, with no threshold."
    return (
        f"All methods meet the same rows, by {folds.description}.{rule} p is from {test}; "
        "below 0.05, the gap to the best is more than chance."
    )


def curve_remark(key: str, curves: Curves) -> str:
    return {
        "roc": f"ROC area {curves.auc:.3f}",
        "precision": f"Average precision {curves.average_precision:.3f}",
        "calibration": "Calibrated if on the dotted line",
    }[key]


def checked_classes(said: pd.Series, truth: pd.Series, known: pd.Series, positive: int) -> str:
    """How predictions fare on new rows that carry their own class."""
    classes = known.cat.categories
    both = said.notna() & truth.reindex(said.index).isin(classes)
    if not both.any():
        return ""
    said, truth = said[both], truth.reindex(said.index)[both]
    right, wanted = said == truth, truth == classes[positive]
    named = len(classes) == 2 and wanted.any()
    caught = f", with {right[wanted].sum():,} of {wanted.sum():,} {classes[positive]} caught"
    return (
        f"Of the {counted(len(said), 'scored row')} with a known {known.name}, {right.sum():,} "
        f"({right.mean():.1%}) are predicted right{caught if named else ''}."
    )


def checked_values(said: pd.Series, truth: pd.Series) -> str:
    """The same for a measurement."""
    errors = (said - truth).dropna()
    if errors.empty:
        return ""
    rmse = plain(float((errors**2).mean() ** 0.5))
    return f"On the {counted(len(errors), 'scored row')} with a known {truth.name}, RMSE is {rmse}."
