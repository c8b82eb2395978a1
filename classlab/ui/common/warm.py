"""Load the first page's code and data while the browser is still loading its own."""

import inspect
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread

from classlab.runtime import memory


def _load() -> None:
    import_module("classlab.catalog").built_in("digits")
    for name in ("common.frame", "common.controls", "common.item_menu", "data.browse"):
        import_module(f"classlab.ui.{name}")
    import_module("PIL.Image").preinit()
    import_module("numpy.ma")
    inspect.stack()  # Streamlit calls this before its first element, and the first call is slow.


@asynccontextmanager
async def warm_up(app: object) -> AsyncIterator[None]:
    memory.share_one_heap()
    Thread(target=_load, daemon=True).start()
    yield
