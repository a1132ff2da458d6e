"""The data's own rows on a map, and the probe among them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats
from boundarylab.figures.panels import line, markers
from boundarylab.figures.shading import VALUE_SCALE
from boundarylab.figures.style import (
    ACCENT,
    INK,
    MUTED,
    OUTLINE,
    Trace,
    class_colour,
    class_marker,
    literal,
)
from boundarylab.maps.grids import DecisionMap, Grid, ValueMap
from boundarylab.maps.outlines import ball, joined
from boundarylab.maps.planes import Point
from boundarylab.methods.account import Explanation

_MANY_RINGS = 200
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Probe:
    point: Point
    explanations: dict[str, Explanation]  # by the title of the map


def scatter(positions: Any, turn: int = 0) -> Floats:
    """An even spread over [−½, ½] that gives each row the same place every time."""
    return (np.asarray(positions) * (_GOLDEN, 2**0.5)[turn]) % 1 - 0.5


def places(grid: Grid, positions: Any = None) -> Floats:
    """(rows, axes) of the drawn rows, or of those at `positions`; spread out within a band."""
    frame = grid.rows.frame if positions is None else grid.rows.X.iloc[positions]
    positions = grid.rows.positions if positions is None else positions
    found = grid.plane.coordinates(frame)
    for turn, axis in enumerate(grid.plane.axes):
        if axis.levels:
            found[:, turn] += 0.7 * scatter(positions, turn)
    return found


def marker_size(rows: int) -> float:
    return float(np.interp(rows, [50, 400, 2000], [10, 7.5, 5]))


def row_traces(grid: Grid, points: Floats) -> Iterator[Trace]:
    """One trace a class, the commonest at the back; or one for a regression."""
    truth, remoteness = grid.rows.truth, grid.plane.remoteness(grid.rows.frame)
    opacity = None if remoteness is None else (0.14 + 0.86 * np.exp(-(remoteness**2))).round(2)
    numbers, size = grid.rows.frame.index, marker_size(len(points))

    def trace(name: object, chosen: Any, style: dict[str, Any], **more: Any) -> Trace:
        marker = {"size": size, "line": {**OUTLINE}, **style}
        marker["opacity"] = 0.92 if opacity is None else opacity[chosen]
        return {
            "type": "scatter",
            "mode": "markers",
            "name": literal(name),
            "x": points[chosen, 0],
            "y": points[chosen, 1],
            "text": [literal(number) for number in numbers[chosen]],
            "customdata": grid.rows.positions[chosen],
            "hovertemplate": "Row %{text}",
            "marker": marker,
            "showlegend": True,
            **more,
        }

    everything = np.ones(len(points), dtype=bool)
    if truth is None:
        yield trace("Rows", everything, {"color": MUTED})
    if isinstance(grid, DecisionMap):
        codes = np.full(len(points), -2) if truth is None else truth
        counts = np.bincount(codes[codes >= 0], minlength=len(grid.classes))
        for code in np.argsort(-counts, kind="stable").tolist():
            group = {"legendgroup": f"class {code}", "legendrank": code + 1}
            own = trace(grid.classes[code], codes == code, class_marker(code, size), **group)
            if counts[code]:
                yield own | {"showlegend": False}
            # The legend's own marker, which no sample, scale or fading changes.
            key = {"x": np.full(1, np.nan), "y": np.full(1, np.nan), "showlegend": True}
            marker = class_marker(code, 10)
            yield {
                "type": "scatter",
                "mode": "markers",
                "name": own["name"],
                "marker": marker,
                **key,
                **group,
            }
        if (codes == -1).any():
            yield trace("Other class", codes == -1, {"color": MUTED})
    elif isinstance(grid, ValueMap) and truth is not None:
        flat = len(grid.plane.axes) == 1
        style = {"color": class_colour(0)} if flat else _by_value(grid)
        yield trace("Rows", everything, style, showlegend=flat)


def value_range(grid: ValueMap) -> tuple[float, float]:
    values = grid.predicted if grid.rows.all_truth is None else grid.rows.all_truth
    return float(values.min()), float(values.max())


def target_name(grid: Grid) -> str:
    return str(getattr(grid.rows.all_truth, "name", None) or "target")


def _by_value(grid: ValueMap) -> dict[str, Any]:
    low, high = value_range(grid)
    steps = np.linspace(0, 1, len(VALUE_SCALE)).tolist()
    title = {"text": literal(target_name(grid)), "side": "right"}
    return {
        "color": grid.rows.truth,
        "cmin": low,
        "cmax": high,
        "colorscale": [[at, f"rgb{rgb}"] for at, rgb in zip(steps, VALUE_SCALE, strict=True)],
        "colorbar": {"title": title, "thickness": 12, "outlinewidth": 0},
    }


def rings(grid: Grid, points: Floats, name: str) -> Trace:
    size = marker_size(len(grid.rows.positions))
    if len(points) > _MANY_RINGS:  # at full weight they would merge into a blot
        return markers(points, "circle-open", size * 1.45, INK, name=name, width=0.35)
    return markers(points, "circle-open", size * 1.9, INK, name=name, width=size / 6.5)


def misclassified(grid: DecisionMap, points: Floats) -> list[Trace]:
    if grid.rows.truth is None:
        return []
    return [rings(grid, points[grid.verdicts != grid.rows.truth], "Misclassified")]


def probe_place(grid: Grid, probe: Probe) -> Floats:
    return grid.plane.coordinates(pd.DataFrame([probe.point]))[0]


def probe_marker(place: Any, name: str = "Probe") -> Trace:
    style: dict[str, Any] = {"outline": ACCENT, "width": 2.4, "meta": "probe", "name": name}
    return markers(place, "circle-cross", 19, "rgba(255,255,255,0.6)", **style)


def neighbour_traces(grid: Grid, centre: Floats, explanation: Explanation | None) -> list[Trace]:
    """Spokes to the probe's neighbours, and the distance's own ball around them."""
    if explanation is None or explanation.reach is None:
        return []
    ends = places(grid, explanation.reach.rows)
    around = ball(grid, centre, explanation.reach)
    fill = {"fill": "toself", "fillcolor": "rgba(133,139,155,0.12)"}
    return [
        line(around, width=1.4, dash="dot", meta="near", **fill),
        line(joined(np.array([centre, end]) for end in ends), width=1, meta="near"),
    ]
