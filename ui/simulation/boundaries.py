"""The true boundary over the fitted ones: from one sample, or from thirty."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.evaluation.scores import score
from boundarylab.figures import stage
from boundarylab.figures.style import Trace
from boundarylab.maps.grids import decision_map
from boundarylab.simulation.experiments import RESAMPLES, fresh_samples, resample, with_row
from boundarylab.simulation.presets import PLANE, Clouds
from ui import controls, memory, settings, show
from ui.map import Gestures, show_map
from ui.simulation import lineup, parts
from ui.simulation.lineup import Lineup
from ui.simulation.truth import Case, move_mean

_FIRST_OUTLIER = [5.0, 4.0]


def outlier_of(case: Case) -> list[float] | None:
    """One more row of the first class, which no distribution gave."""
    flat = isinstance(case.scene, Clouds)
    return parts.place(case.name("outlier"), None, PLANE) if flat else None


def outlier_switch(case: Case) -> None:
    def store(on: bool) -> None:
        settings.put(case.name("outlier"), _FIRST_OUTLIER if on else None)

    st.toggle("Outlier", **controls.bound("outlier", outlier_of(case) is not None, store))


def problem_shown(case: Case) -> Problem:
    """The sample, with the outlier if there is one."""
    clean, outlier = case.problem, outlier_of(case)
    if outlier is None:
        return clean
    sample = partial(with_row, (clean.X, clean.y), outlier, case.truth.classes_[0])
    return memory.remember("with outlier", (clean, outlier), lambda: parts.problem_of(*sample()))


def one_sample(case: Case, models: Lineup) -> None:
    problem, outlier, examiner = problem_shown(case), outlier_of(case), case.examiner()
    maps = models.maps(PLANE, problem)
    errors = {title: examiner.error(grid.model) for title, grid in maps.items()}
    layers = models.layers(maps, "true error", errors)
    clean = case.problem
    marks = stage.sample_points(clean.X, clean.y)
    before = models.maps(PLANE, clean, "clean map") if outlier else {}
    if not lineup.overlaid():
        for heading, title in zip(list(layers), models.slots, strict=True):
            if title in before:
                earlier = stage.other_boundary(before[title], "Without the outlier")
                layers[heading] = layers[heading].under(earlier)
    _show(case, layers, maps, marks, outlier, examiner.bayes_error)
    show.text(case.caption())
    show.notes(models.notes({title: grid.model for title, grid in maps.items()}))
    figures = {
        "training error": {
            title: score(grid.model, problem.X, problem.y).error for title, grid in maps.items()
        },
        "true error": errors,
        "without the outlier": {title: examiner.error(g.model) for title, g in before.items()},
    }
    error_table({name: own for name, own in figures.items() if own}, examiner.bayes_error)
    show.text(
        "The true error is the chance of misclassifying a new row from the truth. No method can "
        "get below the Bayes error. Each ellipse holds 95% of its cloud.",
        small=True,
    )


def many_samples(case: Case, models: Lineup) -> None:
    draw = partial(fresh_samples, case.truth, case.n, case.seed, RESAMPLES)
    samples, examiner = memory.remember("fresh samples", case, draw), case.examiner(coarse=True)
    results = models.each("resample", case, lambda m: resample(m, samples, examiner, PLANE))
    layers = models.panels(
        {title: stage.resampled_layer(fits) for title, fits in results.items()},
        "mean true error",
        {title: fits.errors.mean() for title, fits in results.items()},
    )
    _show(case, layers, {}, [], None, examiner.bayes_error)
    show.text(
        f"{case.title()}, {RESAMPLES} samples of {case.n:,}. The lines' spread is variance; the "
        "gap from their average to Bayes is bias."
    )
    repairs = [
        f"{title}, on some samples: {n}" for title, fits in results.items() for n in fits.notes
    ]
    show.notes([*models.refusals.values(), *repairs])
    figures = {
        "mean true error": {title: fits.errors.mean() for title, fits in results.items()},
        "luckiest sample": {title: fits.errors.min() for title, fits in results.items()},
        "unluckiest": {title: fits.errors.max() for title, fits in results.items()},
        "bias": {title: fits.bias for title, fits in results.items()},
        "variance": {title: fits.variance for title, fits in results.items()},
    }
    error_table(figures, examiner.bayes_error)
    show.text(
        "Bias is how far the error of the averaged posteriors lies above the Bayes error. "
        "Variance is the chance that one fit and that average disagree on a new row.",
        small=True,
    )


def error_table(figures: Mapping[str, Mapping[str, float]], bayes_error: float) -> None:
    cells = {name: {t: f"{v:.1%}" for t, v in own.items()} for name, own in figures.items()}
    true = next((name for name in figures if "true" in name), "true error")
    cells.setdefault(true, {})["Bayes classifier"] = f"{bayes_error:.1%}"
    table = pd.DataFrame(cells)
    show.table(table.fillna(""))


def _show(
    case: Case,
    layers: Mapping[str, stage.Layer],
    maps: Mapping[str, Any],
    marks: list[Trace],
    outlier: Any,
    bayes_error: float,
) -> None:
    def truth_map() -> Any:
        return decision_map(case.truth, case.problem.X, PLANE, lineup.RESOLUTION)

    best = memory.remember("bayes map", case.scene, truth_map)
    boundary = stage.bayes_boundary(best, bayes_error)
    marks = [*marks, boundary, *stage.cloud_marks(case.scene)]
    names = list(case.scene.clouds)
    handles = [[cloud.mean1, cloud.mean2] for cloud in case.scene.clouds.values()]
    if outlier:
        marks += stage.outlier_marks(outlier, 0)
        handles.append(outlier)

    def dragged(path: list[list[float]], handle: int | None, drag: str) -> None:
        if all(place == path[0] for place in path):
            return
        if handle == len(names):
            parts.put_place(case.name("outlier"), path[-1], PLANE)
        elif handle is not None:
            move_mean(case, names[handle], path[-1])

    show_map(
        stage.stage_picture(PLANE, layers, marks),
        {"Bayes": best, **maps},
        key="simulate map",
        gestures=Gestures(dragged, handles),
        height=lineup.HEIGHT,
    )
