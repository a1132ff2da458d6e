"""The pages, in the order of the menu."""

from pathlib import Path
from typing import Any

import streamlit as st

_FOLDER = Path(__file__).parents[1] / "pages"
NAMES = ("explore", "compare", "features", "evaluate", "predict", "simulate", "lessons", "data")
WITH_OWN_DATA = ("simulate", "lessons")
WITH_HOLD_OUT = ("", "compare")  # the first page has no path
# The look of a button or link that leads to another page.
ONWARD: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}


def page(name: str) -> st.Page:
    return st.Page(_FOLDER / f"{name}.py", title=name.title(), default=name == NAMES[0])


def pages() -> dict[str, st.Page]:
    return {name: page(name) for name in NAMES}
