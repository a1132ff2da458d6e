"""What every lesson is made of: a row of controls, a picture, and words beside it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from boundarylab.figures.maps import map_picture
from boundarylab.figures.points import Probe
from boundarylab.maps.planes import Point
from boundarylab.methods.account import Explanation
from boundarylab.methods.parameters import Number
from ui import controls, settings
from ui.map import Gestures, show_map
from ui.simulation import parts


def toolbar() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom", key="toolbar")


def stage() -> tuple[Any, Any]:
    """Containers for the picture and for the words."""
    with st.container(horizontal=True, gap="medium", key="stage"):
        return st.container(key="picture", gap="xsmall"), st.container(key="side", gap="xsmall")


def slider(declared: Number, default: float, width: int = 195) -> Any:
    """The setting `lesson.NAME`."""
    return controls.slider(f"lesson.{declared.name}", declared, default, width)


def value(declared: Number, default: float) -> Any:
    return controls.slid_to(f"lesson.{declared.name}", declared, default)


def reset_button(*names: str) -> None:
    """Puts these `lesson.` settings back as the lesson's words describe them."""
    mine = {f"lesson.{name}" for name in names}
    st.button(
        "Reset",
        on_click=settings.drop,
        args=(mine.__contains__,),
        type="tertiary",
        icon=":material/restart_alt:",
        disabled=mine.isdisjoint(settings.everything()),
    )


def follow(on_place: Callable[[list[float]], None]) -> Gestures:
    """A press or a drag anywhere on the picture."""
    return Gestures(lambda path, *_: on_place(path[-1]), anywhere=True)


def prose(markdown: str) -> None:
    """Our own words only."""
    st.markdown(markdown)


def question(asked: str, answer: str) -> None:
    with st.container(key="question", gap="xsmall"):
        st.markdown(f"**Question.** {asked}")
        with st.expander("Show the answer", key=f"answer:{asked}"):
            st.markdown(answer)


def probed_map(
    grid: Any, setting: str, default: list[float], key: str
) -> tuple[Point, Explanation]:
    """A map whose probe is a setting. Returns the probe, and the arithmetic there."""
    point = grid.plane.point(parts.place(setting, default, grid.plane))
    explanation = grid.model.explain(point)
    show_map(
        map_picture({"": grid}, probe=Probe(point, {"": explanation})),
        {"": grid},
        key=key,
        on_probe=lambda place, _: parts.put_place(setting, place, grid.plane),
    )
    return point, explanation
