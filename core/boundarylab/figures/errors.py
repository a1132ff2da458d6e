"""Held-out error: by method, against a parameter or the training rows, and the Q-Q plot."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.evaluation.comparison import Comparison, error_text
from boundarylab.evaluation.covariances import Diagnosis
from boundarylab.evaluation.tuning import best_value
from boundarylab.figures.names import LONGEST_TITLE, abridged
from boundarylab.figures.style import (
    ACCENT,
    FAINT,
    INK,
    MODEL_COLOURS,
    MUTED,
    Picture,
    Trace,
    axis_layout,
    base_layout,
    class_marker,
    class_symbol,
    literal,
    picture,
)

_AXES = {"k": "neighbours K", "rows": "training rows", "pooling": "pooling (0 is QDA, 1 is LDA)"}
_UNEVEN = ("penalty",)  # values that grow by factors stand evenly apart


def error_axis(regression: bool, rows: str = "", **more: Any) -> dict[str, Any]:
    name = "RMSE" if regression else "error rate"
    return axis_layout(f"{name} {rows}".strip(), tickformat="" if regression else ".3~%", **more)


def guide(x: Any, y: Any) -> Trace:
    """A dotted line to compare with."""
    style = {"color": MUTED, "width": 1, "dash": "dot"}
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **quiet}


@picture.register(Comparison)
def comparison_picture(comparison: Comparison, **options: Any) -> Picture:
    table = comparison.table
    places = np.arange(len(table))
    colours = [
        MUTED if title == comparison.baseline else ACCENT if title == comparison.best else INK
        for title in table.index
    ]
    data: list[Trace] = []
    for place, row, colour in zip(places.tolist(), table.itertuples(), colours, strict=True):
        bar = {"array": [row.high - row.error], "arrayminus": [row.error - row.low]}
        data.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [row.error],
                "y": [place],
                "cliponaxis": False,
                "marker": {"size": 11, "color": colour},
                "error_x": {**bar, "color": colour, "thickness": 2, "width": 0},
                "hoverinfo": "skip",
            }
        )
    # Each figure stands after its own interval, where it cannot be taken for a neighbour's.
    figures = [literal(f"  {error_text(error, comparison.regression)}") for error in table["error"]]
    ends = {"x": table["high"].fillna(table["error"]).to_numpy(), "y": places, "cliponaxis": False}
    words = {"mode": "text", "text": figures, "textposition": "middle right", "hoverinfo": "skip"}
    data.append({"type": "scatter", **ends, **words})
    names = {"tickvals": places.tolist(), "ticktext": [*map(literal, table.index)]}
    rows = "on held-out rows, with its 95% interval"
    layout = base_layout(
        xaxis=error_axis(comparison.regression, rows, rangemode="tozero"),
        yaxis=axis_layout(range=[len(table) - 0.5, -0.5], showgrid=False, fixedrange=True, **names),
        showlegend=False,
    )
    layout["margin"] |= {"t": 6, "r": 44}
    return abridged({"data": data, "layout": layout}, ticks=LONGEST_TITLE)


def curves_picture(
    curves: Mapping[str, pd.DataFrame], regression: bool = False, chosen: str | None = None
) -> Picture:
    """Curves of error against their first column, by title. The `chosen` one has a band of ± SE.

    A point's `customdata` is the number of its curve, and its own.
    """
    chosen = next(iter(curves)) if chosen is None else chosen
    name = str(curves[chosen].columns[0])
    data = []
    for number, (title, curve) in enumerate(curves.items()):
        colour, lead = MODEL_COLOURS[number % len(MODEL_COLOURS)], title == chosen
        line = {"type": "scatter", "x": _places(curve[name]), "legendgroup": literal(title)}
        if lead:
            error, spread = curve["cv_error"].to_numpy(), curve["cv_se"].to_numpy()
            band = {**line, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
            data.append({**band, "y": (error - spread).clip(min=0), "showlegend": False})
            filled = {"fill": "tonexty", "fillcolor": FAINT, "name": "± 1 SE", "legendrank": 2000}
            data.append({**band, "y": error + spread, **filled, "legendgroup": "band"})
        for column, rows in (("cv_error", "held-out"), ("train_error", "training")):
            if column not in curve:
                continue
            held = column == "cv_error"
            label = literal(f"{title}: {rows}" if title else f"{rows} rows")
            style = {"color": colour, "width": 2.4 if lead and held else 1.3}
            data.append(
                {
                    **line,
                    "y": curve[column].to_numpy(),
                    "name": label,
                    "mode": "lines+markers" if held else "lines",
                    "marker": {"size": 6 if lead else 4, "symbol": class_symbol(number)},
                    "opacity": 1 if lead else 0.55,
                    "line": style | {"dash": "solid" if held else "dot"},
                    "customdata": [[number, at] for at in range(len(curve))],
                    "hovertemplate": f"{label}<br>%{{x}}: %{{y}}<extra></extra>",
                }
            )
    if "rows" not in curves[chosen]:
        data.append(_lowest(curves[chosen], name))
    kind = "category" if name in _UNEVEN else "linear"
    layout = base_layout(
        xaxis=axis_layout(_AXES.get(name, name), type=kind),
        yaxis=error_axis(regression, rangemode="tozero", hoverformat=".4" if regression else ".2%"),
    )
    layout["legend"] |= {"traceorder": "grouped" if len(curves) > 1 else "normal"}
    return {"data": data, "layout": layout}


def _places(values: pd.Series) -> Any:
    return [f"{value:g}" for value in values] if values.name in _UNEVEN else values.to_numpy()


def _lowest(curve: pd.DataFrame, name: str) -> Trace:
    best = curve[curve[name] == best_value(curve[name], curve["cv_error"])]
    ring = {"symbol": "circle-open", "size": 17, "color": INK, "line": {"width": 2}}
    place = {"x": _places(best[name]), "y": best["cv_error"].to_numpy(), "cliponaxis": False}
    legend = {"name": "lowest", "legendgroup": "band", "legendrank": 2001}
    return {
        "type": "scatter",
        "mode": "markers",
        "marker": ring,
        "hoverinfo": "skip",
        **place,
        **legend,
    }


@picture.register(Diagnosis)
def quantile_picture(diagnosis: Diagnosis, **options: Any) -> Picture:
    """Rows of a normal class lie along the diagonal."""
    far = max(each["expected"].max() for each in diagnosis.quantiles.values())
    data = [guide([0, far], [0, far])]
    for code, (label, each) in enumerate(diagnosis.quantiles.items()):
        data.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": literal(label),
                "x": each["expected"].to_numpy(),
                "y": each["observed"].to_numpy(),
                "marker": class_marker(code, 6.5) | {"opacity": 0.8},
            }
        )
    layout = base_layout(
        xaxis=axis_layout(f"expected if normal (χ², {diagnosis.terms} df)"),
        yaxis=axis_layout("Mahalanobis D²"),
    )
    layout["legend"]["maxheight"] = 0.25
    return abridged({"data": data, "layout": layout}, diagnosis.quantiles)
