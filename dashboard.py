"""Boundary Lab's entry point: `streamlit run dashboard.py`."""

from pathlib import Path

import streamlit as st

from ui.assets import routes

app = st.App(Path(__file__).parent / "ui" / "shell.py", routes=routes())
