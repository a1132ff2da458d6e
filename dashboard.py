"""Boundary Lab's entry point: `streamlit run dashboard.py`."""

import gc
import time
from importlib import import_module
from pathlib import Path
from threading import Thread

import streamlit as st
from threadpoolctl import threadpool_limits

from ui.assets import routes


def keep_house() -> None:
    """Imports the library while the server starts, then frees what closed tabs leave behind."""
    import_module("ui.frame")
    gc.freeze()  # later collections need not walk the libraries' own objects
    threadpool_limits(1, "blas")  # its idle threads spin, and take the cores from other users
    while True:  # Python collects only when it is busy, so a quiet server would keep their data
        time.sleep(10)
        gc.collect()


Thread(target=keep_house, daemon=True).start()
app = st.App(Path(__file__).parent / "ui" / "shell.py", routes=routes())
