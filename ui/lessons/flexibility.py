"""K and flexibility: votes, overfitting, and regression."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.digits import plain
from boundarylab.figures import stage
from boundarylab.figures.points import neighbour_traces, probe_marker
from boundarylab.maps.grids import decision_map
from boundarylab.maps.planes import Axis
from boundarylab.methods.account import Bars
from boundarylab.methods.knn_regression import KNNRegressor
from boundarylab.methods.nearest import K
from boundarylab.simulation.lessons import flexibility as lesson
from boundarylab.simulation.lessons.flexibility import MOST_K, TOWN
from boundarylab.simulation.presets import plane_of
from ui import handover, memory, results, show
from ui.lessons import frame
from ui.map import show_map
from ui.simulation import parts

_VOTES = replace(K, name="votes", stops=tuple(range(1, 26)), most=MOST_K)
_SMOOTHING = replace(K, name="k", stops=(*range(1, 20), *range(20, MOST_K + 1, 5)), most=MOST_K)
_AVERAGED = replace(
    K, name="cars", stops=(1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300), most=350
)
_RESOLUTION = (300, 240)


def votes() -> None:
    with frame.toolbar():
        k = frame.slider(_VOTES, 5, 300)
        frame.reset_button("votes", "voter")
    grid, place = _town(k), parts.place("lesson.voter", lesson.NEW_VOTER, TOWN)
    point = TOWN.point(place)
    explanation = grid.model.explain(point)
    picture, side = frame.stage()
    with picture:
        near = [
            *neighbour_traces(grid, np.array(place), explanation),
            probe_marker(place, "Newcomer"),
        ]
        show_map(
            stage.stage_picture(
                TOWN, {"": stage.fit_layer(grid)}, [*stage.sample_points(*lesson.voters()), *near]
            ),
            {"": grid},
            key="votes map",
            on_probe=lambda place, _: parts.put_place("lesson.voter", place, TOWN),
        )
    with side:
        frame.prose(
            "Each point is a voter's home, marked by party. To guess a newcomer's party, ask the "
            "K nearest voters. A party's share of those votes is its estimated probability. "
            "Click the map to move the newcomer."
        )
        shares = pd.Series(explanation.result, grid.classes)
        chart = Bars("Votes, and so P(party | home)", shares, np.arange(len(shares)))
        show.bars(chart, scale=1, spell=lambda p: f"{plain(p * k, 3)} of {k} = {p:.2f}")
        frame.question(
            "A party gets no vote at all, so its probability is 0. Is it then impossible there?",
            "No. With K votes the estimate moves in steps of 1/K, so 0 only means that the party "
            "is rare nearby. A larger K gives finer steps, but takes its votes from further away.",
        )
        probe = {f"probe.{name}": value for name, value in point.items()}
        _open_voters(k, probe)


def overfitting() -> None:
    with frame.toolbar():
        k = frame.slider(_SMOOTHING, 1, 300)
    (errors, floor), grid = lesson.voter_errors(), _town(k)
    picture, side = frame.stage()
    with picture:
        now = errors.loc[k]
        title = f"Training error {now['Training error']:.1%} · true error {now['True error']:.1%}"
        marks = [*stage.sample_points(*lesson.voters()), stage.bayes_boundary(_best_map(), floor)]
        drawn = stage.stage_picture(TOWN, {title: stage.fit_layer(grid)}, marks)
        show_map(
            drawn,
            {"": grid},
            key="overfitting map",
        )
    with side:
        frame.prose(
            "These voters are simulated, so the best possible boundary is known. A small K draws "
            "an island around every stray voter: it **overfits**. A very large K hardly looks at "
            "where you live: it **underfits**."
        )
        chart = stage.error_picture(errors, "neighbours K", "error", floor, mark=k)
        show.chart(chart, "voter errors", 250)
        true = errors["True error"]
        frame.question(
            "K = 1 gets every training voter right. Why is it not the best choice?",
            f"Each voter is their own nearest neighbour, so that score means nothing. On new "
            f"voters K = 1 errs {true[1]:.1%} of the time, against {true.min():.1%} for the "
            f"best, K = {true.idxmin()}. Judge a model on rows that it has not seen.",
        )
        _open_voters(k, {})


def regression() -> None:
    with frame.toolbar():
        k = frame.slider(_AVERAGED, 30, 300)
    cars, errors = lesson.cars(), lesson.car_errors()
    plane = plane_of(Axis.around("horsepower", cars.X.to_numpy()))

    def mapped() -> Any:
        return decision_map(KNNRegressor(k).fit(cars.X, cars.y), cars.X, plane, (800, 2), y=cars.y)

    grid = memory.remember("cars map", k, mapped)
    picture, side = frame.stage()
    with picture:
        point, explanation = frame.probed_map(grid, "lesson.horsepower", [120], "cars map")
    with side:
        frame.prose(
            "To predict a number, average the neighbours in place of counting their votes. The "
            "curve is the mean miles per gallon of the K cars nearest in horsepower; the grey "
            "band holds them. Click to move it."
        )
        results.prediction(grid.model, explanation, f"mpg at {plain(point['horsepower'])} hp")
        names = {"train_error": "training rows", "cv_error": "held-out rows (10 folds)"}
        show.table(errors.loc[k, list(names)].rename(names).to_frame("RMSE, mpg"), 3)
        held_out = errors["cv_error"]
        frame.question(
            "Raise K to 300. Where does the curve go most wrong, and why?",
            "At the two ends. There, all the neighbours lie to one side, so the curve flattens "
            f"toward the overall mean. The held-out RMSE is then {held_out[300]:.2f}, against "
            f"{held_out.min():.2f} at its best, K = {held_out.idxmin()}.",
        )
        chosen = {"target": "mpg", "features": ["horsepower"], "method": "knn_regression"}
        tuned = {"knn_regression.k": k, "probe.horsepower": point["horsepower"]}
        handover.open_sample("explore", "auto", chosen | tuned)


def _town(k: int) -> Any:
    X, y = lesson.voters()
    return memory.remember(
        "town", k, lambda: decision_map(lesson.pollster(k), X, TOWN, _RESOLUTION, y=y)
    )


@cache
def _best_map() -> Any:
    return decision_map(lesson.ELECTORATE, lesson.voters()[0], TOWN, _RESOLUTION)


def _open_voters(k: int, more: dict[str, Any]) -> None:
    chosen = {"method": "knn", "knn.k": k, "knn.standardize": False, **more}
    handover.open_rows("explore", "voters.csv", lesson.voters(), chosen)
