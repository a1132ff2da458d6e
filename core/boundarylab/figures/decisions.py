"""What a classifier decided: the confusion matrix, and curves over every threshold."""

from collections.abc import Callable
from typing import Any

import numpy as np

from boundarylab.arrays import Floats
from boundarylab.evaluation.scores import ClassScores
from boundarylab.evaluation.thresholds import Curves, operating_point
from boundarylab.figures.errors import guide
from boundarylab.figures.names import abridged
from boundarylab.figures.style import (
    ACCENT,
    INK,
    PAPER,
    Picture,
    Trace,
    axis_layout,
    base_layout,
    confusion_tint,
    literal,
    picture,
)

_MOST_NUMBERED = 20  # classes
_MOST_POINTS = 600
LONGEST_LABEL = 16
_UNIT = {"range": [-0.02, 1.03], "tickformat": ".0%", "hoverformat": ".1%", "fixedrange": True}


@picture.register(ClassScores)
def confusion_picture(scores: ClassScores, **options: Any) -> Picture:
    """A cell's `customdata` is true × classes + predicted."""
    counts, size = scores.confusion, len(scores.classes)
    depth = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    tints = [
        confusion_tint(true, said, share)
        for (true, said), share in np.ndenumerate((0.03 + 0.47 * depth).round(3))
    ]
    numbers = np.arange(size**2).reshape(size, size).tolist()
    cells = {
        "type": "heatmap",
        "z": numbers,  # each cell has a colour of its own on the scale
        "colorscale": [[at / (size**2 - 1), tint] for at, tint in enumerate(tints)],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": counts.astype(str).tolist(),
        "texttemplate": "%{text}" if size <= _MOST_NUMBERED else "",
        "textfont": {"color": INK, "size": 16 if size <= 4 else 11},
        "customdata": numbers,
        "hovertext": [
            [literal(f"{true}, predicted {said}") for said in scores.classes]
            for true in scores.classes
        ],
        "hovertemplate": "%{hovertext}: %{text}<extra></extra>",
    }
    names: dict[str, Any] = {
        "tickvals": list(range(size)),
        "ticktext": [*map(literal, scores.classes)],
    }
    names["tickfont"] = {"size": float(np.clip(380 / size, 8, 14))}
    bare = {"showgrid": False, "showline": False, "ticks": "", "fixedrange": True, **names}
    layout = base_layout(
        xaxis=axis_layout("predicted class", side="top", **bare),
        yaxis=axis_layout("true class", autorange="reversed", **bare),
        margin={"l": 40, "r": 4, "t": 44, "b": 4},
    )
    return abridged({"data": [cells], "layout": layout}, ticks=LONGEST_LABEL)


@picture.register(Curves)
def roc_picture(curves: Curves, decided: ClassScores | None = None, **options: Any) -> Picture:
    """With `decided`, a dot marks those decisions."""
    data = [guide([0, 1], [0, 1]), _curve(curves.false_alarms, curves.recall)]
    if decided is not None:
        alarms, recall, _ = _point(curves, decided)
        data.append(_dot(alarms, recall))
    return _unit_square(data, "false alarms (1 − specificity)", f"recall of {curves.label}")


def precision_picture(curves: Curves, decided: ClassScores | None = None) -> Picture:
    share = curves.precision[-1]
    data = [guide([0, 1], [share, share]), _curve(curves.recall, curves.precision, "vh")]
    if decided is not None:
        data.append(_dot(*_point(curves, decided)[1:]))
    return _unit_square(data, f"recall of {curves.label}", "precision")


def calibration_picture(curves: Curves, decided: ClassScores | None = None) -> Picture:
    bins = curves.calibration
    sizes = 6 + 12 * np.sqrt(bins["rows"] / bins["rows"].max())
    points = _curve(bins["posterior"].to_numpy(), bins["observed"].to_numpy()) | {
        "mode": "lines+markers",
        "marker": {"size": sizes.tolist(), "color": INK, "opacity": 1},
        "text": bins["rows"].astype(str).tolist(),
        "hovertemplate": "%{text} rows: %{x} said, %{y} seen<extra></extra>",
        "cliponaxis": False,
    }
    data = [guide([0, 1], [0, 1]), points]
    return _unit_square(data, f"mean posterior of {curves.label}", "observed share")


CURVES: dict[str, Callable[[Curves, ClassScores], Picture]] = {
    "roc": roc_picture,
    "precision": precision_picture,
    "calibration": calibration_picture,
}


def _point(curves: Curves, decided: ClassScores) -> tuple[float, float, float]:
    return operating_point(decided, list(decided.classes).index(curves.label))


def _curve(x: Floats, y: Floats, shape: str = "linear") -> Trace:
    """A long curve keeps points at even steps along its length."""
    if len(x) > _MOST_POINTS:
        length = np.r_[0, np.hypot(np.diff(x), np.diff(y)).cumsum()]
        kept = np.unique(length.searchsorted(np.linspace(0, length[-1], _MOST_POINTS)))
        x, y = x[kept], y[kept]
    line = {"color": INK, "width": 2, "shape": shape}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "x+y"}


def _dot(x: float, y: float) -> Trace:
    marker = {"size": 13, "color": ACCENT, "line": {"color": PAPER, "width": 1.5}}
    place = {"x": np.array([x]), "y": np.array([y]), "cliponaxis": False, "hoverinfo": "x+y"}
    return {"type": "scatter", "mode": "markers", "marker": marker, **place}


def _unit_square(data: list[Trace], across: str, up: str) -> Picture:
    axes = {"xaxis": axis_layout(across, **_UNIT), "yaxis": axis_layout(up, **_UNIT)}
    layout = base_layout(**axes, showlegend=False)
    layout["margin"] |= {"t": 8, "r": 14}
    return abridged({"data": data, "layout": layout}, titles=32)
