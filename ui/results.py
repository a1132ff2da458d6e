"""What stands beside and below a map: the probe's prediction, its arithmetic, and the fit."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.digits import plain
from boundarylab.evaluation.scores import ClassScores
from boundarylab.export.tables import confusion_html
from boundarylab.figures.charts import residual_picture
from boundarylab.methods.account import Bars, Explanation
from ui import models, show
from ui.board import Board
from ui.views import View

_MOST_POSTERIORS = 6


def prediction(model: Any, explanation: Explanation, target: object) -> None:
    result = explanation.result
    if not hasattr(model, "classes_"):
        _verdict(f"Predicted {target}", plain(result[0]))
        return
    _verdict("Predicted class", model.classes_[explanation.winner])
    leading = np.sort(np.argsort(-result, kind="stable")[:_MOST_POSTERIORS])
    with st.container(key="posteriors"):
        chart = Bars("", pd.Series(result[leading], model.classes_[leading]), leading)
        show.bars(chart, scale=1, spell="{:.3f}".format)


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


def training_fit(board: Board, title: str) -> None:
    """Accuracy and the confusion matrix, or RMSE, R² and residuals, on the training rows."""
    slot, view = board.slots[title], board.view
    rows = models.judged_rows(view.problem, board.models.values())
    scores = models.training_scores(slot, view.problem, rows)
    show.text(
        _headline(scores, view) + (" with these two features." if view.kind == "refit" else ".")
    )
    if view.kind == "refit":
        with show.refusals():
            rows = models.judged_rows(view.whole, [models.fitted(slot, view.whole, "whole")])
            whole = models.training_scores(slot, view.whole, rows, "whole")
            show.text(f"{_headline(whole, view)} with all {view.whole.X.shape[1]} features.")
    if isinstance(scores, ClassScores):
        st.html(confusion_html(scores))
    else:
        show.chart(residual_picture(scores), f"residuals:{slot}", height=260)


def _headline(scores: Any, view: View) -> str:
    sampled = "sampled " * (len(scores.truth) < len(view.problem.y))
    rows = f"{len(scores.truth):,} {sampled}training rows"
    if isinstance(scores, ClassScores):
        return f"Accuracy {scores.accuracy:.1%}: {scores.right:,} of {rows} right"
    return f"RMSE {plain(scores.rmse)} and R² {plain(scores.r_squared, 3)} on {rows}"


def _verdict(label: str, value: object) -> None:
    st.html(f"<p class='bl-verdict'><span>{escape(label)}</span><b>{escape(str(value))}</b></p>")
