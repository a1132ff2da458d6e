"""Boundary Lab's entry point: `streamlit run dashboard.py`."""

import gc
from importlib import import_module
from pathlib import Path
from threading import Thread

import streamlit as st
from threadpoolctl import threadpool_limits

from ui.assets import routes


def warm_up() -> None:
    """Imports the library while the server starts and the browser loads."""
    import_module("ui.frame")
    gc.freeze()  # later collections need not walk the libraries' own objects
    threadpool_limits(1, "blas")  # its idle threads spin, and take the cores from other users


Thread(target=warm_up, daemon=True).start()
app = st.App(Path(__file__).parent / "ui" / "shell.py", routes=routes())
