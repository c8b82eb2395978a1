"""Upload a table or pictures, see what was decided about them, and change any of that."""

from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import streamlit as st

from classlab import tables
from classlab.tables.decisions import why_no_label
from classlab.ui.common import session, show, uploads
from classlab.ui.data import source
from classlab.ui.data.upload import controls, pictures
from classlab.ui.data.upload.preview import account, first_rows
from classlab.workspace.reading import read
from mlcore import Dataset

_kept = partial(source.kept, "upload_kept")


class Upload(NamedTuple):
    """A data set that the user has accepted, and how they want it prepared."""

    name: str
    data: Dataset
    standardize: bool = True
    fill: str = "median"


def upload_panel() -> Upload | None:
    """The upload, on the run in which the user accepts it."""
    turn = st.session_state.setdefault("upload_turn", 0)
    files = _files(turn)
    if not files:
        return None
    uploads.hold("upload_kept", *(files if isinstance(files, list) else [files]))
    upload = None
    with show.sentences():
        upload = _review_folder(files) if isinstance(files, list) else _review(files)
    if upload:
        st.session_state.upload_turn += 1  # A new key empties the uploader.
        uploads.release("upload_kept")
    return upload


def _files(turn: int) -> Any:
    """One file, or the list of a folder's files."""
    place = st.container()
    if st.toggle("Choose a whole folder of pictures", key="upload_folder"):
        label = "A folder with a sub-folder of pictures for each class"
        key = f"upload_folder_{turn}"
        return place.file_uploader(label, accept_multiple_files="directory", key=key)
    return place.file_uploader(
        "A table with one example in each row: CSV, Excel, JSON, Parquet, ARFF, .mat and more. "
        "Or a zip with a folder of pictures for each class, or a .jsonl of doodles.",
        key=f"upload_file_{turn}",
        help="A table has a column for the class. Rows of 400 or 784 pixels are images.",
        max_upload_size=session.upload_megabytes(),
    )


def _review_folder(files: list[Any]) -> Upload | None:
    key = tuple(file.file_id for file in files)
    data = pictures.review(_kept("pictures", key, lambda: pictures.folder_of(files)), key)
    return Upload(PurePath(files[0].name).parts[0], data) if data else None


def _review(file: Any) -> Upload | None:
    key = f"upload_{file.file_id}"
    if found := _kept("pictures", key, lambda: pictures.found_in(file)):
        data = pictures.review(found, key)
        return Upload(PurePath(file.name).stem, data) if data else None
    top = st.container(horizontal=True, vertical_alignment="bottom")
    origin, preview = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    more = st.expander("Change how it is read", key=f"{key}_more")
    table, reading = _table(file, key, origin, more.container(horizontal=True))
    first = _kept("first", reading, lambda: tables.propose(table))
    key += f"_{source.chosen(key).part}"
    label = _label(top, table, first, key)
    if label is None:
        preview.info(show.plain(f"{why_no_label(table, first)}: which column is it?"))
        preview.html(first_rows(table, first))
        return None
    key += f"_{hash((label, *table.names))}"
    proposed = _kept("proposed", (reading, label), lambda: tables.propose(table, label))
    with more:
        decisions = controls.pixels(table, controls.columns(table, proposed, key), key)
        standardize, fill = (False, "median") if decisions.pixels else controls.preparation(key)
    with preview, show.sentences():
        decisions = controls.questions(table, decisions, key)
        if not decisions.pixels:
            st.html(first_rows(table, decisions))
        data, notes = _kept("data", (reading, decisions), lambda: tables.build(table, decisions))
        notes = [note for note in notes if note not in decisions.warnings.values()]
        account(data, notes, len(decisions.features), standardize, fill)
        if top.button("Use this data", type="primary"):
            return Upload(PurePath(file.name).stem, data, standardize, fill)
    return None


def _table(file: Any, key: str, origin: Any, more: Any) -> tuple[tables.Table, object]:
    """The table as the controls have it read, and a key for that reading."""
    from classlab.tables.rereading import overruled  # Its library is slow to load.

    choice = source.chosen(key)
    try:
        reader = partial(read, session.workspace(), tables.read, file.getvalue(), *choice)
        table = _kept("table", (key, choice), reader)
    finally:  # Even after a refusal, so that a choice that caused it can be undone.
        (read_for, _), last = st.session_state.upload_kept.get("table", (("", ""), None))
        source.header_control(more, key, last if read_for == key else None)
        source.controls(origin, key, last if read_for == key else None)
    notation = controls.notation(more, key, table)
    reading = key, choice, notation
    return _kept("overruled", reading, lambda: overruled(table, *notation)), reading


def _label(row: Any, table: tables.Table, first: tables.Decisions, key: str) -> str | None:
    """A choice is kept by its column's place, since another encoding may change every name."""
    state, places = st.session_state, list(dict.fromkeys([*table.names, *first.candidates]))
    names, place = list(dict.fromkeys([*first.candidates, *places])), state.get(f"{key}_place")
    label = first.label if place is None or place >= len(places) else places[place]
    widget = session.key_showing(f"{key}_label", label, names)

    def choose(name: str) -> None:
        state[f"{key}_place"] = places.index(name)

    row.selectbox(
        "Label",
        names,
        index=names.index(label) if label else None,
        placeholder="Choose the label",
        key=widget,
        on_change=session.when_changed(widget, label, choose),
        width=240,
        help="The column that holds the class to predict.",
    )
    return label
