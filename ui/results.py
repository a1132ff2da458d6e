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
    scores = models.training_scores(slot, view.problem)
    show.text(_headline(scores) + (" with these two features." if view.kind == "refit" else "."))
    if view.kind == "refit":
        with show.refusals():
            whole = models.training_scores(slot, view.whole, "whole")
            show.text(f"{_headline(whole)} with all {view.whole.X.shape[1]} features.")
    if isinstance(scores, ClassScores):
        st.html(confusion_html(scores))
    else:
        show.chart(residual_picture(scores), f"residuals:{slot}", height=260)


def _headline(scores: Any) -> str:
    if isinstance(scores, ClassScores):
        count = f"{scores.right:,} of {len(scores.truth):,} training rows"
        return f"Accuracy {scores.accuracy:.1%}: {count} right"
    return f"RMSE {plain(scores.rmse)} and R² {plain(scores.r_squared, 3)} on the training rows"


def _verdict(label: str, value: object) -> None:
    st.html(f"<p class='bl-verdict'><span>{escape(label)}</span><b>{escape(str(value))}</b></p>")
