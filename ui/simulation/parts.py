"""What Simulate and the lessons share: sliders, places, and handing a set-up to another page."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.maps.planes import Plane
from boundarylab.methods.parameters import Number
from ui import assets, controls, dataset, navigation, settings, show
from ui.dataset import Dataset

_AS_WRITTEN = {"encoding": "utf-8", "separator": ",", "decimal": ".", "header_row": 1}
_OF_THE_LAST_MAP = {"view", "axes", "zoom", "odds", "fill", "task"}


def style() -> None:
    st.html(assets.STATIC / "teaching.css")


def number(name: str, label: str, help: str, least: float, most: float, step: float) -> Number:
    """A slider with even stops."""
    stops = np.arange(least, most + step / 2, step).round(6) + 0.0
    return Number(
        name=name, label=label, help=help, stops=tuple(stops.tolist()), least=least, most=most
    )


def place(name: str, default: Any, plane: Plane) -> Any:
    """A setting that is a place on `plane`."""

    def parse(texts: list[str]) -> list[float]:
        values = [controls.to_finite([text]) for text in texts]
        spans = [axis.home for axis in plane.axes]
        if len(values) != len(spans) or not all(
            low <= value <= high for value, (low, high) in zip(values, spans, strict=True)
        ):
            raise ValueError("it is not a place on the map.")
        return values

    return settings.read(name, default, parse)


def put_place(name: str, values: Sequence[float], plane: Plane) -> None:
    axes = zip(values, plane.axes, strict=False)
    settings.put(name, [float(np.clip(value, *axis.home)) for value, axis in axes])


def problem_of(X: pd.DataFrame, y: pd.Series) -> Problem:
    """For rows of our own making, which need no checks."""
    return Problem(X=X, y=y, gappy=X, regression=False, left_out=0, filled=0, notes=[])


def open_sample(page: str, key: str, chosen: Mapping[str, Any]) -> None:
    """A button that opens one of the app's samples on `page`, with these settings."""
    if _button(f"Open in {page.title()}"):
        dataset.use_sample(key)
        _go(page, chosen)


def open_rows(
    page: str,
    name: str,
    rows: tuple[pd.DataFrame, pd.Series],
    chosen: Mapping[str, Any],
    label: str = "",
    **look: Any,
) -> None:
    """The same for rows of our own. It asks first if they would replace the user's file."""
    label, own = label or f"Open in {page.title()}", dataset.own()
    if own is None or own is st.session_state.get("handed over"):
        wanted = _button(label, **look)
    else:
        with st.popover(label, disabled=look.get("disabled", False)), st.container(width=300):
            show.text(f"These rows will take the place of {own.name} in this tab.")
            wanted = _button("Replace my file", type="primary")
    if wanted:
        content = pd.concat(rows, axis="columns").to_csv(index=False).encode()
        options = _AS_WRITTEN | {"keep_as_typed": [rows[1].name]}
        st.session_state["handed over"] = made = Dataset.read(name, content, options)
        dataset.use(made)
        *features, target = made.table.frame.columns
        _go(page, {"target": target, "features": features, **chosen})


def _button(label: str, **look: Any) -> bool:
    return st.button(label, icon=":material/arrow_forward:", icon_position="right", **look)


def _go(page: str, chosen: Mapping[str, Any]) -> None:
    """Models that the set-up names start from their defaults, so the picture is the same."""
    slots = {*chosen.get("models", ()), chosen.get("method")}
    settings.drop(lambda name: name in _OF_THE_LAST_MAP or name.partition(".")[0] in slots)
    for name, value in chosen.items():
        settings.put(name, value)
    st.switch_page(navigation.page(page))
