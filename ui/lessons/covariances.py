"""LDA and naive Bayes, each as QDA with something taken away."""

from functools import cache
from typing import Any

import streamlit as st

from boundarylab.figures import stage
from boundarylab.maps.grids import decision_map
from boundarylab.methods.discriminant import SHRINKAGE
from boundarylab.methods.parameters import Number
from boundarylab.methods.qda import POOLING, QDA
from boundarylab.methods.registry import METHODS
from boundarylab.simulation.experiments import Examiner
from boundarylab.simulation.lessons import normals
from boundarylab.simulation.presets import PLANE
from ui import handover, memory, show
from ui.lessons import frame
from ui.map import show_map


def pooling() -> None:
    with _morph(POOLING, "lda"):
        frame.prose(
            "Both methods fit a normal cloud to each class. **QDA** gives each class its own "
            "spreads σ and correlation ρ, so its boundary curves. **LDA** makes them share one "
            "shape. Slide the pooling up, and watch the ellipses become twins and the curve "
            "straighten."
        )
        frame.question(
            "QDA can draw any boundary that LDA can. Why ever use LDA?",
            "It has fewer numbers to estimate, so it varies less from sample to sample. That wins "
            "when the shapes are alike or the rows are few. Here the shapes really differ, so "
            f"QDA's true error is {_error(_plain('qda')):.1%} and LDA's {_error(_plain('lda')):.1%}"
            ". On Simulate, “Error by n” shows where one overtakes the other.",
        )
        _open(POOLING, "lda")


def shrinkage() -> None:
    with _morph(SHRINKAGE, "naive_bayes"):
        frame.prose(
            "**Naive Bayes** takes the features to be independent within a class. With normal "
            "features that is just **QDA** with every correlation ρ set to 0. Slide the shrinkage "
            "up: each class keeps its own spreads σ, but its ellipse loses its tilt."
        )
        frame.question(
            "Naive Bayes ignores the correlations. Is its boundary then straight, like LDA's?",
            "No. Each class still has its own spreads, so the boundary still curves. What it "
            "cannot do is follow a tilt, which here raises the true error from "
            f"{_error(_plain('qda')):.1%} to {_error(_plain('naive_bayes')):.1%}. In return it "
            "needs far fewer rows when there are many features.",
        )
        _open(SHRINKAGE, "naive_bayes")


def _morph(dial: Number, goal: str) -> Any:
    """QDA beside the method that `dial` turns it into. Returns the place for the words."""
    with frame.toolbar():
        tuning = {dial.name: frame.slider(dial, 0, 300)}
    qda, other = memory.remember("tuned qda", tuning, lambda: _map(QDA(**tuning))), _plain(goal)
    maps = {"QDA": qda, other.model.title: other}
    layers = {
        f"{title} · true error {_error(grid):.1%}": stage.fit_layer(grid).under(
            *stage.fitted_ellipses(grid)
        )
        for title, grid in maps.items()
    }
    picture, side = frame.stage()
    with picture:
        drawn = stage.stage_picture(PLANE, layers, stage.sample_points(*_sample()))
        show_map(drawn, maps, key="shapes map", height="clamp(400px, 100vh - 335px, 45cqw)")
        with st.container(key="shapes", gap="xsmall"):
            for column, grid in zip(st.columns(2), maps.values(), strict=True):
                with column:
                    show.two_places(normals.covariance_table(grid.model))
            gap = normals.largest_gap(qda, other)
            show.text(f"The largest gap between the two maps' posteriors is {gap:.3f}.")
    return side


def _open(dial: Number, goal: str) -> None:
    chosen = {"models": ["qda", goal], f"qda.{dial.name}": frame.value(dial, 0)}
    handover.open_rows("compare", "tilted.csv", _sample(), chosen)


def _sample() -> Any:
    return normals.sample_of(normals.TILTED)


def _map(model: Any) -> Any:
    return decision_map(model.fit(*_sample()), _sample()[0], PLANE, 200)


@cache
def _plain(key: str) -> Any:
    return _map(METHODS[key]())


@cache
def _examiner() -> Examiner:
    return Examiner(normals.TILTED)


def _error(grid: Any) -> float:
    return _examiner().error(grid.model)
