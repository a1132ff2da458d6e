"""The lessons' own pictures: Fisher's line, the sigmoid on three scales, and the likelihood."""

from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats
from boundarylab.digits import plain
from boundarylab.figures.panels import Sheet, feature_axis, labels, line, markers, shares
from boundarylab.figures.stage import Layer, class_points, handle, sample_points, stage_picture
from boundarylab.figures.style import (
    ACCENT,
    INK,
    MUTED,
    Picture,
    Trace,
    axis_layout,
    base_layout,
    class_colour,
    neutral,
)
from boundarylab.maps.outlines import joined
from boundarylab.simulation.experiments import Sample
from boundarylab.simulation.lessons.normals import Shadow
from boundarylab.simulation.lessons.odds import COEFFICIENTS, LINE, Chance
from boundarylab.simulation.presets import PLANE

_HANDLE_AT, _BELL_SCALE = 5.3, 7  # in the plane's units
_SCALES = {
    "log_odds": ("log odds η", (-12, 12)),
    "odds": ("odds", (-2, 42)),
    "probability": ("probability P", (-0.08, 1.08)),
}
_DEPTH = 24  # how far below its top the likelihood is drawn


def shadow_picture(sample: Sample, shadow: Shadow) -> Picture:
    """The rows, their feet on the line, and a normal curve over each class's feet."""
    (X, y), along = sample, shadow.direction
    codes, across = y.cat.codes.to_numpy(), np.array([-along[1], along[0]])
    feet = np.outer(shadow.positions, along)
    marks = [*sample_points(X, y), line(np.outer([-9, 9], along), width=2.4)]
    for code, (mean, variance) in enumerate(zip(shadow.means, shadow.variances, strict=True)):
        own, steps = codes == code, np.linspace(-3.5, 3.5, 71)
        heights = _BELL_SCALE * np.exp(-(steps**2) / 2) / np.sqrt(2 * np.pi * variance)
        bell = np.outer(mean + steps * np.sqrt(variance), along) + np.outer(heights, across)
        drops = joined(np.stack([X.to_numpy()[own], feet[own]], axis=1))
        marks += [
            line(drops, class_colour(code, 0.2), 1),
            line(bell, class_colour(code), 3, fill="toself", fillcolor=class_colour(code, 0.25)),
            markers(feet[own], "circle", 7, class_colour(code), width=0),
            labels(bell[len(bell) // 2] + 0.4 * across, [y.cat.categories[code]]),
        ]
    marks += handle(np.outer([-_HANDLE_AT, _HANDLE_AT], along))
    picture = stage_picture(PLANE, {"": Layer()}, marks)
    # A projection looks square only if both axes have the same scale.
    picture["layout"]["xaxis"]["constrain"] = "domain"
    picture["layout"]["yaxis"] |= {"constrain": "domain", "scaleanchor": "x"}
    return picture


def criterion_picture(curve: pd.Series, degrees: float, value: float) -> Picture:
    whole = {"x": curve.index.to_numpy(), "y": curve.to_numpy(), "line": {"color": INK}}
    here = {"x": [degrees], "y": [value], "marker": {"color": ACCENT, "size": 12}}
    x = axis_layout("angle of the line", range=[0, 180], dtick=45, ticksuffix="°")
    layout = base_layout(xaxis=x, yaxis=axis_layout("criterion J"), showlegend=False)
    layout["margin"]["t"] = 8
    data = [whole | {"mode": "lines"}, here | {"mode": "markers"}]
    return {"data": [{"type": "scatter", **trace} for trace in data], "layout": layout}


def odds_picture(intercept: float, slope: float, x: float) -> Picture:
    """The same line as log odds, odds and probability, one under another."""
    sheet, (axis,) = Sheet(), LINE.axes
    xs = np.linspace(*axis.home, 481)
    curve, here = Chance.at(xs, intercept, slope), Chance.at(x, intercept, slope)
    evens, rows = Chance(np.zeros(2)), shares(len(_SCALES), 0.08)[::-1]
    for (scale, (title, span)), up in zip(_SCALES.items(), rows, strict=True):
        y = axis_layout(title, range=list(span), fixedrange=True, showgrid=False)
        panel = sheet.panel(feature_axis(axis, axis.home, titled=up[0] == 0), y, (0, 1), up)
        value, heights = getattr(here, scale), getattr(curve, scale).clip(max=2 * span[1])
        panel.title(f"{title} = {plain(value, 3)}")
        panel.add(
            line(
                np.c_[axis.home, getattr(evens, scale)],
                MUTED,
                1.2,
                dash="dash",
                name="An even chance",
            ),
            line(np.c_[xs, heights], neutral(1), 3),
            line(np.c_[[x, x], span], ACCENT, 1.4, dash="dot"),
            markers(np.array([x, value]), "circle", 14, ACCENT),
        )
    return sheet.picture()


def likelihood_picture(surface: tuple[Floats, ...], path: Floats, here: Any) -> Picture:
    """Contours of the log-likelihood, Newton's steps so far, and the coefficients in hand."""
    across, up, heights = surface
    top = 2 * np.floor(heights.max() / 2)
    numbered = {"showlabels": True, "labelfont": {"color": INK, "size": 12}}
    contours: Trace = {
        "type": "contour",
        "x": across,
        "y": up,
        "z": heights,
        "contours": {"start": top - _DEPTH, "end": top, "size": 2, **numbered},
        "colorscale": [[0, neutral(0)], [1, neutral(0.1)]],
        "line": {"color": MUTED, "width": 0.8},
        "showscale": False,
    }
    steps = [line(path, width=2), markers(path, "circle", 9)]
    layer = Layer(None, [contours, *steps, *handle(here)])
    return stage_picture(COEFFICIENTS, {"Log-likelihood": layer}, [])


def sigmoid_picture(sample: Sample, intercept: float, slope: float) -> Picture:
    """The rows at 0 and 1, each joined to the curve: the shorter the stems, the likelier."""
    X, y = sample
    x, codes, xs = X["x"].to_numpy(), y.cat.codes.to_numpy(), np.linspace(-4, 5, 181)
    rows, fitted = np.c_[x, codes], np.c_[x, Chance.at(x, intercept, slope).probability]
    data = [
        line(joined(np.stack([rows, fitted], axis=1)), MUTED, 1),
        line(np.c_[xs, Chance.at(xs, intercept, slope).probability], ACCENT, 3),
        *class_points(rows, codes, y.cat.categories),
    ]
    up = axis_layout("P(yes | x)", range=[-0.05, 1.05], showgrid=False)
    layout = base_layout(xaxis=axis_layout("x", range=[-4, 5], showgrid=False), yaxis=up)
    layout["margin"]["t"] = 54
    return {"data": data, "layout": layout}
