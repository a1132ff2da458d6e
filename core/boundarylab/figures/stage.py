"""Panels on a plane that stays still while points and distributions are moved about on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.figures import shading
from boundarylab.figures.panels import Sheet, labels, line, markers
from boundarylab.figures.points import marker_size
from boundarylab.figures.regions import region_panels
from boundarylab.figures.style import (
    ACCENT,
    INK,
    MODEL_COLOURS,
    MODEL_DASHES,
    MUTED,
    PAPER,
    Picture,
    Trace,
    axis_layout,
    base_layout,
    class_colour,
    class_marker,
    class_symbol,
    literal,
)
from boundarylab.maps.grids import DecisionMap, Grid
from boundarylab.maps.outlines import boundaries, class_shapes, ellipse
from boundarylab.maps.planes import Plane
from boundarylab.maps.rows import Rows
from boundarylab.simulation.experiments import Resampled
from boundarylab.simulation.presets import Clouds

TRUTH = "#e5352b"
# Pink and brown are too like that red, so they come last here.
_COLOURS = [MODEL_COLOURS[at] for at in (0, 2, 4, 5, 3, 1)]
_NOWHERE = np.full(2, np.nan)  # for a mark that stands in the legend alone


@dataclass(frozen=True)
class Layer:
    """What one panel has to itself."""

    image: dict[str, Any] | None = None
    marks: Sequence[Trace] = field(default_factory=list)

    def under(self, *marks: Trace) -> "Layer":
        return Layer(self.image, [*self.marks, *marks])


def stage_picture(plane: Plane, layers: Mapping[str, Layer], common: Sequence[Trace]) -> Picture:
    """A panel for each layer, by title, with the `common` marks on top of every one."""
    view = tuple(axis.home for axis in plane.axes)
    blank = Grid(
        model=None, plane=plane, view=view, x=(), y=(), rows=Rows(None, pd.DataFrame(), None)
    )
    sheet = Sheet()
    panels = region_panels(sheet, blank, len(layers))
    for panel, (title, layer) in zip(panels, layers.items(), strict=True):
        if layer.image:
            panel.shade(layer.image)
        panel.add(*layer.marks, *(mark for mark in common if "meta" not in mark))
        panel.marker_scale = 1  # rows shrink with the panel, but handles must stay easy to grab
        panel.add(*(mark for mark in common if "meta" in mark))
        if title:
            panel.title(title)
        for name in (panel.x, panel.y):  # a frame, so that an empty canvas can be seen
            sheet.layout[f"{name[0]}axis{name[1:]}"]["mirror"] = True
    return sheet.picture([unescape(mark["name"]) for mark in common if "legendrank" in mark])


def fit_layer(grid: DecisionMap) -> Layer:
    boundary = line(boundaries(grid), width=2.4, name="Fitted")
    return Layer(shading.posterior_shading(grid), [boundary])


def overlay_layer(maps: Mapping[str, DecisionMap]) -> Layer:
    lines = [
        line(boundaries(grid), _COLOURS[at], 3, dash=MODEL_DASHES[at], name=title)
        for at, (title, grid) in enumerate(maps.items())
    ]
    return Layer(None, lines)


def resampled_layer(fits: Resampled) -> Layer:
    each = line(fits.boundaries, "rgba(125,131,149,0.6)", 1.1, name="One sample's boundary")
    average = line(boundaries(fits.average), width=3, name="Their average")
    return Layer(shading.posterior_shading(fits.average) | {"opacity": 0.7}, [each, average])


def fitted_ellipses(grid: DecisionMap) -> list[Trace]:
    shapes = enumerate(class_shapes(grid))
    rings = [line(outline, class_colour(code), 2.6, dash="dash") for code, (_, outline) in shapes]
    return [*rings, line(_NOWHERE, MUTED, 2, dash="dash", name="95% ellipse")]


def other_boundary(grid: DecisionMap, name: str) -> Trace:
    return line(boundaries(grid), width=1.8, dash="dot", name=name)


def class_points(points: Any, codes: Ints, classes: Sequence[object]) -> Iterator[Trace]:
    """One trace a class. A class with no point still stands in the legend."""
    for code, label in enumerate(classes):
        own = np.asarray(points, dtype=float)[codes == code]
        x, y = own.T if len(own) else _NOWHERE[:, None]
        yield {
            "type": "scatter",
            "mode": "markers",
            "name": literal(label),
            "x": x,
            "y": y,
            "marker": class_marker(code, marker_size(len(codes))),
            "showlegend": True,
            "legendrank": code + 1,
        }


def sample_points(X: pd.DataFrame, y: pd.Series) -> list[Trace]:
    return [*class_points(X, y.cat.codes.to_numpy(), y.cat.categories)]


def bayes_boundary(grid: DecisionMap, error: float) -> Trace:
    return line(boundaries(grid), TRUTH, 3, dash="dash", name=f"Bayes, true error {error:.1%}")


def cloud_marks(scene: Clouds) -> Iterator[Trace]:
    """Each true mean, as a handle, inside the ellipse that holds 95% of its cloud."""
    classes = list(scene.truth.classes_)
    for name, cloud in scene.clouds.items():
        normal, code = cloud.normal(), classes.index(name[0])
        yield line(ellipse(normal.mean, normal.covariance), class_colour(code), 1.6)
        yield from handle(normal.mean, name, class_colour(code))
    yield markers(_NOWHERE, "circle", 13, PAPER, outline=MUTED, width=4, name="True mean: drag it")


def handle(place: Any, name: str = "", colour: str = ACCENT) -> list[Trace]:
    """Something to drag."""
    disc = markers(place, "circle", 24, PAPER, outline=colour, width=4)
    return [
        markers(place, "circle", 30, INK, width=0),
        disc,
        *([labels(place, [name])] if name else []),
    ]


def outlier_marks(place: Floats, code: int) -> list[Trace]:
    ring = markers(place, "circle-open", 26, ACCENT, width=3, name="Outlier: drag it")
    return [markers(place, "circle", 12, class_colour(code)), ring]


def error_picture(
    errors: pd.DataFrame, across: str, up: str, bayes_error: float, mark: float | None = None
) -> Picture:
    """A curve for each column against a logarithmic index, over the Bayes error.

    With `mark`, a place on the index, it is laid out to stand small beside a map.
    """
    x = errors.index.to_numpy(dtype=float)

    def curve(name: object, y: Any, colour: str, dash: str, **more: Any) -> Trace:
        style = {"color": colour, "dash": dash, "width": 3}
        words = {"name": literal(name), "hovertemplate": "%{y:.1%} at %{x}"}
        return {"type": "scatter", "x": x, "y": y, "line": style, **words, **more}

    mode = "lines+markers" if len(x) < 30 else "lines"
    data = [
        curve(name, own.to_numpy(), _COLOURS[at], MODEL_DASHES[at], mode=mode)
        | {"marker": {"symbol": class_symbol(at), "size": 8}}
        for at, (name, own) in enumerate(errors.items())
    ]
    floor = np.full(len(x), bayes_error)
    data.append(curve(f"Bayes error {bayes_error:.1%}", floor, TRUTH, "dash", mode="lines"))
    ticks = [step * 10**power for power in range(4) for step in (1, 2, 3, 5)]
    layout = base_layout(
        xaxis=axis_layout(across, type="log", tickvals=ticks),
        yaxis=axis_layout(up, tickformat=".1~%"),
    )
    if mark is not None:
        upright = {"type": "line", "x0": mark, "x1": mark, "y0": 0, "y1": 1, "yref": "paper"}
        layout["legend"] = {"x": 0.02, "y": 1, "font": {"size": 12}, "tracegroupgap": 0}
        layout["margin"]["t"] = 8
        layout["shapes"] = [upright | {"line": {"color": MUTED, "width": 2}}]
    return {"data": data, "layout": layout}
