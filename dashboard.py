"""Boundary Lab's entry point: `streamlit run dashboard.py`."""

from pathlib import Path

import streamlit as st

from ui import assets, housekeeping

app = st.App(
    Path(__file__).parent / "ui" / "shell.py",
    routes=assets.routes(),
    lifespan=housekeeping.lifespan,
    on_script_error=housekeeping.apologize,
)
