"""Rename and delete things in the workspace."""

import streamlit as st

from classlab.experiment.settings import Settings
from classlab.ui.common import session, show


def manage(id: str, name: str, what: str) -> None:
    """A small menu for one item."""
    workspace, key = session.workspace(), f"name_{id}"
    with st.popover("Rename or delete"):
        st.text_input(
            "Name",
            name,
            max_chars=80,
            key=key,
            on_change=session.when_changed(key, name, lambda new: workspace.rename(id, new)),
        )
        st.button(f"Delete this {what} for good", on_click=_delete, args=(id,), key=f"delete_{id}")


def _delete(id: str) -> None:
    session.workspace().delete(id)
    if session.settings().data == id:
        st.session_state.settings = Settings()


def damaged(group: str) -> None:
    """Say which of a group's files could not be opened. They are left as they are."""
    ids = sorted(id for id in session.workspace().damaged if id.startswith(f"{group}/"))
    if ids:
        files = show.plain(", ".join(f"{id}.json" for id in ids[:5]))
        st.warning(f"Left out as damaged, or from a newer Classifier Lab: {files}.")
