"""Maps with one axis: densities over the data, posteriors under them, and the thresholds."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from boundarylab.arrays import Floats
from boundarylab.digits import plain
from boundarylab.figures import points, shading
from boundarylab.figures.names import shortened
from boundarylab.figures.panels import Panel, Sheet, feature_axis, labels, line, shares
from boundarylab.figures.style import (
    INK,
    MODEL_COLOURS,
    MODEL_DASHES,
    MUTED,
    Trace,
    axis_layout,
    class_colour,
)
from boundarylab.maps.grids import DecisionMap, Grid, ValueMap
from boundarylab.maps.outlines import joined, thresholds
from boundarylab.maps.planes import Axis
from boundarylab.maps.profiles import histograms, log_odds, weighted_densities

_LABELLED_THRESHOLDS = 6
_NAMED_CURVES = 12
_STRIPS = 0.36  # the rows' strips, as a share of the curves' height


def curve_panels(
    sheet: Sheet,
    groups: Sequence[Mapping[str, Any]],
    probe: points.Probe | None,
    rows: bool,
    in_log_odds: bool,
) -> list[Panel]:
    """Draws each group of maps in a column, and returns the columns' top panels."""
    tops = []
    for column, (maps, across) in enumerate(zip(groups, shares(len(groups), 0.025), strict=True)):
        grid = next(iter(maps.values()))
        x = feature_axis(grid.plane.axes[0], grid.view[0], True, column, len(groups))
        if isinstance(grid, ValueMap):
            span = Axis.around("", np.array(points.value_range(grid))).home
            panels = [
                sheet.panel(x, _scale(points.target_name(grid), span, column), across, (0, 1))
            ]
            _draw_values(panels[0], maps, rows)
        else:
            height = max(_height(each) for group in groups for each in group.values())
            span = (-_STRIPS * height, 1.08 * height)
            upper = _scale("prior × density, π f(x)", span, column)
            upper["tickvals"] = float(f"{0.4 * height:.1g}") * np.arange(3)
            lower = _scale("posterior P(c | x)", (-0.06, 1.06), column)
            if in_log_odds:
                odds = [log_odds(each) for group in groups for each in group.values()]
                title = f"log odds against {shortened(grid.classes, 14)[str(grid.classes[0])]}"
                lower = _scale(title, Axis.around("", np.append(odds, 0)).home, column)
            bare = feature_axis(grid.plane.axes[0], grid.view[0], titled=False)
            panels = [
                sheet.panel(bare, upper, across, (0.44, 1)),
                sheet.panel(x, lower, across, (0, 0.4)),
            ]
            panels[0].marker_scale = 0.65
            _draw_data(panels[0], grid, height, rows, judged=len(maps) == 1)
            _draw_classes(panels[0], panels[1], maps, in_log_odds)
        if probe:
            for panel in panels:
                _draw_probe(panel, grid, probe, maps, marked=panel is panels[0])
        tops.append(panels[0])
    return tops


def _scale(title: str, span: tuple[float, float], column: int) -> dict[str, Any]:
    first = column == 0
    return axis_layout(title * first, range=list(span), fixedrange=True, showticklabels=first)


def _span(panel: Panel) -> list[float]:
    return list(panel.y_axis["range"])


def _height(grid: DecisionMap) -> float:
    """Room for the histograms and curves. A floored variance's spike may leave the picture."""
    bars, curves = histograms(grid), weighted_densities(grid)
    tallest = 0.0 if bars is None else float(bars[1].max())
    peak = 0.0 if curves is None else float(curves.max())
    return max(tallest, min(peak, 3 * tallest or peak)) or 1


def _draw_data(panel: Panel, grid: DecisionMap, height: float, rows: bool, judged: bool) -> None:
    truth = grid.rows.truth
    lanes = np.zeros(len(grid.rows.positions)) if truth is None else truth.clip(min=0)
    depth = (lanes + 0.7 + 0.6 * points.scatter(grid.rows.positions, 1)) / (len(grid.classes) + 0.4)
    places = np.column_stack([points.places(grid), -_STRIPS * height * depth])
    if rows:
        panel.add(*points.row_traces(grid, places))
    if bars := histograms(grid):
        for code, heights in enumerate(bars[1]):
            steps = np.column_stack([bars[0].repeat(2), np.r_[0, heights.repeat(2), 0]])
            fill = {"fill": "toself", "fillcolor": class_colour(code, 0.16)}
            panel.add(line(steps, class_colour(code, 0.35), 1, **fill))
    if judged:
        panel.add(*points.misclassified(grid, places))


