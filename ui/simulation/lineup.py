"""The line-up's models on a still plane, side by side or overlaid."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from boundarylab.data import Problem
from boundarylab.errors import InputError
from boundarylab.figures.stage import Layer, fit_layer, overlay_layer
from boundarylab.maps.grids import DecisionMap, decision_map
from boundarylab.maps.planes import Plane
from ui import controls, memory, models, settings

RESOLUTION = (200, 200)
HEIGHT = "clamp(430px, 100vh - 10.7rem, 62cqw)"


class Lineup:
    """Works on each model in turn. One that refuses drops out, and its reason is kept."""

    def __init__(self, slots: list[str], problem: Problem) -> None:
        self.problem = problem
        self.slots = {title: slot for slot, title in models.titles(slots, problem).items()}
        self.refusals: dict[str, str] = {}

    def each(self, job: str, inputs: Any, work: Callable[[Any], Any]) -> dict[str, Any]:
        """By title, the remembered `work` on each model, which it is given unfitted."""
        results = {}
        for title, slot in self.slots.items():
            model = models.estimator(slot, self.problem)
            try:
                results[title] = memory.remember(
                    f"{job} {slot}", (inputs, model.get_params()), partial(work, model)
                )
            except InputError as error:
                self.refusals[title] = f"{title} cannot be fitted. {error}"
        return results

    def maps(self, plane: Plane, problem: Problem, job: str = "still map") -> dict[str, Any]:
        def mapped(model: Any) -> DecisionMap:
            model.fit(problem.X, problem.y)
            grid: DecisionMap = decision_map(model, problem.X, plane, RESOLUTION, y=problem.y)
            return grid

        return self.each(job, (problem, plane), mapped)

    def notes(self, fitted: Mapping[str, Any]) -> list[str]:
        """Why some models dropped out, and the notes of those that were `fitted`, by title."""
        notes = (f"{title}: {note}" for title, model in fitted.items() for note in model.notes_)
        return [*self.refusals.values(), *notes]

    def layers(
        self, maps: Mapping[str, DecisionMap], measure: str, errors: Mapping[str, float]
    ) -> dict[str, Layer]:
        """By heading: a panel for each map, or one for them all."""
        if overlaid():
            figures = " · ".join(f"{error:.1%} for {title}" for title, error in errors.items())
            heading = f"{measure.capitalize()}: {figures}" if maps else "Overlay"
            return {heading: overlay_layer(maps)}
        return self.panels({t: fit_layer(grid) for t, grid in maps.items()}, measure, errors)

    def panels(
        self, layers: Mapping[str, Layer], measure: str, errors: Mapping[str, float]
    ) -> dict[str, Layer]:
        """By heading, in the order of the line-up. A model with no layer keeps its empty panel."""

        def heading(title: str) -> str:
            if title in layers:
                return f"{title} · {measure} {errors[title]:.1%}"
            return f"{title} · not fitted; see below" if title in self.refusals else title

        return {heading(title): layers.get(title, Layer()) for title in self.slots}


def overlaid() -> bool:
    return settings.option("layout", ("side", "overlay"), "side") == "overlay"


def overlay_switch() -> None:
    def store(on: bool) -> None:
        settings.put("layout", "overlay" if on else None)

    st.toggle("Overlay", **controls.bound("overlaid", overlaid(), store))
