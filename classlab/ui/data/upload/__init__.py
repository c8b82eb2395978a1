"""Upload a table, see what was decided about it, and change any of that."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from classlab import tables
from classlab.tables.decisions import why_no_label
from classlab.ui.common import show
from classlab.ui.data.upload import controls
from classlab.ui.data.upload.preview import account, first_rows
from mlcore import Dataset

T = TypeVar("T")


class Upload(NamedTuple):
    name: str
    data: Dataset
    standardize: bool
    fill: str
    notes: dict[str, Any]


def upload_panel() -> Upload | None:
    """The upload, on the run in which the user accepts it."""
    turn = st.session_state.setdefault("upload_turn", 0)
    file = st.file_uploader(
        "A table with one example in each row: CSV, text, xlsx, npz or .mat",
        key=f"upload_file_{turn}",
        help="One column holds the class. Rows of 400 or 784 pixels are read as images.",
    )
    if file is None:
        st.session_state.pop("upload_kept", None)
        return None
    upload = None
    with show.sentences():
        upload = _review(file)
    if upload:
        st.session_state.upload_turn += 1  # A new key empties the uploader.
    return upload


def _kept(name: str, key: object, work: Callable[[], T]) -> T:
    """This tab's last result, for as long as its key stays the same."""
    kept = st.session_state.setdefault("upload_kept", {})
    if name not in kept or kept[name][0] != key:
        with st.spinner("Reading the file…"):
            kept[name] = key, work()
    return kept[name][1]


def _review(file: Any) -> Upload | None:
    key = f"upload_{file.file_id}"
    top, preview = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    more = st.expander("Change how it is read", key=f"{key}_more")
    source = more.container(horizontal=True)
    choice = controls.source_choice(key)
    try:
        table = _kept("table", (key, choice), lambda: tables.read(file.getvalue(), *choice))
    finally:  # Even after a refusal, so that a choice that caused it can be undone.
        (read_for, _), last = st.session_state.upload_kept.get("table", (("", ""), None))
        controls.source(source, key, last if read_for == key else None)
    key += str(choice)

    first = _kept("first", key, lambda: tables.propose(table))
    names = list(dict.fromkeys([*first.candidates, *table.names]))
    label = top.selectbox(
        "Label",
        names,
        index=names.index(first.label) if first.label else None,
        placeholder="Choose the label",
        key=f"{key}_label",
        width=240,
        help="The column that holds the class to predict.",
    )
    if label is None:
        preview.info(show.plain(f"{why_no_label(table, first)}: which column is it?"))
        preview.html(first_rows(table, first))
        return None
    key += f"_{names.index(label)}"
    proposed = _kept("proposed", key, lambda: tables.propose(table, label))
    with more:
        decisions = controls.pixels(table, controls.columns(table, proposed, key), key)
        standardize, fill = (False, "median") if decisions.pixels else controls.preparation(key)
    with preview, show.sentences():
        if not decisions.pixels:
            st.html(first_rows(table, decisions))
        data, notes = _kept("data", (key, decisions), lambda: tables.build(table, decisions))
        account(data, notes, len(decisions.features), standardize, fill)
        if top.button("Use this data", type="primary"):
            return Upload(PurePath(file.name).stem, data, standardize, fill, decisions.notes)
    return None
