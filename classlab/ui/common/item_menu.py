"""Rename and delete things in the workspace."""

import streamlit as st

from classlab.experiment.settings import Settings
from classlab.runs import record
from classlab.ui.common import session, show

LISTED = 5  # The most runs or files that a warning names.


def manage(id: str, name: str, what: str) -> None:
    """A small menu for one item.

    Delete works only once its box is ticked. A double click cannot do both, and the box belongs
    to this item, so a second click cannot reach the item that takes its place.
    """
    workspace, key = session.workspace(), f"name_{id}"
    with st.popover("Rename or delete", key=f"menu_{id}"), st.container(width=320):
        st.text_input(
            "Name",
            name,
            max_chars=80,
            key=key,
            on_change=session.when_changed(key, name, lambda new: workspace.rename(id, new)),
        )
        if numbers := sorted(r.number for r in record.saved(workspace) if r.settings.data == id):
            st.warning(_what_runs_lose(numbers))
        sure = st.checkbox("I know that deleting it cannot be undone", key=_sure(id))
        st.button(
            f"Delete this {what} for good",
            key=f"delete_{id}",
            on_click=session.attempt,
            args=(lambda: _delete(id),),
            disabled=not sure,
        )


def _sure(id: str) -> str:
    return f"sure_{id}"


def _what_runs_lose(numbers: list[int]) -> str:
    listed = ", ".join(f"#{number}" for number in numbers[:LISTED])
    more = f" and {len(numbers) - LISTED} more" if numbers[LISTED:] else ""
    runs = f"Runs {listed}{more} were" if numbers[1:] else f"Run {listed} was"
    return (
        f"{runs} trained on this data set. If you delete it, a run keeps its history and its "
        "model, but can no longer be continued, show its mistakes or make a report."
    )


def _delete(id: str) -> None:
    if not st.session_state.get(_sure(id)):
        return
    session.workspace().delete(id)
    if session.settings().data == id:
        st.session_state.settings = Settings()


def damaged(group: str) -> None:
    """Say which of a group's files could not be opened. They are left as they are."""
    workspace = session.workspace()
    for all_ids, why in (
        (workspace.damaged, "as damaged, or from a newer Classifier Lab"),
        (workspace.held, "for now, because the system would not open it"),
    ):
        if ids := sorted(id for id in all_ids if id.startswith(f"{group}/")):
            files = show.plain(", ".join(f"{id}.json" for id in ids[:LISTED]))
            st.warning(f"Left out {why}: {files}.")
