"""As the server starts: open a browser, and load the first page's code while that gets ready."""

import gc
import inspect
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pkgutil import walk_packages
from threading import Thread

from classlab.runtime import imports, memory
from classlab.runtime.threads import ONE_THREAD, later
from classlab.ui.common import downloads, server

FOR_WORKERS = [f"classlab.{name}" for name in ("runs.live", "diagnosis.causes", "evaluate.remote")]
FOR_PAGES = [f"classlab.ui.{name}" for name in ("draw", "play", "make", "train", "evaluate")]
FOR_PAGES += [f"classlab.ui.{name}" for name in ("compare", "learn", "classroom", "hosting")]
FOR_PAGES += ["classlab.inside", "classlab.lessons", "classlab.explore"]
SLOW_IMPORTS = [f"scipy.{name}" for name in ("linalg", "ndimage", "sparse", "spatial")]
# Seconds. The thread that sends the answers gives up Python's lock at every message, and would
# otherwise wait 5 ms each time to get it back from a page that is being made.
SWITCH_INTERVAL = 0.0005
SETTLING = 2.5  # Seconds that the first page has the processor to itself.


def _get_ready() -> None:
    pool = import_module("classlab.runtime.pool").shared()
    pool.serves_many = lambda: not server.SITE.private
    _load_pages()
    pool.warm_up("shared", *FOR_WORKERS)
    if server.SITE.has_class:  # One student's wait for these would hold up everyone else.
        import_module("classlab.compare.comparison").warm_up()
        for name in SLOW_IMPORTS:
            import_module(name)
    else:  # Compare opens on our own models, which need no scikit-learn.
        pool.warm_up("brief", "classlab.compare.scoring")
    import_module("classlab.lessons.contents").prepare()
    gc.freeze()


def _load_pages() -> None:
    """Do what each page's first visit would have to."""
    for package in map(import_module, FOR_PAGES):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    import_module("streamlit.emojis")  # Which the first verdict would wait for.
    import_module("classlab.catalog").pretrained("reader")
    import_module("classlab.figures.templates").compile_all()
    import_module("classlab.lessons.contents").page()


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
    imports.take_turns()
    os.environ.update(ONE_THREAD)  # Before NumPy is loaded.
    sys.setswitchinterval(SWITCH_INTERVAL)
    later(SETTLING, _get_ready)
    downloads.install()
    server.begin(app)
    server.announce()
    Thread(target=_load_and_keep_tidy, daemon=True).start()
    yield
    await server.end()
