"""Which rows are held out: the settings, and their controls."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.evaluation.folds import (
    ByColumn,
    Folds,
    HoldOut,
    KFold,
    LeaveOneOut,
    Scheme,
    is_ordered,
    split_values,
    strata,
)
from boundarylab.methods.parameters import Number
from ui import controls, dataset, memory, settings

MOST_FITS = 2000
_KINDS = {
    "folds": "K-fold cross-validation",
    "loo": "Leave-one-out",
    "holdout": "Random hold-out",
    "column": "Split by a column",
}
_LARGE = 20_000  # rows; beyond them one hold-out is precise enough, and far quicker
_MOST_LISTED = 300
_HELP = "Every error here comes from rows that the model was not fitted on."


def _whole(name: str, label: str, least: int, most: int, help: str) -> Number:
    return Number(name=name, label=label, help=help, stops=(), least=least, most=most, whole=True)


_FOLDS = _whole("folds", "Folds", 2, 50, "Each fold is predicted from the others.")
_SHARE = _whole("share", "Held out, %", 1, 90, "The share of each class that is tested on.")
_SEED = _whole("seed", "Seed", 0, 999_999, "The same seed always holds out the same rows.")


@dataclass(frozen=True, eq=False)
class Portion:
    """The rows that a curve or a ranking is worked out on."""

    X: pd.DataFrame  # with its gaps
    y: pd.Series
    folds: Folds
    remark: str


def scheme(problem: Problem) -> Scheme:
    match _kind(problem):
        case "loo":
            return LeaveOneOut()
        case "holdout":
            return _hold_out(problem)
        case "column":
            column = _column(problem)
            return ByColumn(column, _cut(column, problem))
    return KFold(_value(_FOLDS, problem), _value(_SEED, problem))


def folds(problem: Problem) -> Folds:
    return _folds("folds", scheme(problem), problem)


def cross_validates(problem: Problem) -> bool:
    return _kind(problem) in ("folds", "loo")


def single_split(problem: Problem) -> Folds:
    """Cross-validation has no one set of training rows, so the hold-out stands in for it."""
    if cross_validates(problem):
        return _folds("hold-out", _hold_out(problem), problem)
    return folds(problem)


def portion(problem: Problem, split: Folds, most: int, name: str) -> Portion:
    """All of the problem's rows, or a seeded sample of about `most`."""

    def taken() -> Portion:
        rows, among = split.sample(strata(problem), most)
        if len(problem.y) <= max(len(rows), most):
            return Portion(problem.gappy, problem.y, split, "")
        remark = (
            f" To stay quick, it uses a sample of {len(rows):,} of the {len(problem.y):,} rows."
        )
        return Portion(problem.gappy.take(rows), problem.y.take(rows), among, remark)

    return memory.remember(f"portion {name}", (problem, split, most), taken)


def choose(problem: Problem) -> None:
    """The controls, for a horizontal row."""
    kind = _kind(problem)
    controls.select("Held-out rows", "evaluate.split", _KINDS, kind, help=_HELP, width=205)
    for declared in {"folds": (_FOLDS, _SEED), "holdout": (_SHARE, _SEED)}.get(kind, ()):
        bound = controls.bound(f"evaluate.{declared.name}", _value(declared, problem))
        ends = int(declared.least), int(declared.most)
        st.number_input(declared.label, *ends, help=declared.help, width=115, **bound)
    if kind == "column":
        column = _column(problem)
        controls.pick("Column", "evaluate.column", _columns(problem), column, _recut, width=135)
        options, ordered, _ = _cuts(column, problem)
        label, cut = "Test from" if ordered else "Test on", _cut(column, problem)
        if options and settings.spell(cut) in options:
            controls.pick(label, "value.split", options, settings.spell(cut), None, width=135)
        else:
            controls.number(label, "value.split", float(cut), width=135)


def _folds(name: str, chosen: Scheme, problem: Problem) -> Folds:
    return memory.remember(
        name, (problem, repr(chosen)), lambda: chosen.folds(problem, dataset.loaded().table)
    )


def _hold_out(problem: Problem) -> HoldOut:
    return HoldOut(_value(_SHARE, problem) / 100, _value(_SEED, problem))


def _kind(problem: Problem) -> str:
    return settings.option("evaluate.split", _KINDS, "holdout" if _is_large(problem) else "folds")


def _is_large(problem: Problem) -> bool:
    return len(problem.y) > _LARGE


def _value(declared: Number, problem: Problem) -> int:
    default = {"folds": 10, "seed": 0, "share": 10 if _is_large(problem) else 25}[declared.name]
    return int(controls.slid_to(f"evaluate.{declared.name}", declared, default))


def _columns(problem: Problem) -> list[str]:
    return [name for name in dataset.loaded().table.frame if name != problem.y.name]


def _column(problem: Problem) -> str:
    def promise(name: str) -> tuple[bool, ...]:
        kind = dataset.loaded().table.kinds[name]
        in_time = kind == "date" or bool(re.search("(?i)year|split|fold", name))
        return kind != "constant", in_time, name not in problem.X, kind == "category"

    return settings.option(
        "evaluate.column", _columns(problem), max(_columns(problem), key=promise)
    )


def _recut(column: str) -> None:
    settings.put("evaluate.column", column)
    settings.put("value.split", None)


def _cuts(column: str, problem: Problem) -> tuple[list[str], bool, Any]:
    """The values to choose from (none where a number is typed), their order, and the usual one."""

    def found() -> tuple[list[str], bool, Any]:
        values = split_values(column, problem, dataset.loaded().table).dropna()
        counts = values.value_counts().sort_index()
        if len(counts) < 2:  # no split is possible, as `Folds` will say
            only = counts.index.tolist() or [0 if values.dtype.kind in "iuf" else "?"]
            return [settings.spell(only[0])], False, only[0]
        if not is_ordered(values):
            return list(counts.index[:_MOST_LISTED]), False, counts.iloc[:_MOST_LISTED].idxmin()
        later = counts.index[1:]
        before = counts.to_numpy().cumsum()[:-1] / len(values)
        usual = later.tolist()[np.abs(before - 0.8).argmin()]
        if values.dtype.kind in "iuf" and len(later) > _MOST_LISTED:
            return [], True, usual
        thinned = sorted({*later[:: len(later) // (10 * _MOST_LISTED) + 1], usual})
        return [settings.spell(value) for value in thinned], True, usual

    return memory.remember("cuts", (problem, column), found)


def _cut(column: str, problem: Problem) -> Any:
    options, _, usual = _cuts(column, problem)
    if isinstance(usual, str):
        return settings.option("value.split", options, usual)
    cut = settings.read("value.split", float(usual), controls.to_finite)
    return int(cut) if cut.is_integer() and abs(cut) < 2**53 else cut
