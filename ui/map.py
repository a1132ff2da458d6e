"""The map component: sends a picture to static/map.js and reports what the pointer did."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from boundarylab.figures.style import Picture, class_colour, literal
from boundarylab.maps.grids import DecisionMap
from boundarylab.maps.planes import Span
from ui import assets, memory
from ui.wire import packed, readings

_HEAD_START = 0.025  # seconds


@dataclass(frozen=True)
class Sweep:
    """A picture for each stop of a setting's slider, made when the pointer reaches it."""

    setting: str
    inputs: Any  # all that the pictures depend on
    pictures: Callable[[], list[Picture]]


@dataclass(frozen=True)
class Gestures:
    """Drags that the page handles itself, in place of panning.

    `on_drag(path, handle, drag)` is called while the pointer moves and when it lifts.
    `path` is the whole drag so far, as [x, y] places; `handle` is the position in `handles` of
    the place that was grabbed, or None; `drag` is the same text for all calls of one drag.
    """

    on_drag: Callable[[list[list[float]], int | None, str], None]
    handles: Sequence[Sequence[float]] = ()
    anywhere: bool = False  # whether a drag may also start away from every handle


def show_map(
    picture: Picture,
    grids: Mapping[str, Any],
    *,
    key: str,
    space: str = "",
    on_zoom: Callable[[list[Span] | None], None] | None = None,
    on_probe: Callable[[list[float], int | None], None] | None = None,
    sweep: Sweep | None = None,
    gestures: Gestures | None = None,
    height: str | None = None,
    caption: str = "",
) -> None:
    """`grids` give the readings under the pointer. The browser keeps its zoom while `space` stays.

    Without `on_zoom` the axes are fixed. Without a CSS `height` it reaches the window's foot.
    A saved figure carries the `caption`.
    """
    reports = st.session_state.get(key) or {}
    data: dict[str, Any] = {
        "picture": packed(picture),
        "space": space,
        "height": height,
        "caption": literal(f"{next(iter(grids))}. {caption}" if _is_lone(grids) else caption),
        "zooms": on_zoom is not None,
        "probes": on_probe is not None,
        "grid": _grid_data(grids) if grids else None,
        "gestures": gestures
        and {
            "handles": [[float(at) for at in handle] for handle in gestures.handles],
            "anywhere": gestures.anywhere,
        },
        # The latest reports: the browser waits for these, even if the picture stays as it was.
        "answers": {event: (reports.get(event) or {}).get("stamp") for event in ("zoom", "drag")},
    }
    if sweep:
        token = memory.remember("sweep token", sweep.inputs, lambda: secrets.token_hex(4))
        data["sweep"] = {"setting": sweep.setting, "token": token}
        if st.session_state.get("sweep wanted") == token:
            data["sweep"]["frames"] = memory.remember(
                "sweep", token, lambda: packed(sweep.pictures())
            )

    def handler(event: str, handle: Callable[[Any], Any]) -> Callable[[], None]:
        return lambda: (report := st.session_state[key].get(event)) and handle(report)

    def dragged(report: Any) -> None:
        st.session_state["dragging"] = not report["finished"]
        if gestures:
            gestures.on_drag(report["path"], report["handle"], report["drag"])

    assets.component("map")(
        key=key,
        data=data,
        on_zoom_change=handler("zoom", lambda it: on_zoom and on_zoom(it["spans"])),
        on_probe_change=handler("probe", lambda it: on_probe and on_probe(it["place"], it["row"])),
        on_sweep_change=handler(
            "sweep", lambda it: st.session_state.update({"sweep wanted": it["token"]})
        ),
        on_drag_change=handler("drag", dragged),
    )
    # The browser draws once messages pause, so without this the map would wait for the whole page.
    time.sleep(_HEAD_START)


def _is_lone(grids: Mapping[str, Any]) -> bool:
    """Several panels have titles, but only the controls name a lone map's model."""
    return len(grids) == 1 and all(grids)


def _grid_data(grids: Mapping[str, Any]) -> dict[str, Any]:
    grid = next(iter(grids.values()))
    classes = grid.classes if isinstance(grid, DecisionMap) else ()
    axes = [
        {
            "title": axis.title,
            "home": axis.home,
            "span": span,
            "count": len(ticks),
            "levels": [str(level) for level in axis.levels],
        }
        for axis, span, ticks in zip(grid.plane.axes, grid.view, (grid.x, grid.y), strict=False)
    ]
    return {
        "axes": packed(axes),
        "classes": [
            {"label": str(label), "colour": class_colour(at)} for at, label in enumerate(classes)
        ],
        "readings": [
            memory.remember(f"readings {at}", (title, each), partial(readings, title, each))
            for at, (title, each) in enumerate(grids.items())
        ],
    }
