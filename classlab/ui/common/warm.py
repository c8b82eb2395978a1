"""As the server starts: open a browser, and load the first page's code while that gets ready."""

import inspect
import os
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread

import streamlit as st
from streamlit.web.server import server_util

from classlab.runtime import memory
from classlab.runtime.threads import ONE_THREAD, later

FOR_WORKERS = [f"classlab.{name}" for name in ("runs.live", "diagnosis.causes", "evaluate.remote")]
SETTLING = 2.5  # Seconds that the first page has the processor to itself.


def _start_a_worker() -> None:
    import_module("classlab.runtime.pool").shared().warm_up("shared", *FOR_WORKERS)


def _load() -> None:
    import_module("classlab.catalog").built_in("digits")
    import_module("classlab.ui.common.frame")
    inspect.stack()  # Streamlit calls this before its first element, and the first call is slow.


def _address() -> str:
    """Where the dashboard is. By now the server holds its port, whichever it found free."""
    host = server_util.get_display_address(st.get_option("server.address") or "localhost")
    return server_util.get_url(f"[{host}]" if ":" in host else host)


@asynccontextmanager
async def start_up(app: object) -> AsyncIterator[None]:
    memory.share_one_heap()
    os.environ.update(ONE_THREAD)  # Before NumPy is loaded.
    Thread(target=_load, daemon=True).start()
    later(SETTLING, _start_a_worker)
    if not st.get_option("server.headless"):  # Streamlit itself opens none for an `st.App`.
        Thread(target=webbrowser.open, args=(_address(),), daemon=True).start()
    yield
