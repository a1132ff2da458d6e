"""What stands beside and below a map: the probe's prediction, its arithmetic, and the fit."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.arrays import Floats, Ints
from boundarylab.data import Problem
from boundarylab.digits import plain
from boundarylab.evaluation.scores import ClassScores
from boundarylab.export.tables import confusion_html
from boundarylab.figures.charts import residual_picture
from boundarylab.methods.account import Bars, Explanation
from boundarylab.wording import counted
from ui import dataset, models, navigation, show
from ui.board import Board
from ui.evaluation import deciding, training
from ui.evaluation.training import Training

_MOST_POSTERIORS = 6


def prediction(model: Any, explanation: Explanation, target: object) -> None:
    result = explanation.result
    if not hasattr(model, "classes_"):
        _verdict(f"Predicted {target}", plain(result[0]))
        return
    _verdict("Predicted class", model.classes_[explanation.winner])
    leading = likeliest(result, _MOST_POSTERIORS)
    with st.container(key="posteriors"):
        chart = Bars("", pd.Series(result[leading], model.classes_[leading]), leading)
        show.bars(chart, scale=1, spell="{:.3f}".format)


def likeliest(posterior: Floats, most: int) -> Ints:
    """The positions of the `most` likeliest classes, in class order."""
    return np.sort(np.argsort(-posterior, kind="stable")[:most])


def why(model: Any, explanation: Explanation) -> None:
    """The formula, the same with this point's numbers, the table behind them and one chart."""
    show.heading("Why this prediction")
    with st.container(key="arithmetic", gap="xsmall"):
        show.formulas(explanation.formula)
        subject = f" for {model.classes_[explanation.winner]}" if hasattr(model, "classes_") else ""
        show.text(f"At the probe{subject}:", small=True)
        show.formulas(explanation.worked)
        show.table(explanation.table)
        show.text(explanation.remark, small=True)
        show.bars(explanation.chart)


def training_heading() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        show.heading("On the training rows", "These flatter a flexible model")
        st.page_link(
            navigation.page("evaluate"),
            label="Cross-validate on Evaluate",
            **navigation.ONWARD,
        )


def training_fit(board: Board, title: str) -> None:
    """Accuracy and the confusion matrix, or RMSE, R² and residuals, on the training rows."""
    slot, view = board.slots[title], board.view
    rows = models.judged_rows(view.problem, board.models.values())
    scores = models.training_scores(slot, view.problem, rows)
    ending = " with these two features." if view.kind == "refit" else "."
    show.text(_headline(scores, view.problem, "training") + ending)
    if view.kind == "refit":
        with show.refusals():
            rows = models.judged_rows(view.whole, [models.fitted(slot, view.whole, "whole")])
            whole = models.training_scores(slot, view.whole, rows, "whole")
            headline = _headline(whole, view.whole, "training")
            show.text(f"{headline} with all {view.whole.X.shape[1]} features.")
    _errors(scores, f"residuals:{slot}")


def split_line(board: Board) -> None:
    """Above a map: the rows that it was fitted on if not all, and how it differs from Evaluate."""
    words = []
    if isinstance(problem := board.view.problem, Training):
        words.append(problem.words)
        if len(board.models) == 1:
            scores = _held_out_scores(board, problem, *board.models)
            words.append(f"{_headline(scores, problem.held_out, 'held-out')}.")
    if deciding.rule(training.whole(dataset.problem())).costs:
        words.append("The likeliest class wins here, without Evaluate's threshold or costs.")
    if words:
        show.text(" ".join(words), small=True)


def held_out_fits(board: Board) -> None:
    """Each model's errors on the rows that were held out, if any were."""
    if not isinstance(problem := board.view.problem, Training):
        return
    show.heading("On the held-out rows", "They are not on the map")
    with st.container(horizontal=True, gap="medium"):
        for title, slot in board.slots.items():
            scores = _held_out_scores(board, problem, title)
            with st.container(width=420, gap="xsmall"):
                if len(board.slots) > 1:
                    show.subheading(title)
                show.text(f"{_headline(scores, problem.held_out, 'held-out')}.")
                _errors(scores, f"held-out residuals:{slot}")


def _held_out_scores(board: Board, problem: Training, title: str) -> Any:
    rows = models.judged_rows(problem.held_out, board.models.values(), "held-out")
    name = f"{board.slots[title]} held-out"
    return models.scores(board.models[title], problem.held_out, rows, name)


def _errors(scores: Any, key: str) -> None:
    if isinstance(scores, ClassScores):
        st.html(confusion_html(scores))
    else:
        show.chart(residual_picture(scores), key, height=260)


def _headline(scores: Any, problem: Problem, which: str) -> str:
    sampled = "sampled " * (len(scores.truth) < len(problem.y))
    rows = counted(len(scores.truth), f"{sampled}{which} row")
    if isinstance(scores, ClassScores):
        return f"Accuracy {scores.accuracy:.1%}: {scores.right:,} of {rows} right"
    return f"RMSE {plain(scores.rmse)} and R² {plain(scores.r_squared, 3)} on {rows}"


def _verdict(label: str, value: object) -> None:
    st.html(f"<p class='bl-verdict'><span>{escape(label)}</span><b>{escape(str(value))}</b></p>")
