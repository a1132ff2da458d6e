"""One model's errors: the map, the confusion matrix and the curves, which move together."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.evaluation.scores import ClassScores
from boundarylab.evaluation.thresholds import curves
from boundarylab.export import summary
from boundarylab.figures.charts import residual_picture
from boundarylab.figures.decisions import CURVES, LONGEST_LABEL, confusion_picture
from boundarylab.wording import counted
from ui import controls, inspection, memory, models, navigation, settings, show, views
from ui.board import Board
from ui.evaluation import deciding, lineup, parts, splitting, training

_ROWS = {"held-out": "Held-out", "training": "Training"}
_DETAILS = {"roc": "ROC", "precision": "Precision", "calibration": "Calibration", "rows": "Rows"}
_MOST_LISTED = 1000
_MAP_HEIGHT = "clamp(400px, 100vh - 22rem, 40vw)"


def tab(problem: Problem, slot: str) -> None:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        which = controls.segments("Score on", "evaluate.rows", _ROWS)
    scores, positions = _scores(problem, slot, which)
    with bar:
        if not problem.regression:
            deciding.choose(problem, scores)
        st.space("stretch")
        if st.button("Score new rows", type="tertiary", **navigation.ONWARD):
            st.switch_page(navigation.page("predict"))
    rule = deciding.rule(problem)
    decided = scores if problem.regression else scores.at_costs(rule.costs)
    parts.verdict(summary.headline(decided, which))
    with st.container(horizontal=True, gap="medium"):
        left, right = (st.container(key=f"half-{side}", gap="xsmall") for side in "ab")
    with left, show.refusals():
        _map(problem, slot, rule.costs)
    with right:
        if problem.regression:
            show.chart(residual_picture(scores), "residuals", height=400)
        else:
            _matrix(decided)
            with show.refusals():
                _closer_look(problem, scores, decided, positions)
    if which == "held-out":
        show.notes([*summary.tuning_notes(scores), *scores.notes])
    if problem.regression:
        _largest_errors(problem, scores, positions, which)
    if rule.costs:
        hope = " New rows may fare a little worse, since it was set by looking at these."
        show.text(
            f"{rule.words(scores.classes)} Predict and the exports do the same.{hope}", small=True
        )


def _scores(problem: Problem, slot: str, which: str) -> tuple[Any, Any]:
    """The scores, and the position of each of their rows."""
    if which == "held-out":
        validation = lineup.validation(slot, problem)
        return validation, validation.rows
    known = _fitted_on(problem)
    with st.spinner("Scoring the training rows…"):
        rows = models.judged_rows(known, [models.fitted(slot, known)])
        scores = models.training_scores(slot, known, rows)
    positions = splitting.folds(problem).training
    return scores, positions if rows is None else positions[rows]


def _fitted_on(problem: Problem) -> Problem:
    return problem if splitting.cross_validates(problem) else training.part(problem)


def _map(problem: Problem, slot: str, costs: list[float] | None) -> None:
    picture, known = st.container(gap="xsmall"), _fitted_on(problem)
    view, weights = views.choose(known), None if costs is None else np.array(costs)
    with picture:
        with st.spinner("Drawing the map…"):
            board = Board.of_slots([slot], view)
            board.grids(costs=weights)
        board.show("evaluate map", costs=weights, probe=False, height=_MAP_HEIGHT)
        rows = "all rows" if known is problem else f"the {len(known.y):,} training rows"
        show.text(
            f"The map shows the fit to {rows}, so its errors are training errors.", small=True
        )


def _matrix(scores: ClassScores) -> None:
    size = len(scores.classes)
    longest = min(max(len(str(label)) for label in scores.classes), LONGEST_LABEL)
    beside = size <= 4 and (size + 2) * longest <= 45  # characters that a shared row can hold
    with st.container(horizontal=beside, vertical_alignment="bottom", gap="xsmall", key="matrix"):
        with st.container(key="cells"):
            slanted_labels = 5 * longest * (not beside)
            height = min(max(170, 70 + 32 * size + slanted_labels), 640)
            show.chart(confusion_picture(scores), "confusion", height, _list_cell)
        with st.container(width="content"):
            show.table(summary.class_table(scores))


def _closer_look(
    problem: Problem, scores: ClassScores, decided: ClassScores, positions: Any
) -> None:
    """One of the curves, or the rows in a cell of the matrix."""
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with bar:
        key = controls.segments("Show", "evaluate.detail", _DETAILS, label_visibility="collapsed")
    if key == "rows":
        _listing(problem, decided, positions)
        return
    positive = deciding.rule(problem).positive
    found = memory.remember("curves", (scores, positive), lambda: curves(scores, positive))
    with bar:
        show.text(summary.curve_remark(key, found), small=True)
    show.chart(CURVES[key](found, decided), "curve", height=235)


def _list_cell(cell: float) -> None:
    settings.put("value.cell", int(cell))
    settings.put("evaluate.detail", "rows")


def _listing(problem: Problem, scores: ClassScores, positions: Any) -> None:
    classes, counts = scores.classes, scores.confusion.ravel()
    cells = scores.truth.astype(int) * len(classes) + scores.winners
    wanted = settings.option("value.cell", ["wrong", *map(str, range(len(counts)))], "wrong")
    options = {"wrong": f"All misclassified ({scores.losses.sum():,})"}
    for cell in (cell for cell, count in enumerate(counts) if count or str(cell) == wanted):
        true, said = classes[list(divmod(cell, len(classes)))]
        options[str(cell)] = f"{true}, predicted {said} ({counts[cell]:,})"
    controls.pick("Rows to list", "value.cell", options, wanted, None, label_visibility="collapsed")
    found = np.flatnonzero(scores.losses if wanted == "wrong" else cells == int(wanted))
    at = found[:_MOST_LISTED]
    said = {"predicted": classes[scores.winners[at]]}
    said |= {f"P({c})": scores.posterior[at, code].round(4) for code, c in enumerate(classes)}
    _rows(problem, positions[at], said, 206)
    if len(found) > len(at):
        show.text(f"The first {len(at):,} of {counted(len(found), 'row')}.", small=True)


def _largest_errors(problem: Problem, scores: Any, positions: Any, which: str) -> None:
    show.heading(f"The {which} rows with the largest errors")
    at = np.argsort(-scores.losses, kind="stable")[:50]
    _rows(
        problem, positions[at], {"predicted": scores.predicted[at], "error": scores.residuals[at]}
    )


def _rows(problem: Problem, positions: Any, said: dict[str, Any], height: int = 360) -> None:
    if len(positions):
        X = problem.gappy.take(positions)
        table = pd.concat([problem.y.take(positions), pd.DataFrame(said, X.index), X], axis=1)
        inspection.rows(table, height)
