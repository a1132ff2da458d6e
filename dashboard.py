"""Boundary Lab's entry point: `streamlit run dashboard.py`."""

from pathlib import Path
from threading import Thread

import streamlit as st

from ui import assets, housekeeping

Thread(target=housekeeping.get_ready, daemon=True).start()
app = st.App(
    Path(__file__).parent / "ui" / "shell.py",
    routes=assets.routes(),
    lifespan=housekeeping.lifespan,
    on_script_error=housekeeping.apologize,
)
