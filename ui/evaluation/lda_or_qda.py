"""LDA or QDA? The evidence, closed by one sentence that follows the held-out error."""

import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.evaluation.comparison import LEVEL, p_phrase
from boundarylab.evaluation.covariances import Diagnosis, lda_or_qda
from boundarylab.evaluation.tuning import TRIED
from boundarylab.figures.errors import curves_picture, quantile_picture
from boundarylab.wording import counted
from ui import show
from ui.evaluation import parts, splitting, training

_MOST_ROWS = 100_000
_HEIGHT = 270


def tab(problem: Problem) -> None:
    """It uses the held-out rows that are set on Evaluate."""
    parts.style()
    problem = training.whole(problem)
    with show.refusals():
        if problem.regression:
            raise InputError("LDA and QDA predict classes, and this target is a measurement.")
        rows = splitting.portion(problem, splitting.folds(problem), _MOST_ROWS, "lda or qda")
        found = parts.watched(
            "lda or qda",
            rows,
            "Validating LDA, QDA and the blends between them",
            lambda progress: lda_or_qda(
                rows.X,
                rows.y,
                rows.folds,
                fill=problem.filled > 0,
                progress=progress,
                most_fits=splitting.MOST_FITS // len(TRIED["pooling"]),
            ),
        )
        _evidence(found, f"By {rows.folds.description}, with default settings.{rows.remark}")


def _evidence(found: Diagnosis, how: str) -> None:
    parts.verdict(found.verdict)
    with st.container(horizontal=True, gap="medium"):
        with st.container(key="half-pooling", gap="xsmall"):
            show.subheading("Does a covariance for each class predict better?")
            show.chart(curves_picture({"": found.path}), "pooling path", _HEIGHT)
            show.text(how, small=True)
            show.subheading("Do the covariances differ? Box's M")
            show.text(_box_words(found))
        with st.container(key="half-quantiles", gap="xsmall"):
            show.subheading("Are the classes normal, as both assume?")
            show.chart(quantile_picture(found), "quantiles", _HEIGHT)
            show.text("If so, rows follow the line. Outliers rise above it.", small=True)
            show.subheading("Are there enough rows for QDA?")
            _sizes(found)


def _box_words(found: Diagnosis) -> str:
    if (box := found.box) is None:
        return "The test cannot be made, since the covariance of some class is singular."
    reading = (
        "They differ, or the classes are not normal. That alone does not make QDA predict better."
        if box.p < LEVEL
        else "There is no sign that they differ."
    )
    return (
        f"M = {plain(box.m)}, χ² = {plain(box.chi_square)} on {box.freedom:,} df, "
        f"{p_phrase(box.p)}. {reading}"
    )


def _sizes(found: Diagnosis) -> None:
    each, sizes = found.covariance_parameters, found.sizes
    fewest = sizes.idxmin()
    rows = {
        "LDA: all rows together": [each, sizes.sum(), sizes.sum() / each],
        f"QDA: the smallest class, {fewest}": [each, sizes[fewest], sizes[fewest] / each],
    }
    columns = ["variances and covariances", "rows", "rows for each"]
    show.table(pd.DataFrame.from_dict(rows, orient="index", columns=columns), digits=3)
    total = counted(each * len(sizes), "such number")
    show.text(f"QDA estimates {total} in all, and LDA {each:,}.", small=True)
