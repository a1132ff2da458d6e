"""What the server does by itself: it gets ready, owns up to faults, and tidies after visitors."""

import asyncio
import gc
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from threadpoolctl import threadpool_limits

_BETWEEN_ROUNDS = 10  # seconds


def get_ready() -> None:
    # Arrow's own allocator never hands back what its finished threads have freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    MultiPartParser.spool_max_size = 0  # an upload never passes through the disk
    usual = sys.getswitchinterval()
    sys.setswitchinterval(usual / 20)  # or the server would wait for the import at every step
    gc.disable()
    import_module("ui.frame")
    sys.setswitchinterval(usual)
    import_module("chardet")  # for the first upload
    gc.freeze()  # later collections need not walk the libraries' own objects
    gc.enable()
    threadpool_limits(1, "blas")  # its idle threads spin, and take the cores from other users


def apologize(error: Exception) -> bool:
    """Stands in for Streamlit's message about an uncaught error, which it has already logged."""
    st.html(
        "<div class='bl-note bl-refusal bl-crash' role='alert'><p>Boundary Lab met a fault of its "
        "own, and could not finish this page. Your data and settings are still here: undo the "
        "last change, or open another page. The server's log has the details.</p></div>"
    )
    return True


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    Thread(target=get_ready, daemon=True).start()
    rounds = asyncio.create_task(_tidy())
    yield
    rounds.cancel()


async def _tidy() -> None:
    """Left alone, a quiet server would keep the data of closed tabs for ever."""
    known: set[AppSession] = set()
    while True:
        await asyncio.sleep(_BETWEEN_ROUNDS)
        # Streamlit drops the expired sessions only when it lists them.
        present = {info.session for info in Runtime.instance()._session_mgr.list_sessions()}
        any_left = _empty(known - present)
        known = present
        gc.collect()
        if any_left:  # the allocator would keep what is free
            import_module("pyarrow").system_memory_pool().release_unused()


def _empty(sessions: set[AppSession]) -> bool:
    """Streamlit's own loop holds on to the last session, and `gc.freeze` to the first."""
    for session in sessions:
        session.shutdown()
        session.session_state.clear()
        session.session_state._new_widget_state.widget_metadata.clear()  # callbacks hold data too
    return bool(sessions)
