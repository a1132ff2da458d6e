"""A sheet of linked panels, and the few kinds of mark that go on them.

Marks that change with the model are `live`: the dashboard repaints those alone, and leaves the
axes and the rows as they are. Images and annotations are always live.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from boundarylab.arrays import Floats
from boundarylab.figures.names import LONGEST_TITLE, abridged
from boundarylab.figures.style import INK, PAPER, Picture, Trace, axis_layout, base_layout, literal
from boundarylab.maps.planes import Axis, Span

_LONGEST_LEGEND_ROW = 8  # classes
_TITLES_IN_A_ROW = 56  # characters that fit along all the panels of a small sheet
_LONGEST_LEVEL = 16


def line(points: Floats, colour: str = INK, width: float = 1.6, **more: Any) -> Trace:
    style = {"color": colour, "width": width, "dash": more.pop("dash", "solid")}
    return _live(points, mode="lines", line=style, **more)


def markers(points: Floats, symbol: str, size: float, colour: str = INK, **more: Any) -> Trace:
    """Live markers can be a circle, circle-open, cross or circle-cross."""
    outline = {"color": more.pop("outline", PAPER), "width": more.pop("width", 1.2)}
    style = {"symbol": symbol, "size": size, "color": colour, "line": outline}
    return _live(points, mode="markers", marker=style, **more)


def labels(points: Floats, texts: Any, position: str = "middle center", **more: Any) -> Trace:
    words = [literal(text) for text in texts]
    font = {"color": INK, "size": 14, "shadow": "auto"}
    return _live(points, mode="text", text=words, textposition=position, textfont=font, **more)


def _live(points: Floats, name: str | None = None, **more: Any) -> Trace:
    x, y = np.asarray(points, dtype=float).reshape(-1, 2).T
    legend = {"showlegend": False} if name is None else {"name": literal(name), "showlegend": True}
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "meta": "live",
        "hoverinfo": "skip",
        **legend,
        **more,
    }


def feature_axis(
    axis: Axis, span: Span, titled: bool = True, at: int = 0, among: int = 1
) -> dict[str, Any]:
    """Along several panels a long title stands once, or it would run into its neighbours."""
    named = titled and (len(axis.title) * among <= _TITLES_IN_A_ROW or at == (among - 1) // 2)
    layout = axis_layout(axis.title if named else "", range=list(span), showgrid=False)
    if axis.levels:
        layout["tickvals"] = list(range(len(axis.levels)))
        layout["ticktext"] = [literal(level) for level in axis.levels]
    return {**layout, "type": "linear", "showticklabels": titled}


@dataclass
class Panel:
    sheet: "Sheet"
    x: str  # plotly's names for its axes
    y: str
    marker_scale: float = 1  # a small panel takes smaller markers

    @property
    def y_axis(self) -> dict[str, Any]:
        return dict(self.sheet.layout[f"yaxis{self.y[1:]}"])

    def add(self, *traces: Trace) -> None:
        for trace in traces:
            if "marker" in trace and np.isfinite(trace["x"]).any():
                size = trace["marker"]["size"] * self.marker_scale
                trace = {**trace, "marker": {**trace["marker"], "size": size}}
            # Each name stands in the legend once, however many panels have it.
            entry = trace.get("name"), trace.get("legendrank")  # a class may be called "Probe"
            listed = trace.get("showlegend", False) and entry not in self.sheet.listed
            if listed:
                self.sheet.listed.add(entry)
            self.sheet.data.append(
                {**trace, "xaxis": self.x, "yaxis": self.y, "showlegend": listed}
            )

    def shade(self, image: dict[str, Any]) -> None:
        self.sheet.layout["images"].append({**image, "xref": self.x, "yref": self.y})

    def title(self, text: str) -> None:
        place = {"x": 0, "y": 1, "xref": f"{self.x} domain", "yref": f"{self.y} domain"}
        anchors = {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        self.sheet.layout["annotations"].append({"text": literal(text), **place, **anchors})


@dataclass
class Sheet:
    """Panels share their x span, and their y span unless it is `fixedrange`."""

    data: list[Trace] = field(default_factory=list)
    layout: dict[str, Any] = field(default_factory=lambda: base_layout(images=[], annotations=[]))
    listed: set[tuple[Any, Any]] = field(default_factory=set)
    panels: list[Panel] = field(default_factory=list)

    def panel(self, x: dict[str, Any], y: dict[str, Any], across: Span, up: Span) -> Panel:
        suffix = str(len(self.panels) + 1) if self.panels else ""
        self.layout[f"xaxis{suffix}"] = {**x, "domain": list(across), "anchor": f"y{suffix}"}
        self.layout[f"yaxis{suffix}"] = {**y, "domain": list(up), "anchor": f"x{suffix}"}
        if suffix:
            self.layout[f"xaxis{suffix}"]["matches"] = "x"
            if not y.get("fixedrange"):
                self.layout[f"yaxis{suffix}"]["matches"] = "y"
        self.panels.append(Panel(self, f"x{suffix}", f"y{suffix}"))
        return self.panels[-1]

    def picture(self, classes: Sequence[object] = (), titles: int = LONGEST_TITLE) -> Picture:
        layout = {**self.layout, "legend": {**self.layout["legend"]}}
        if layout["annotations"]:
            layout["margin"] = {**layout["margin"], "t": 54}
            layout["legend"] |= {"y": 1.06}
        if len(classes) > _LONGEST_LEGEND_ROW:
            layout["legend"] = {"tracegroupgap": 0, "font": {"size": 12}}
        return abridged({"data": self.data, "layout": layout}, classes, titles, _LONGEST_LEVEL)


def shares(count: int, gap: float) -> list[Span]:
    """[0, 1] cut into `count` equal parts with `gap` between them."""
    size = (1 - gap * (count - 1)) / count
    return [(at * (size + gap), min(at * (size + gap) + size, 1)) for at in range(count)]
