"""The Predict page: rows that are typed or uploaded, and their predictions."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.data.problem import class_label
from boundarylab.errors import InputError
from boundarylab.export import summary
from boundarylab.export.new_rows import NewRows, match_columns, read_rows
from boundarylab.export.predictions import Predictions, predict_rows
from boundarylab.export.script import predictions_name
from boundarylab.maps.planes import typical
from boundarylab.methods.account import Bars
from boundarylab.wording import counted, listed
from ui import dataset, inspection, memory, settings, show, uploads
from ui.evaluation import deciding, parts

_SECOND_FILE = "second file"  # its key in the session
_MOST_SHOWN = 1000


def file_tab(problem: Problem, model: Any) -> None:
    features = list(problem.X.columns)

    def receive(name: str, content: bytes) -> None:
        with outcome, show.refusals(f"{name} could not be scored. "):
            _read(content, problem)
            st.session_state[_SECOND_FILE] = name, content

    uploader, outcome = st.container(key="second-file"), st.container()
    with uploader:
        label = f"Upload the rows to score. They need {show.verbatim(listed(features))}."
        uploads.take(label, "second upload", receive)
    if _SECOND_FILE not in st.session_state:
        show.text(
            "Columns match by name, whatever their order, case or spacing. Every row comes back "
            "with its other columns as they were, and one that cannot be scored says why.",
            small=True,
        )
        return
    name = st.session_state[_SECOND_FILE][0]
    with show.refusals(f"{name} does not fit this model. "):
        predictions = _predicted("file", _second_rows(problem), problem, model)
        _results(predictions, model, name, _against_truth(predictions, problem))
    st.button(
        "Remove this file", type="tertiary", on_click=st.session_state.pop, args=(_SECOND_FILE,)
    )


def _against_truth(predictions: Predictions, problem: Problem) -> str:
    content, table = st.session_state[_SECOND_FILE][1], dataset.loaded().table
    target, positive = str(problem.y.name), deciding.rule(problem).positive
    with suppress(InputError):  # most second files have no target
        match_columns([target], list(predictions.rows.cells.columns))
        inputs = content, table, [target]
        truth = memory.remember("second truth", inputs, lambda: read_rows(*inputs)).X[target]
        if problem.regression:
            return summary.checked_values(predictions.predicted, truth)
        spellings = table.spellings.get(target, {})
        labels = truth.map({one: class_label(one, spellings) for one in truth.dropna().unique()})
        return summary.checked_classes(predictions.predicted, labels, problem.y, positive)
    return ""


def usable_file(problem: Problem) -> str | None:
    """The name of the second file, if there is one with the problem's features."""
    with suppress(KeyError, InputError):
        _second_rows(problem)
        return str(st.session_state[_SECOND_FILE][0])
    return None


def _second_rows(problem: Problem) -> NewRows:
    with st.spinner("Reading the file…"):
        return _read(st.session_state[_SECOND_FILE][1], problem)


def _read(content: bytes, problem: Problem) -> NewRows:
    inputs = content, dataset.loaded().table, list(problem.X.columns)
    return memory.remember("second rows", inputs, lambda: read_rows(*inputs))


def typed_tab(problem: Problem, model: Any) -> None:
    show.text(
        "Edit the typical row, add rows below it, or paste them from a spreadsheet.", small=True
    )
    X = _editor(problem, model)
    X = X.dropna(how="all").reset_index(drop=True).rename(lambda number: number + 1)
    if len(X):
        rows = NewRows.typed(X.astype(_types(problem)))
        _results(_predicted("typed", rows, problem, model), model, "Typed rows")


def _types(problem: Problem) -> dict[Any, Any]:
    return {name: float if kind.kind in "iuf" else "str" for name, kind in problem.X.dtypes.items()}


def _editor(problem: Problem, model: Any) -> pd.DataFrame:
    """What was typed outlasts the editor, which forgets it when it leaves the screen."""
    types, state = _types(problem), st.session_state
    key = f"typed rows {[(name, str(kind)) for name, kind in types.items()]}"
    if key not in state:
        usual = typical(problem.X, model.encoding_.features).items()
        row = {name: settings.short(value) for name, value in usual}
        first = pd.DataFrame([row]).astype(types)
        state["typed start"] = state.setdefault("typed", {}).get(key, first)
    # The editor reserves some column names, so it gets numbers, with the names as labels.
    config = {
        str(at): st.column_config.NumberColumn(name, format="%g")
        if kind is float
        else st.column_config.SelectboxColumn(name, options=sorted(problem.X[name].unique()))
        for at, (name, kind) in enumerate(types.items())
    }
    edited = st.data_editor(
        state["typed start"].set_axis(list(config), axis=1),
        key=key,
        num_rows="dynamic",
        column_config=config,
        hide_index=True,
        row_height=30,
        placeholder="",
    )
    state["typed"][key] = edited = edited.set_axis(list(types), axis=1).reset_index(drop=True)
    return edited


def _predicted(name: str, rows: NewRows, problem: Problem, model: Any) -> Predictions:
    costs = deciding.rule(problem).costs
    fill_from = problem.gappy if problem.filled else None
    return parts.watched(
        f"predictions {name}",
        (rows, model, costs),
        "Predicting",
        lambda progress: predict_rows(model, rows, costs, fill_from, progress),
    )


def _results(predictions: Predictions, model: Any, name: str, check: str = "") -> None:
    said, answers = predictions.predicted, predictions.answers
    unscored = said.isna()
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.verdict(f"{name}: {(~unscored).sum():,} of {counted(len(said), 'row')} scored.")
        st.download_button(
            "Download predictions",
            predictions.csv,
            predictions_name(name),
            "text/csv",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
    if check:
        show.text(check)
    remarks = answers.iloc[:, -1]
    grouped = remarks[remarks != ""].groupby(remarks).groups.items()
    reasons = [f"{remark} (row{'s' * (len(rows) > 1)} {listed(rows)})." for remark, rows in grouped]
    show.notes(
        [*(reason[0].upper() + reason[1:] for reason in reasons), *predictions.rows.notes], 3
    )
    if hasattr(model, "classes_") and len(said) > 1:
        counts = said.value_counts().reindex(model.classes_, fill_value=0)
        with st.container(width=420):
            show.bars(Bars("", counts, np.arange(len(counts))), spell="{:,.0f}".format)
    at = np.argsort(~unscored.to_numpy(), kind="stable")[:_MOST_SHOWN]
    shown = answers.take(at).round(4) if hasattr(model, "classes_") else answers.take(at)
    columns = [shown.iloc[:, :-1], predictions.rows.cells.take(at)]
    if shown.iloc[:, -1].any():  # a wide note would push the rows' own names out of sight
        columns.append(shown.iloc[:, -1:])
    inspection.rows(pd.concat(columns, axis=1), 420)
    cut = f"{len(at):,} rows are shown; the download has them all. " * (len(said) > len(at))
    show.text(
        f"{cut}A saved workspace does not hold these rows: download them to keep them.", small=True
    )
