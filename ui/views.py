"""Which plane of the features a map shows, and the probe on it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from boundarylab.data import Problem
from boundarylab.maps.planes import Plane, Point, Projection, Slice, typical
from boundarylab.methods.base import Method
from boundarylab.methods.encoding import Feature
from ui import controls, memory, settings, show

_VIEWS = {
    "slice": "Slice",
    "fisher": "Fisher plane",
    "principal": "Principal plane",
    "refit": "Refit",
}
_HELP = (
    "A slice cuts the full model through the probe. The planes project all features and show the "
    "full model. A refit is a new model of the two plotted features alone."
)
_MOST_BOXES = 60


@dataclass(frozen=True)
class View:
    kind: str
    axes: list[str]
    problem: Problem  # what the mapped models are fitted on
    whole: Problem  # with all the chosen features

    @classmethod
    def direct(cls, problem: Problem) -> "View":
        """The first one or two features as the axes."""
        return cls("slice", list(problem.X.columns[:2]), problem, problem)


def choose(problem: Problem) -> View:
    """With more than two features, a row of controls for the plane."""
    names = list(problem.X.columns)
    if len(names) == 1 and not problem.regression:
        help = "Show the logarithm of each posterior over the first class's."
        controls.switch("Log odds", "odds", help=help)
    if len(names) <= 2:
        return View.direct(problem)
    views = {
        key: label for key, label in _VIEWS.items() if key != "fisher" or not problem.regression
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = controls.select(
            f"View of the {len(names)} features", "view", views, help=_HELP, width=190
        )
        axes = settings.read("axes", names[:2], lambda texts: _pair(names, texts))
        if kind in ("slice", "refit"):
            for at, label in enumerate(("Across", "Up")):
                controls.pick(
                    label, f"axes.{at}", names, axes[at], partial(_set_axis, axes, at), width=195
                )
    if kind != "refit":
        return View(kind, axes, problem, problem)
    pair = memory.remember(
        "refit",
        (problem, axes),
        lambda: replace(problem, X=problem.X[axes], gappy=problem.gappy[axes]),
    )
    return View(kind, axes, pair, problem)


def _pair(names: list[str], texts: list[str]) -> list[str]:
    if len(pair := settings.among(names, texts)) != 2:
        raise ValueError("a map needs two different features.")
    return pair


def _set_axis(axes: list[str], at: int, name: str) -> None:
    pair = axes[::-1] if name == axes[1 - at] else [*axes]
    pair[at] = name
    settings.put("axes", pair)


def features_of(models: Iterable[Method]) -> list[Feature]:
    """A feature is categorical on the map if any of the models takes it so."""
    encodings = (model.encoding_.features for model in models)
    return [max(same, key=lambda one: len(one.levels)) for same in zip(*encodings, strict=True)]


def plane(view: View, features: list[Feature], probe: Point) -> Plane:
    problem = view.problem
    if view.kind in ("fisher", "principal"):
        classes = problem.y if view.kind == "fisher" else None
        return memory.remember(
            "plane", (problem, view.kind), lambda: Projection(problem.X, classes)
        )
    at = {name: value for name, value in probe.items() if name not in view.axes}
    inputs = problem, view.axes, at, [len(feature.levels) for feature in features]
    return memory.remember("plane", inputs, lambda: Slice.of(problem.X, features, view.axes, at))


def probe(problem: Problem, features: list[Feature]) -> Point:
    """The probe starts at the median, or the commonest level, of each feature."""
    inputs = problem, [len(feature.levels) for feature in features]
    usual = memory.remember("typical", inputs, lambda: _starting_point(problem, features))
    point = {}
    for feature in features:
        name, default = f"probe.{feature.name}", usual[feature.name]
        if levels := {settings.spell(level): level for level in feature.levels}:
            point[feature.name] = levels[settings.option(name, levels, settings.spell(default))]
        else:
            point[feature.name] = settings.read(name, default, controls.to_finite)
    return point


def _starting_point(problem: Problem, features: list[Feature]) -> Point:
    point, steps = typical(problem.X, features), _steps(problem)
    for name in (feature.name for feature in features if not feature.levels):
        point[name] = round(point[name], 1 - round(np.log10(steps[name])))
    return point


def move_probe(point: Point) -> None:
    for name, value in point.items():
        settings.put(f"probe.{name}", value)


def probe_boxes(view: View, features: list[Feature], point: Point) -> None:
    """A box for each feature: the plotted ones first, the others on request."""
    steps = _steps(view.problem)

    def boxes(chosen: list[Feature]) -> None:
        with st.container(
            horizontal=True, gap="xsmall", key=f"probe-{len(chosen)}-{chosen[0].start}"
        ):
            for feature in chosen:
                label, name = show.verbatim(feature.name), f"probe.{feature.name}"
                if feature.levels:
                    levels = [settings.spell(level) for level in feature.levels]
                    controls.select(
                        label, name, levels, settings.spell(point[feature.name]), width=150
                    )
                else:
                    controls.number(
                        label, name, point[feature.name], steps[feature.name], width=150
                    )

    ordered = sorted(features, key=lambda one: (*view.axes, one.name).index(one.name))
    first = ordered if len(ordered) <= 4 else ordered[:2]
    boxes(first)
    if rest := ordered[len(first) :]:
        fold = st.expander(f"{len(rest):,} other features", key="other features", on_change="rerun")
        if fold.open:
            with fold:
                boxes(rest[:_MOST_BOXES])
                if len(rest) > _MOST_BOXES:
                    show.text("Click a row on the map to set the rest.", small=True)


def _steps(problem: Problem) -> dict[Any, float]:
    """A round step of about a hundredth of each number's range."""

    def compute() -> dict[Any, float]:
        numbers = problem.X.select_dtypes("number").astype(float)
        reach = (numbers.max() - numbers.min()).replace(0, 1)
        return dict(10 ** np.round(np.log10(reach) - 2))

    return memory.remember("steps", problem, compute)
