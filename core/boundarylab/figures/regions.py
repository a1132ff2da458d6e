"""Maps with two axes: regions or a surface, boundaries, class shapes and feature arrows."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from boundarylab.arrays import Floats
from boundarylab.figures import points, shading
from boundarylab.figures.panels import Panel, Sheet, feature_axis, labels, line, markers, shares
from boundarylab.figures.style import INK, MODEL_COLOURS, MODEL_DASHES, MUTED, Trace, class_colour
from boundarylab.maps.grids import DecisionMap, Grid
from boundarylab.maps.outlines import boundaries, class_shapes, joined, region_centres

_MOST_ARROWS = 6
_LABEL_HEIGHT = 0.05  # as a share of the sheet
_CLASSES_TOLD_BY_SHAPE = 6


def region_panels(sheet: Sheet, grid: Grid, count: int) -> list[Panel]:
    columns = 2 if count == 4 else min(count, 3)
    across, up = shares(columns, 0.025), shares(-(-count // columns), 0.08)[::-1]
    panels = []
    for at in range(count):
        row, column = divmod(at, columns)
        x = feature_axis(grid.plane.axes[0], grid.view[0], at + columns >= count, column, columns)
        y = feature_axis(grid.plane.axes[1], grid.view[1], column == 0, row, len(up))
        if count > columns and not x["showticklabels"]:
            x["ticks"] = ""
        panels.append(sheet.panel(x, y, across[column], up[row]))
        panels[-1].marker_scale = 1 if count <= 2 else 0.7
    return panels


def draw_regions(
    panel: Panel, maps: Mapping[str, Any], probe: points.Probe | None, rows: bool
) -> None:
    """One model's map, or several models' boundaries over where they disagree."""
    (title, grid), *others = maps.items()
    places = points.places(grid)
    if rows:
        panel.add(*points.row_traces(grid, places))
    if others:
        panel.shade(shading.dispute_shading(list(maps.values())))
        for at, (name, each) in enumerate(maps.items()):
            style: dict[str, Any] = {"dash": MODEL_DASHES[at], "name": name}
            panel.add(line(boundaries(each), MODEL_COLOURS[at], 2.2, **style))
        disputed = np.any([other.verdicts != grid.verdicts for _, other in others], axis=0)
        panel.add(points.rings(grid, places[disputed], "Disputed row"))
        key = "rgba({},{},{},0.4)".format(*shading.DISPUTED)
        panel.add(markers(np.full(2, np.nan), "square", 12, key, name="Models disagree"))
    elif isinstance(grid, DecisionMap):
        panel.shade(shading.posterior_shading(grid))
        panel.add(*_shapes(grid), line(boundaries(grid)), *points.misclassified(grid, places))
        panel.add(*_region_names(grid, places))
    else:
        panel.shade(shading.value_shading(grid, *points.value_range(grid)))
    low, high = panel.y_axis["domain"]
    panel.add(*_arrows(grid, _LABEL_HEIGHT / (high - low)))
    if probe:
        centre = points.probe_place(grid, probe)
        explanation = None if others else probe.explanations.get(title)
        panel.add(*points.neighbour_traces(grid, centre, explanation), points.probe_marker(centre))


def _region_names(grid: DecisionMap, places: Floats) -> Iterator[Trace]:
    """No region is told by colour alone: a few classes by their rows' shapes, or else by name.

    The largest comes first, since a name that would lie on an earlier one is left out.
    """
    told = len(grid.classes) <= _CLASSES_TOLD_BY_SHAPE and grid.rows.truth is not None
    centres, codes = region_centres(grid, places, grid.rows.truth if told else np.array(-1))
    if len(codes):
        yield labels(centres, grid.classes[codes])


def _shapes(grid: DecisionMap) -> Iterator[Trace]:
    shapes = class_shapes(grid)
    for code, (mean, outline) in enumerate(shapes):
        yield line(outline, class_colour(code), 1.6, dash="dash")
        yield markers(mean, "cross", 15, class_colour(code), outline=INK)
    if shapes:
        yield markers(np.full(2, np.nan), "cross", 12, MUTED, name="Mean and 95% ellipse")


def _arrows(grid: Grid, label_height: float) -> Iterator[Trace]:
    """Each feature's correlations with the axes, drawn from the average row."""
    if (loadings := grid.plane.arrows()) is None:
        return
    strongest = loadings.iloc[np.argsort(-np.hypot(*loadings.to_numpy().T))[:_MOST_ARROWS]]
    size = np.array([high - low for low, high in (axis.home for axis in grid.plane.axes)])
    room = np.array([min(-low, high) for low, high in (axis.home for axis in grid.plane.axes)])
    tips = 0.7 * (room / size).min() * strongest.to_numpy()  # as shares of the picture
    heading = np.arctan2(tips[:, 1], tips[:, 0])
    barbs = [
        tips - 0.018 * np.column_stack([np.cos(heading + turn), np.sin(heading + turn)])
        for turn in (0.4, -0.4)
    ]
    strokes = np.stack([0 * tips, tips, barbs[0], tips, barbs[1]], axis=1) * size
    yield line(joined(strokes), width=1.2)
    for side, position in ((1, "middle right"), (-1, "middle left")):
        own = np.flatnonzero((tips[:, 0] >= 0) == (side == 1))
        if not len(own):
            continue
        own = own[np.argsort(tips[own, 1])]
        spots = _stacked(tips[own] * [side, 1], label_height) * [side, 1]
        yield line(joined(np.stack([tips[own], spots], axis=1) * size), width=1, dash="dot")
        yield labels(spots * size, strongest.index[own], position)


def _stacked(tips: Floats, height: float) -> Floats:
    """Places for the names of rising `tips`. Those too close together form a column beside them."""
    steps = height * np.arange(len(tips))
    nearest = isotonic_regression(tips[:, 1] - steps)
    starts, sizes = nearest.blocks[:-1], np.diff(nearest.blocks)
    across = np.maximum.reduceat(tips[:, 0], starts) + 0.05 * (sizes > 1)
    return np.column_stack([across.repeat(sizes), nearest.x + steps])
