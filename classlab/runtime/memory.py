"""Keep a server that runs all day from holding on to memory that it no longer uses."""

import ctypes
import gc
import os
import platform
import sys
from functools import lru_cache
from importlib import import_module
from time import monotonic

from classlab.runtime.threads import later

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Let each thread reuse what another has freed. Call this before any thread starts.

    Linux otherwise keeps up to eight heaps a core. Every click and every run has its own thread,
    so each heap would in time grow to hold the largest arrays. Arrow would keep one more.
    """
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def tidy_soon() -> None:
    """Free closed tabs' arrays, which wait in cycles and are too few to wake Python's collector.

    Streamlit would collect after every click, which takes a tenth of a second. This does it at
    most twice a minute, once the page has been drawn.
    """
    _tidy_once_in(int(monotonic() // 30))


@lru_cache(1)
def _tidy_once_in(half_minute: int) -> None:
    later(3, tidy_now)


def tidy_now() -> None:
    """Hand back to the system all that is no longer used, such as a large file's cells."""
    gc.collect()
    if "pyarrow" in sys.modules:  # Importing it waits for a thread that is still loading it.
        import_module("pyarrow").default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
