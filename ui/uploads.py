"""An uploader that hands over each file once and keeps no copy."""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


def take(label: str, key: str, **look: Any) -> tuple[str, bytes] | None:
    """The name and content of a file that has just arrived. Call `done` when it is dealt with."""
    turn = st.session_state.setdefault(f"{key}:turn", 0)
    file = st.file_uploader(label, key=f"{key}:{turn}", **look)
    return (file.name, file.getvalue()) if file else None


def done(key: str) -> None:
    """Empties the uploader on the next run. Streamlit would hold the file until the tab closes."""
    file = st.session_state[f"{key}:{st.session_state[f'{key}:turn']}"]
    st.session_state[f"{key}:turn"] += 1
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
