"""Buttons that open a lesson's or a simulation's set-up on another page."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from ui import dataset, navigation, settings, show
from ui.dataset import Dataset

_AS_WRITTEN = {"encoding": "utf-8", "separator": ",", "decimal": ".", "header_row": 1}
_OF_THE_LAST_MAP = {"view", "axes", "zoom", "odds", "fill", "task"}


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
    if own is None or own.origin:
        wanted = _button(label, **look)
    else:
        with st.popover(label, disabled=look.get("disabled", False)), st.container(width=300):
            show.text(f"These rows will take the place of {own.name} in this tab.")
            wanted = _button("Replace my file", type="primary")
    if wanted:
        content = pd.concat(rows, axis="columns").to_csv(index=False).encode()
        options = _AS_WRITTEN | {"keep_as_typed": [rows[1].name]}
        made = replace(Dataset.read(name, content, options), origin=st.session_state["page"])
        dataset.use(made)
        *features, target = made.table.frame.columns
        _go(page, {"target": target, "features": features, **chosen})


def _button(label: str, **look: Any) -> bool:
    return st.button(label, **navigation.ONWARD, **look)


def _go(page: str, chosen: Mapping[str, Any]) -> None:
    """Models that the set-up names start from their defaults, so the picture is the same."""
    slots = {*chosen.get("models", ()), chosen.get("method")}
    settings.drop(dataset.is_about_data)
    settings.drop(lambda name: name in _OF_THE_LAST_MAP or name.partition(".")[0] in slots)
    for name, value in chosen.items():
        settings.put(name, value)
    st.switch_page(navigation.page(page))
