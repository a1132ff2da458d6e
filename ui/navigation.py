"""The pages, in the order of the menu."""

from pathlib import Path

import streamlit as st

_FOLDER = Path(__file__).parents[1] / "pages"
NAMES = ("explore", "compare", "features", "evaluate", "predict", "simulate", "lessons", "data")
WITH_OWN_DATA = ("simulate", "lessons")
WITH_HOLD_OUT = ("", "compare")  # the first page has no path


def page(name: str) -> st.Page:
    return st.Page(_FOLDER / f"{name}.py", title=name.title(), default=name == NAMES[0])


def pages() -> dict[str, st.Page]:
    return {name: page(name) for name in NAMES}
