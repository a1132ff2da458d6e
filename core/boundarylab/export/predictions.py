"""New rows with their predictions, and a CSV of them in which no text is a formula."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.data import Reading, fill_missing
from boundarylab.data.names import unique_names
from boundarylab.data.numerals import is_number
from boundarylab.evaluation.fitting import BLOCK
from boundarylab.evaluation.progress import Progress, silent, steps
from boundarylab.export.new_rows import NewRows
from boundarylab.methods.base import Classifier
from boundarylab.wording import quoted

# A spreadsheet set to another separator starts new cells at these marks, even within quotes.
_FORMULA = r"^[\s\x00]*[=+\-@＝＋－＠]|^[\t\r]|[;,\t\r\n][ \"]*="


@dataclass(frozen=True, eq=False)
class Predictions:
    rows: NewRows
    answers: pd.DataFrame  # the prediction, each class's posterior, and a note

    @property
    def predicted(self) -> pd.Series:
        return self.answers.iloc[:, 0]

    @property
    def frame(self) -> pd.DataFrame:
        """Every row as it was given, followed by its answers."""
        return pd.concat([self.rows.cells, self.answers], axis=1)

    def csv(self) -> bytes:
        return safe_csv(self.frame, self.rows.reading)


def predict_rows(
    model: Any,
    rows: NewRows,
    costs: Any = None,
    fill_from: pd.DataFrame | None = None,
    progress: Progress = silent,
) -> Predictions:
    """A row that cannot be scored stays, with the reason. Gaps are filled from `fill_from`."""
    X, gaps = rows.X, rows.X.isna() & ~rows.unreadable
    may_lack = fill_from is not None or model.takes_gaps
    usable = ~(rows.unreadable | (gaps & (not may_lack))).any(axis=1) & X.notna().any(axis=1)
    if fill_from is not None:
        X = fill_missing(X, fill_from)
    classes = list(model.classes_) if isinstance(model, Classifier) else []
    predicted = np.full(len(X), np.nan, dtype=object if classes else float)
    posterior, scored = np.full((len(X), len(classes)), np.nan), np.flatnonzero(usable)
    weights = None if costs is None else np.asarray(costs, dtype=float)
    for start, _ in steps(range(0, len(scored), BLOCK), progress):
        at = scored[start : start + BLOCK]
        if classes:
            posterior[at], winners = model.judge(model.design(X.take(at)), weights)
            predicted[at] = model.classes_[winners]
        else:
            predicted[at] = model.predict(X.take(at))
    columns = [predicted, *posterior.T, _notes(model, rows, usable, fill_from is not None)]
    wanted = ["prediction", *(f"P({label})" for label in classes), "note"]
    names = unique_names([*map(str, rows.cells.columns), *wanted])[0][-len(wanted) :]
    return Predictions(rows, pd.DataFrame(dict(zip(names, columns, strict=True)), X.index))


def safe_csv(frame: pd.DataFrame, like: Reading) -> bytes:
    """With the separator and decimal mark of the file that was read, and a mark for UTF-8."""
    safe = frame.apply(lambda column: column if column.dtype.kind in "iuf" else _defused(column))
    header = list(_defused(pd.Series(frame.columns)))
    decimal = like.decimal or "."
    separator = like.separator if like.separator in (";", "\t") else ";" if decimal == "," else ","
    text: str = safe.to_csv(
        header=header, index=False, sep=separator, decimal=decimal, lineterminator="\r\n"
    )
    return text.encode("utf-8-sig")


def _defused(cells: pd.Series) -> pd.Series:
    """An apostrophe before whatever a spreadsheet would run. Numbers such as -1 stay."""
    cells = cells.astype("str")
    signed = cells.str.fullmatch(r"[+-]\d*[.,]?\d+", na=False)  # most of them, and quickly

    def defuse(text: str) -> str:
        if is_number(text):
            return text
        return re.sub(_FORMULA, lambda m: f"{m[0][:-1]}'=" if m.start() else f"'{m[0]}", text)

    risky = cells.str.contains(_FORMULA, na=False) & ~signed
    return cells.mask(risky, cells[risky].map(defuse)) if risky.any() else cells


def _notes(model: Any, rows: NewRows, usable: pd.Series, filled: bool) -> Any:
    notes = np.where(usable, "", "Not scored: ").astype(object)

    def add(where: Any, words: str) -> None:
        notes[np.asarray(where)] += f"{words}; "

    for feature in model.encoding_.features:
        column, name = rows.X[feature.name], quoted(feature.name)
        gaps = column.isna() & ~rows.unreadable[feature.name]
        add(rows.unreadable[feature.name], f"{name} is not a number")
        add(gaps & ~usable, f"{name} is missing")
        add(gaps & usable, f"{name} is missing, and was {'filled' if filled else 'left out'}")
        if feature.levels:
            unseen = column.notna() & (feature.codes(column) < 0) & usable
            add(unseen, f"this value of {name} was not in the training rows")
    return pd.array(notes, dtype="str").map(lambda note: note.removesuffix("; "))
