"""Read an uploaded file, with the controls for its header, sheet and encoding."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from classlab.tables import Table, remarks
from classlab.tables.readers.encodings import ENCODINGS
from classlab.ui.common import session, show

T = TypeVar("T")
HEADERS = {"Work it out": None, "Has column names": True, "Has no column names": False}


class Source(NamedTuple):
    """What the user has said about a file. None leaves it to the reader."""

    header: bool | None
    part: str | None
    encoding: str | None


def kept(store: str, name: str, key: object, work: Callable[[], T]) -> T:
    """This tab's last result, for as long as its key stays the same."""
    results = st.session_state.setdefault(store, {})
    if name not in results or results[name][0] != key:
        with st.spinner("Reading the file…"), session.workspace().reading:
            if name not in results or results[name][0] != key:  # An earlier click may have done it.
                results[name] = key, work()
    return results[name][1]


def chosen(key: str) -> Source:
    header, part, encoding = (st.session_state.get(f"{key}_{name}") for name in Source._fields)
    return Source(HEADERS.get(header or ""), part, encoding)


def choice(
    row: Any, label: str, options: Any, key: str, help: str, unset: str = "Work it out"
) -> Any:
    """A choice that may be left to the reader, and is None then."""
    return row.selectbox(label, options, None, key=key, placeholder=unset, width=240, help=help)


def header_control(row: Any, key: str, table: Table | None) -> None:
    if table is None or table.header is not None:
        hint = "Titles above it are skipped."
        row.selectbox("First row", HEADERS, key=f"{key}_header", width=240, help=hint)


def controls(row: Any, key: str, table: Table | None) -> None:
    """The sheet and the encoding, where the file leaves a choice."""
    if table and len(table.parts) > 1:
        hint = "The part of the file to read."
        choice(row, "Sheet or matrix", table.parts, f"{key}_part", hint, table.part or "")
    if table and (table.encoding or chosen(key).encoding):
        hint = "Change this if letters look wrong."
        choice(row, "Encoding", ENCODINGS, f"{key}_encoding", hint, table.encoding or "")
        if words := remarks.foreign_words(table):
            row.markdown(
                show.plain(f"{words} If that looks wrong, change the encoding."), width=420
            )