def _draw_classes(upper: Panel, lower: Panel, maps: Mapping[str, Any], in_log_odds: bool) -> None:
    grids = list(maps.values())
    image = shading.dispute_shading(grids) if grids[1:] else shading.posterior_shading(grids[0])
    low, high = _span(lower)
    lower.shade(image | {"y": high, "sizey": high - low, "opacity": 0.6})
    for at, (name, grid) in enumerate(maps.items()):
        x, cells = grid.drawn(0)
        dash = MODEL_DASHES[at]
        posterior = log_odds(grid) if in_log_odds else grid.posterior[0]
        for panel, curves in ((upper, weighted_densities(grid)), (lower, posterior)):
            for code, curve in enumerate([] if curves is None else curves[cells].T):
                panel.add(line(np.column_stack([x, curve]), class_colour(code), 2.4, dash=dash))
            if curves is not None and at == 0 and len(grid.classes) <= _NAMED_CURVES:
                panel.add(_curve_names(x, curves[cells], grid.classes, _span(panel)))
        cuts = thresholds(grid)
        for panel in (upper, lower):
            style: dict[str, Any] = {"dash": dash, "name": name if grids[1:] else "Threshold"}
            width = 1.4 if len(cuts) <= _LABELLED_THRESHOLDS else 0.6
            panel.add(line(_uprights(cuts, _span(panel)), MODEL_COLOURS[at], width, **style))
        if len(cuts) <= _LABELLED_THRESHOLDS and not grid.plane.axes[0].levels:
            heights = _span(upper)[1] * (
                0.95 - 0.08 * ((at + np.arange(len(cuts)) * len(grids)) % 6)
            )
            upper.add(labels(np.column_stack([cuts, heights]), map(plain, cuts), "middle right"))


def _curve_names(x: Floats, curves: Floats, classes: Any, span: list[float]) -> Trace:
    """Each class's name under the top of its curve."""
    curves = np.nan_to_num(curves).clip(span[0], span[1])
    best = [np.flatnonzero(own >= own.max() - 0.1 * np.ptp(own)) for own in curves.T]
    at = [places[len(places) // 2] for places in best]
    return labels(np.c_[x[at], curves[at, range(len(at))]], classes, "bottom center")


def _draw_values(panel: Panel, maps: Mapping[str, Any], rows: bool) -> None:
    grid = next(iter(maps.values()))
    if grid.rows.truth is not None:
        places = np.column_stack([points.places(grid), grid.rows.truth])
        if rows:
            panel.add(*points.row_traces(grid, places))
        if len(maps) == 1:
            fitted = np.column_stack([places[:, 0], grid.verdicts])
            stems = np.stack([places, fitted, np.full_like(places, np.nan)], axis=1)
            panel.add(line(stems, "rgba(133,139,155,0.45)", 1, name="Residual"))
    for at, (name, each) in enumerate(maps.items()):
        x, cells = each.drawn(0)
        curve = np.column_stack([x, each.predicted[0, cells]])
        panel.add(
            line(curve, MODEL_COLOURS[at], 2.4, dash=MODEL_DASHES[at], name=name or "Prediction")
        )


def _draw_probe(
    panel: Panel, grid: Grid, probe: points.Probe, maps: Mapping[str, Any], marked: bool
) -> None:
    place, (low, high) = points.probe_place(grid, probe), _span(panel)
    panel.add(line(_uprights(place, [low, high]), INK, 1, dash="dot", meta="probe"))
    if marked:
        panel.add(*_window(grid, place[0], low, high, probe, maps))
        height = low + 0.7 * (high - low)
        if isinstance(grid, ValueMap) and (explanation := probe.explanations.get(next(iter(maps)))):
            height = explanation.result[0]
        panel.add(points.probe_marker([place[0], height]))


def _window(
    grid: Grid, centre: float, low: float, high: float, probe: points.Probe, maps: Mapping[str, Any]
) -> Iterator[Trace]:
    """The stretch of the axis that holds the probe's neighbours."""
    explanation = probe.explanations.get(next(iter(maps))) if len(maps) == 1 else None
    if explanation and explanation.reach:
        radius = explanation.reach.radii.get(grid.plane.axes[0].title, 0.42)
        sides = centre + radius * np.array([-1, 1, 1, -1, -1])
        corners = np.column_stack([sides, [low, low, high, high, low]])
        yield line(corners, MUTED, 1, fill="toself", fillcolor="rgba(133,139,155,0.2)", meta="near")


def _uprights(places: Floats, span: list[float]) -> Floats:
    return joined(np.column_stack([[place, place], span]) for place in places)
