"""From a table and a choice of columns to the rows that a model is fitted on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from boundarylab.data.kinds import is_numeric
from boundarylab.data.limits import MAX_CLASSES, MAX_LEVELS
from boundarylab.data.suggest import is_measurement
from boundarylab.data.table import Table
from boundarylab.errors import InputError
from boundarylab.wording import named, quoted

_DOUBTFUL_FEATURES = {
    "identifier": "looks like an identifier. It says nothing about new rows, and if the file is "
    "sorted by class it makes a model look far better than it is.",
    "text": "looks like free text. Each different text counts as a category of its own.",
    "date": "holds dates. A model learns nothing from them that holds for other dates.",
    "constant": "is constant, so it cannot tell rows apart.",
}


@dataclass(frozen=True, eq=False)
class Problem:
    X: pd.DataFrame  # indexed by the file's row numbers; nothing is missing
    y: pd.Series  # an ordered category of str, or float for regression
    gappy: pd.DataFrame  # X before filling, so that validation can fill inside each fold
    regression: bool
    left_out: int
    filled: int
    notes: list[str]


def make_problem(
    table: Table,
    target: str,
    features: Sequence[str],
    *,
    regression: bool = False,
    fill: bool = False,
) -> Problem:
    """Leaves out rows that lack the target, and those that lack a feature unless told to fill."""
    features = list(dict.fromkeys(features))
    _check_columns(table, target, features, regression)
    used = table.frame[[*features, target]].set_axis(pd.Index(table.row_numbers, name="row"))
    rows = used.dropna(subset=[target] if fill else None)
    if rows.empty:
        gappiest = used.isna().sum().idxmax()
        raise InputError(
            f"No rows are left: each lacks a value in a column in use, most often in "
            f"{quoted(gappiest)}. Choose other columns, or fill the missing values."
        )
    gappy = rows[features]
    filled = int(gappy.isna().any(axis="columns").sum()) if fill else 0
    notes = [
        f"{quoted(name)} {_DOUBTFUL_FEATURES[table.kinds[name]]}"
        for name in features
        if table.kinds[name] in _DOUBTFUL_FEATURES
    ]
    if regression:
        y = rows[target].astype(float)
    else:
        y = _classes(rows[target], table.spellings.get(target, {}))
        notes += _class_notes(y, used[target], table.spellings.get(target, {}))
    X = fill_missing(gappy) if filled else gappy
    return Problem(X, y, gappy, regression, len(used) - len(rows), filled, notes)


def fill_missing(X: pd.DataFrame, learn_from: pd.DataFrame | None = None) -> pd.DataFrame:
    """X with each gap filled by its column's median or, for labels, its mode in `learn_from`."""
    learn_from = X if learn_from is None else learn_from
    fillers = {}
    for name in X.columns[X.isna().any()]:
        known = learn_from[name].dropna()
        if known.empty:
            raise InputError(f"{quoted(name)} has no values to fill its gaps from. Leave it out.")
        fillers[name] = known.median() if is_numeric(known) else known.mode().iloc[0]
    return X.fillna(fillers)


def _check_columns(table: Table, target: str, features: list[str], regression: bool) -> None:
    frame = table.frame
    if unknown := [name for name in [target, *features] if name not in frame.columns]:
        raise InputError(
            f"The table has no column {named(unknown)}. It has {named(frame.columns)}."
        )
    if not features:
        raise InputError(
            f"There are no features. Choose a column to predict {quoted(target)} from."
        )
    if target in features:
        raise InputError(f"{quoted(target)} is the target, so it cannot be a feature as well.")
    if regression and not is_numeric(frame[target]):
        raise InputError(
            f"{quoted(target)} holds text, and regression predicts a number. Choose a numeric "
            "target, or classify this one."
        )
    if not regression and is_measurement(table, target):
        raise InputError(
            f"{quoted(target)} is a measurement with {frame[target].nunique():,} different "
            "values, not a set of classes. Choose another target or use regression. If the "
            "numbers do name classes, set the column's type to text."
        )
    for name in features:
        if not is_numeric(frame[name]) and (levels := frame[name].nunique()) > MAX_LEVELS:
            raise InputError(
                f"{quoted(name)} has {levels:,} different labels, and the limit for a feature is "
                f"{MAX_LEVELS:,}. Leave it out, or set its type to number."
            )


def _classes(values: pd.Series, spellings: dict[float, str]) -> pd.Series:
    codes, distinct = pd.factorize(values)
    if len(distinct) > MAX_CLASSES:
        raise InputError(
            f"{quoted(values.name)} has {len(distinct):,} classes, and the limit is "
            f"{MAX_CLASSES}. Choose another target, or merge its rare classes."
        )
    labels = [class_label(value, spellings) for value in distinct]
    if len(labels) == 1:
        raise InputError(
            f"{quoted(values.name)} has only one class, {quoted(labels[0])}, in the rows in use. "
            "Choose a target with two or more."
        )
    order = [label for _, label in sorted(zip(map(_rank, distinct), labels, strict=True))]
    places = np.array([order.index(label) for label in labels], dtype=np.int8)
    classes = pd.Categorical.from_codes(places[codes], order, ordered=True, validate=False)
    return pd.Series(classes, index=values.index, name=values.name, copy=False)


def class_label(value: str | float, spellings: dict[float, str]) -> str:
    """The class that a target's value stands for."""
    if isinstance(value, str):
        return value
    return spellings.get(value) or str(value).removesuffix(".0")


def _rank(value: str | float) -> float:
    """Labels that look like numbers come first, in numeric order."""
    is_word = isinstance(value, str) and not re.fullmatch(r"[+-]?\d+(\.\d+)?", value)
    return np.inf if is_word else float(value)


def _class_notes(y: pd.Series, everyone: pd.Series, spellings: dict[float, str]) -> list[str]:
    sizes = y.value_counts(sort=False)
    lone = sizes.index[sizes == 1]
    notes = [
        f"Class {quoted(label)} has only one row (row {(y == label).idxmax()}), too few to "
        "learn its spread or to test on."
        for label in lone
    ]
    if len(lone) > 2:
        notes = [f"The classes {named(lone)} have one row each, too few to learn their spread."]
    if len(y) < len(everyone):
        labels = {class_label(value, spellings) for value in everyone.dropna().unique()}
        if lost := sorted(labels - set(sizes.index)):
            notes.append(f"No row of class {named(lost)} is left: each has a missing value.")
    return notes
