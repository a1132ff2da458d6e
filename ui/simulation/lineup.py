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
HEIGHT = "max(430px, 100vh - 160px)"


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

    def layers(
        self, maps: Mapping[str, DecisionMap], measure: str, errors: Mapping[str, float]
    ) -> dict[str, Layer]:
        """By heading, in the order of the line-up. A model with no map keeps its empty panel."""
        if overlaid():
            figures = " · ".join(f"{title} {error:.1%}" for title, error in errors.items())
            return (
                {f"{measure.capitalize()}: {figures}": overlay_layer(maps)}
                if maps
                else {"": Layer()}
            )
        return {
            f"{title} · {measure} {errors[title]:.1%}" if title in maps else title: (
                fit_layer(maps[title]) if title in maps else Layer()
            )
            for title in self.slots
        }


def overlaid() -> bool:
    return settings.option("layout", ("side", "overlay"), "side") == "overlay"


def overlay_switch() -> None:
    def store(on: bool) -> None:
        settings.put("layout", "overlay" if on else None)

    st.toggle("Overlay", **controls.bound("overlaid", overlaid(), store))


def notes(maps: Mapping[str, DecisionMap]) -> list[str]:
    return [f"{title}: {note}" for title, grid in maps.items() for note in grid.model.notes_]
