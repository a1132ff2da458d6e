"""Small charts beside a map: class densities and residuals."""

from typing import Any

import numpy as np
import pandas as pd

from boundarylab.evaluation.scores import ValueScores
from boundarylab.figures.names import abridged
from boundarylab.figures.style import (
    MODEL_DASHES,
    MUTED,
    Picture,
    axis_layout,
    base_layout,
    class_colour,
    literal,
    neutral,
    picture,
)
from boundarylab.maps.rows import MOST_DRAWN


def density_picture(curves: pd.DataFrame) -> Picture:
    """One curve a class, over the feature that indexes them."""
    data = [
        {
            "type": "scatter",
            "x": curves.index.to_numpy(),
            "y": curve.to_numpy(),
            "name": literal(label),
            "mode": "lines",
            "line": {"color": class_colour(code), "dash": MODEL_DASHES[code % len(MODEL_DASHES)]},
            "fill": "tozeroy",
            "fillcolor": class_colour(code, 0.12),
        }
        for code, (label, curve) in enumerate(curves.items())
    ]
    axes = {"xaxis": axis_layout(curves.index.name), "yaxis": axis_layout("density f(x)")}
    layout = base_layout(**axes)
    layout["legend"] |= {"font": {"size": 12}, "x": 1, "xanchor": "right", "maxheight": 0.3}
    return abridged({"data": data, "layout": layout}, curves.columns, titles=36)


@picture.register(ValueScores)
def residual_picture(scores: ValueScores, **options: Any) -> Picture:
    count = len(scores.truth)
    drawn = np.random.default_rng(0).choice(count, min(count, MOST_DRAWN), replace=False)
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": scores.predicted[drawn],
        "y": scores.residuals[drawn],
        "marker": {"color": neutral(0.7), "size": 6},
    }
    sampled = f" (a sample of {MOST_DRAWN:,} rows)" * (count > MOST_DRAWN)
    residual = axis_layout("residual y − ŷ", zeroline=True, zerolinecolor=MUTED)
    layout = base_layout(xaxis=axis_layout(f"prediction ŷ{sampled}"), yaxis=residual)
    return {"data": [points], "layout": layout}
