"""Draw: the tools, and the line-up's boundaries following each stroke."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem, Reading
from boundarylab.evaluation.scores import score
from boundarylab.export.predictions import safe_csv
from boundarylab.figures import stage
from boundarylab.figures.panels import labels
from boundarylab.maps.rows import MOST_DRAWN
from boundarylab.simulation.drawing import Drawing
from boundarylab.wording import counted
from ui import controls, handover, memory, settings, show
from ui.map import Gestures, show_map
from ui.simulation import parts, sketchpad
from ui.simulation.lineup import Lineup

_TOOLS = {"spray": "Spray", "add": "Add", "move": "Move", "erase": "Erase"}
_HINTS = {
    "spray": "Drag to spray points of class {}.",
    "add": "Click to add one point of class {}.",
    "move": "Drag any point. Take one far away to see what an outlier does.",
    "erase": "Drag over points to erase them.",
}
_CLASS = "workspace.drawing_class"  # means nothing without the drawing, so it is never linked
_HEIGHT = "clamp(400px, 100vh - 13.3rem, 62cqw)"


def problem() -> Problem:
    drawing = sketchpad.current()
    return memory.remember("drawn rows", drawing, lambda: parts.problem_of(*drawing.sample()))


def sidebar() -> None:
    drawing, rows = sketchpad.current(), problem()
    show.subheading("Start again from")
    sketchpad.starts()
    empty = not len(drawing.codes)
    show.subheading(f"Your drawing: {counted(len(drawing.codes), 'point')}")
    handover.open_rows(
        "compare",
        "drawing.csv",
        (rows.X, rows.y),
        {"task": "classes"},
        "Use it as the data",
        disabled=len(rows.y.cat.categories) < 2,
    )
    st.download_button(
        "Download CSV",
        lambda: safe_csv(pd.concat([rows.X, rows.y], axis="columns"), Reading()),
        "drawing.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        disabled=empty,
    )
    show.text("A link does not hold a drawing. Save the workspace to keep it.", small=True)


def canvas(models: Lineup) -> None:
    drawing, rows = sketchpad.current(), models.problem
    tool, code = _tools(drawing)
    fitted = models.maps(drawing.plane, rows) if len(rows.y.cat.categories) > 1 else {}
    maps = {title: drawing.widened(grid) for title, grid in fitted.items()}
    errors = {title: score(g.model, rows.X, rows.y).error for title, g in fitted.items()}
    layers = models.layers(maps, "training error", errors)
    marks = [*stage.class_points(drawing.points, drawing.codes, drawing.classes)]
    if not len(drawing.codes):
        middle = np.mean([axis.home for axis in drawing.plane.axes], axis=1)
        marks.append(labels(middle, ["Draw two classes here"]))

    def dragged(path: list[list[float]], handle: int | None, drag: str) -> None:
        edits = {
            "spray": partial(Drawing.sprayed, path=path, code=code),
            "add": partial(Drawing.added, places=path[-1], code=code),
            "move": partial(Drawing.moved, index=handle or 0, place=path[-1]),
            "erase": partial(Drawing.erased, path=path),
        }
        sketchpad.change(edits[tool], drag)

    moving = tool == "move"
    show_map(
        stage.stage_picture(drawing.plane, layers, marks),
        maps,
        key="draw map",
        gestures=Gestures(dragged, drawing.points.tolist() if moving else (), not moving),
        height=_HEIGHT,
    )
    # Below the map, so that nothing moves under the pointer during a stroke.
    full = f"The drawing has its limit of {MOST_DRAWN:,} points. Erase some to add more."
    limit = [full] * (len(drawing.codes) >= MOST_DRAWN)
    show.notes([*limit, *models.notes({title: grid.model for title, grid in maps.items()})])


def _tools(drawing: Drawing) -> tuple[str, int]:
    """The tool in hand, and the position of the class that it draws."""

    def new_class() -> None:
        sketchpad.change(Drawing.with_class)
        settings.put(_CLASS, len(sketchpad.current().classes))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tool = controls.segments("Tool", "draw.tool", _TOOLS, label_visibility="collapsed")
        names = {str(at + 1): name for at, name in enumerate(drawing.classes)}
        if len(names) <= 4 and max(map(len, drawing.classes)) <= 10:
            literal = {key: show.verbatim(name) for key, name in names.items()}
            chosen = controls.segments("Class", _CLASS, literal, label_visibility="collapsed")
        else:
            chosen = controls.select(
                "Class", _CLASS, names, label_visibility="collapsed", width=150
            )
        st.button("New class", icon=":material/add:", on_click=new_class, type="tertiary")
        with st.container(key="hint"):
            lacking = len(drawing.codes) and len(set(drawing.codes.tolist())) < 2
            hint = _HINTS[tool].format(names[chosen])
            show.text(hint + " A boundary needs a second class." * bool(lacking), small=True)
        sketchpad.history_buttons()
    return tool, int(chosen) - 1
