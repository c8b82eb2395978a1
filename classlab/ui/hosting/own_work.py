"""One person's workspace as a whole: what it holds, moving it, and leaving."""

import streamlit as st

from classlab.figures import text
from classlab.hosting import codes, lab
from classlab.runs import naming, record, views
from classlab.ui.common import session, show
from classlab.ui.common.server import SITE
from classlab.ui.hosting import arrival
from classlab.ui.hosting.asking import with_care
from classlab.workspace import moving
from classlab.workspace.items import home
from classlab.workspace.store import MEGABYTE, FolderStore
from mlcore.refusal import Refusal

COUNTED = {"projects": "project", "runs": "run", "models": "saved model", "data": "data set"}


def summary() -> None:
    person, workspace = session.person(), session.workspace()
    roster, store = lab.current().roster_of(person), workspace.store
    seat = roster.seat(person.id) if person.role == "student" else None
    st.subheader(f"You are {seat.name}" if seat else "Your workspace", anchor=False)
    room = f"used, of {store.quota / MEGABYTE:,g} MB" if store.quota else "used"
    counts = {noun: len(store.names(group, ".json")) for group, noun in COUNTED.items()}
    figures = [(f"{count:,}", noun + "s" * (count != 1)) for noun, count in counts.items()]
    st.html(text.headline(*figures, (text.size(moving.size(store)), room)))
    if session.is_owner():
        st.write(f"It is kept in the folder {show.plain(home())}.")
    elif isinstance(store, FolderStore):
        st.write(
            "Your work is saved on the lab's server, where other visitors cannot see it. It is "
            f"deleted {text.count(roster.limits().days, 'day')} after your last visit, so "
            "download it if you want to keep it for longer."
        )
    else:
        st.warning(session.NOT_KEPT)


def contents() -> None:
    """Everything saved, by name, and each run with its scores."""
    workspace = session.workspace()
    if runs := [record.with_baseline(run, workspace) for run in record.saved(workspace)]:
        names = naming.names(runs, workspace.data_titles())
        st.subheader("Your runs", anchor=False)
        st.html(views.summary({names[run.id]: run for run in runs}))
    if others := [
        (title, noun)
        for group, noun in COUNTED.items()
        if group != "runs"
        for title in workspace.titles(group).values()
    ]:
        st.subheader("Your projects, models and data sets", anchor=False)
        st.html(text.table(["Name", "Kind"], others, height=300))
    if runs or others:
        st.caption(
            "To rename or delete one, open it where it is used: runs and models on Train, data "
            "sets on Data, and projects on Make."
        )


def download() -> None:
    store = session.workspace().store
    st.subheader("Take it with you", anchor=False)
    st.write("One file holds all your saved work. Any Classifier Lab can load it.")
    show.download(
        "Download my workspace",
        lambda: moving.pack(store),
        "classlab-workspace.zip",
        type="primary",
    )


def load() -> None:
    state, workspace = st.session_state, session.workspace()
    key = f"workspace_file_{state.get('workspace_loads', 0)}"

    def add() -> None:
        if file := state.get(key):
            state.workspace_loads = state.get("workspace_loads", 0) + 1  # Lets go of the upload.
            try:
                state.workspace_loaded = moving.load(workspace, file.getvalue()).sentence()
            except Refusal as refusal:
                state.workspace_refused = str(refusal)

    st.subheader("Load a workspace", anchor=False)
    st.write("Its work is added to yours. Nothing that you have is changed.")
    most = session.upload_megabytes()
    st.file_uploader("A downloaded workspace", "zip", key=key, on_change=add, max_upload_size=most)
    if refused := state.pop("workspace_refused", ""):
        st.error(show.plain(refused))
    if loaded := state.pop("workspace_loaded", ""):
        st.success(show.plain(loaded))


def leave() -> None:
    person = session.person()
    if session.is_owner():
        if SITE.mode and st.button("Sign out", help="Your own link signs you in again."):
            arrival.load_afresh(after_posting="leave")
        return
    st.subheader("On a shared computer", anchor=False)
    if person.role == "student":
        st.write(
            "Leave when you have finished, so that the next student gets a workspace of their own. "
            "Your key opens your work again, here or on any other computer: type it in place of "
            "the class's code."
        )
    with st.container(horizontal=True):
        if person.role == "student":
            with st.popover("Show my key"), st.container(width=320):
                _key(person.key)
            with st.popover("Leave"), st.container(width=320):
                _key(person.key)
                st.button("I have my key: leave", on_click=_go, args=("leave",), type="primary")
        with_care("Start afresh", "This deletes all your saved work.", _erase, "start_afresh")
    if (route := st.session_state.pop("going", None)) is not None:
        arrival.load_afresh(after_posting=route)


def _key(key: str) -> None:
    st.code(codes.spaced(key), language=None)
    st.write("Write it down, and keep it to yourself. Nobody can look it up for you.")


def _go(route: str) -> None:
    st.session_state.going = route


def _erase() -> None:
    session.workspace().clear()
    _go("")
