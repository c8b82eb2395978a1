"""Letting go of an uploaded file, which Streamlit would otherwise keep until its tab closes."""

from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from classlab.runtime import memory

HELD = "held_uploads"
LARGE = 5_000_000  # Bytes. A smaller file is not worth the collector's tenth of a second.


class _Held(NamedTuple):
    ids: frozenset[str]
    size: int
    shown: bool  # In the run that is under way.


def hold(store: str, *files: Any) -> None:
    """Note that this run shows the files, whose results are kept in the session under `store`."""
    held = st.session_state.setdefault(HELD, {})
    ids = frozenset(file.file_id for file in files)
    if store in held and held[store].ids.isdisjoint(ids):  # A folder's files come a few at a time.
        release(store)
    held[store] = _Held(ids, sum(file.size for file in files), shown=True)


def release_unshown() -> None:
    """At the end of a whole run: forget each file that it did not show, and all read from it."""
    held = st.session_state.get(HELD, {})
    for store, file in list(held.items()):
        if file.shown:
            held[store] = file._replace(shown=False)
        else:
            release(store)


def release(store: str) -> None:
    file = st.session_state[HELD].pop(store)
    st.session_state.pop(store, None)
    if run := get_script_run_ctx():
        for id in file.ids:
            run.uploaded_file_mgr.remove_file(run.session_id, id)  # type: ignore[attr-defined]
    if file.size > LARGE:
        memory.tidy_now()
