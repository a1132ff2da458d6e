"""Features: small maps of the best pairs, the score of every pair, and importances."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.errors import InputError
from boundarylab.evaluation.folds import sample_rows
from boundarylab.figures import points, shading
from boundarylab.figures.errors import curves_picture
from boundarylab.figures.names import abridged, shortened
from boundarylab.figures.panels import Sheet, feature_axis, line, shares
from boundarylab.figures.style import (
    INK,
    MUTED,
    Picture,
    axis_layout,
    base_layout,
    literal,
    neutral,
    picture,
)
from boundarylab.maps.grids import DecisionMap
from boundarylab.maps.outlines import boundaries
from boundarylab.maps.rows import Rows

GALLERY_COLUMNS = 4
_MOST_NUMBERED = 9  # features, in the table of all pairs
_MOST_POINTS = 240  # in a small map


@picture.register(pd.DataFrame)
def frame_picture(frame: pd.DataFrame, regression: bool = False, **options: Any) -> Picture:
    """The library's tables are told apart by their columns."""
    if "cv_error" in frame:
        return curves_picture({"": frame}, regression)
    if "importance" in frame:
        return importance_picture(frame, regression)
    if list(frame.columns[:2]) == ["x", "y"] and {"accuracy", "rmse"} & set(frame.columns):
        return pairs_picture(frame)
    raise InputError("There is no figure for this table. Pass a curve or a ranking as it came.")


def gallery_picture(maps: Mapping[str, Any]) -> Picture:
    """Small maps on axes of their own, by title. A point's `customdata` is its map's number."""
    sheet, lines = Sheet(), -(-len(maps) // GALLERY_COLUMNS)
    across = shares(min(max(len(maps), 2), GALLERY_COLUMNS), 0.05)
    up = shares(lines, 0.3 / lines)[::-1]
    for number, (title, grid) in enumerate(maps.items()):
        axes = [feature_axis(*each) for each in zip(grid.plane.axes, grid.view, strict=True)]
        for axis in axes:
            axis["title"] |= {"standoff": 4, "font": {"size": 13}}
            axis |= {"showticklabels": False, "ticks": "", "fixedrange": True}
        row, column = divmod(number, GALLERY_COLUMNS)
        panel = sheet.panel(axes[0], axes[1], across[column], up[row])
        sheet.layout[f"xaxis{panel.x[1:]}"].pop("matches", None)
        panel.title(title)
        if isinstance(grid, DecisionMap):
            panel.shade(shading.posterior_shading(grid))
            panel.add(line(boundaries(grid), width=1.1))
        else:
            panel.shade(shading.value_shading(grid, *points.value_range(grid)))
        few = _thinned(grid)
        for trace in points.row_traces(few, points.places(few)):
            size = trace["marker"]["size"] * 0.55  # each symbol keeps its own proportion
            marker = trace["marker"] | {"size": size, "line": {"width": 0}, "opacity": 0.85}
            marker.pop("colorbar", None)
            hover = {"customdata": [number] * len(trace["x"]), "hoverinfo": "none"}
            kept = {key: trace[key] for key in trace if key not in ("text", "hovertemplate")}
            look = {"marker": marker, "showlegend": isinstance(grid, DecisionMap)}
            panel.add(kept | hover | look)
    drawn = sheet.picture(getattr(grid, "classes", ()), titles=22)
    # However far from a row the pointer is, it is then over that row's map.
    drawn["layout"] |= {"hoverdistance": -1, "margin": {"l": 26, "r": 6, "t": 54, "b": 30}}
    drawn["layout"]["legend"] |= {"itemsizing": "constant"}
    if "y" in drawn["layout"]["legend"]:  # a share of the height, which must clear the titles
        drawn["layout"]["legend"]["y"] = 1 + 0.13 / lines
    return drawn


def pairs_picture(ranking: pd.DataFrame) -> Picture:
    """Every pair's score, the features of the best first. `customdata` is the pair's rank."""
    names = pd.Index(pd.unique(ranking[["x", "y"]].to_numpy().ravel()))
    measure = str(ranking.columns[2])
    x, y = names.get_indexer(ranking["x"]), names.get_indexer(ranking["y"])
    scores, ranks = np.full((2, len(names), len(names)), np.nan)
    cell = np.maximum(x, y), np.minimum(x, y)
    scores[cell], ranks[cell] = ranking[measure], np.arange(len(ranking))
    style = ".4" if measure == "rmse" else ".1%"
    full, cut = [*map(literal, names)], shortened(names)
    short = [literal(cut[str(name)]) for name in names]
    cells = {
        "type": "heatmap",
        "z": scores[1:, :-1],
        "customdata": ranks[1:, :-1],
        "text": [[f"{across} and {up}" for across in short[:-1]] for up in short[1:]],
        "hovertemplate": f"%{{text}}: %{{z:{style}}}<extra></extra>",
        "hoverongaps": False,
        "colorscale": [[0, neutral(0.06)], [1, neutral(0.75)]],
        "reversescale": measure == "rmse",
        "colorbar": {"title": {"text": measure}, "thickness": 12, "tickformat": style},
        "xgap": 1,
        "ygap": 1,
        "texttemplate": f"%{{z:{style}}}" if len(names) <= _MOST_NUMBERED else "",
        "textfont": {"color": INK, "size": 13},
    }
    bare = {"showgrid": False, "tickvals": list(range(len(names) - 1)), "tickfont": {"size": 12}}
    layout = base_layout(
        xaxis=axis_layout(ticktext=full[:-1], tickangle=-45, **bare),
        yaxis=axis_layout(ticktext=full[1:], autorange="reversed", **bare),
    )
    return abridged({"data": [cells], "layout": layout})


def importance_picture(found: pd.DataFrame, regression: bool = False) -> Picture:
    places = list(range(len(found)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": found["importance"].to_numpy(),
        "y": places,
        "error_x": {"array": found["se"].to_numpy(), "color": INK, "thickness": 1.2, "width": 0},
        "marker": {"color": neutral(0.85)},
        "hoverinfo": "x",
    }
    name, style = ("RMSE", "") if regression else ("error rate", ".3~%")
    title = f"rise in held-out {name} when shuffled, ± 1 SE"
    names = {"tickvals": places, "ticktext": [*map(literal, found["feature"])]}
    layout = base_layout(
        xaxis=axis_layout(title, tickformat=style, side="top", zeroline=True, zerolinecolor=MUTED),
        yaxis=axis_layout(range=[len(found) - 0.4, -0.6], showgrid=False, **names),
        margin={"l": 58, "r": 16, "t": 50, "b": 24},
    )
    return abridged({"data": [bars], "layout": layout})


def _thinned(grid: Any) -> Any:
    rows = grid.rows
    codes = rows.truth if isinstance(grid, DecisionMap) else np.zeros(len(rows.frame), dtype=int)
    kept = rows.positions[sample_rows(codes, _MOST_POINTS)]
    return replace(grid, rows=Rows(rows.model, rows.X.iloc[kept], rows.all_truth.iloc[kept]))
