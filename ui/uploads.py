"""An uploader that hands over each file once and keeps no copy."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Result = TypeVar("Result")


def take(
    label: str, key: str, handle: Callable[[str, bytes], Result], **look: Any
) -> Result | None:
    """What `handle` makes of the name and content of a file that has just arrived, if one has."""
    place = st.empty()

    def uploader() -> Any:
        turn = st.session_state.setdefault(f"{key}:turn", 0)
        return place.file_uploader(label, key=f"{key}:{turn}", **look)

    if not (file := uploader()):
        return None
    with st.spinner("Reading the file…"):
        result = handle(file.name, file.getvalue())
    st.session_state[f"{key}:turn"] += 1
    uploader()
    context: Any = get_script_run_ctx()  # Streamlit would hold the file until the tab closes
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return result
