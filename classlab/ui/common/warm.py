"""As the server starts: open a browser, and load the first page's code while that gets ready."""

import inspect
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread

from classlab.runtime import memory
from classlab.runtime.threads import ONE_THREAD, later
from classlab.ui.common import server

FOR_WORKERS = [f"classlab.{name}" for name in ("runs.live", "diagnosis.causes", "evaluate.remote")]
SETTLING = 2.5  # Seconds that the first page has the processor to itself.


def _start_a_worker() -> None:
    import_module("classlab.runtime.pool").shared().warm_up("shared", *FOR_WORKERS)


def _load() -> None:
    import_module("classlab.catalog").built_in("digits")
    import_module("classlab.ui.common.frame")
    inspect.stack()  # Streamlit calls this before its first element, and the first call is slow.


def _load_and_keep_tidy() -> None:
    _load()
    import_module("classlab.hosting.running").keep_tidy()


@asynccontextmanager
async def start_up(app: object) -> AsyncIterator[None]:
    memory.share_one_heap()
    os.environ.update(ONE_THREAD)  # Before NumPy is loaded.
    later(SETTLING, _start_a_worker)
    server.begin(app)
    server.announce()
    Thread(target=_load_and_keep_tidy, daemon=True).start()
    yield
    await server.end()
