"""Upload a table, see what was decided about it, and change any of that."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

import numpy as np
import streamlit as st

from classlab import tables
from classlab.figures import text, tiles
from classlab.tables import Decisions, Table
from classlab.tables.decisions import LEAVE_OUT, NUMBER, TEXT, why_no_label
from classlab.tables.pixels import ORDERS, Pixels, could_be_pixels, guess_pixels
from classlab.tables.table import ENCODINGS, counted
from classlab.ui import show
from mlcore import Dataset, as_images
from mlcore.features import FILLS

T = TypeVar("T")
HEADERS = {"Work it out": None, "Has column names": True, "Has no column names": False}
SOURCE = ("header", "part", "encoding")
SHOWN = 24  # Columns in the preview.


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
    header, part, encoding = (st.session_state.get(f"{key}_{name}") for name in SOURCE)
    choice = HEADERS.get(header or ""), part, encoding
    try:
        table = _kept("table", (key, choice), lambda: tables.read(file.getvalue(), *choice))
    finally:  # Even after a refusal, so that a choice that caused it can be undone.
        (read_for, _), last = st.session_state.upload_kept.get("table", (("", ""), None))
        _source_controls(source, key, last if read_for == key else None)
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
        preview.html(_columns(table, first))
        return None
    key += f"_{names.index(label)}"
    proposed = _kept("proposed", key, lambda: tables.propose(table, label))
    with more:
        decisions = _pixel_controls(table, _column_controls(table, proposed, key), key)
        standardize, fill = (False, "median") if decisions.pixels else _preparation_controls(key)
    with preview, show.sentences():
        if not decisions.pixels:
            st.html(_columns(table, decisions))
        data, notes = _kept("data", (key, decisions), lambda: tables.build(table, decisions))
        _account(data, notes, len(decisions.features), standardize, fill)
        if top.button("Use this data", type="primary"):
            return Upload(PurePath(file.name).stem, data, standardize, fill, decisions.notes)
    return None


def _source_controls(row: Any, key: str, table: Table | None) -> None:
    if table is None or table.header is not None:
        row.selectbox(
            "First row",
            HEADERS,
            key=f"{key}_header",
            width=240,
            help="Titles above it are skipped.",
        )
    if table and len(table.parts) > 1:
        row.selectbox(
            "Sheet or matrix",
            table.parts,
            index=None,
            placeholder="The main one",
            key=f"{key}_part",
            width=240,
            help="The part of the file to read.",
        )
    if table and (table.encoding or st.session_state.get(f"{key}_encoding")):
        row.selectbox(
            "Encoding",
            ENCODINGS,
            index=None,
            placeholder="Work it out",
            key=f"{key}_encoding",
            width=240,
            help="Change this if letters look wrong.",
        )


def _column_controls(table: Table, proposed: Decisions, key: str) -> Decisions:
    names = list(proposed.uses)
    out = st.multiselect(
        "Leave out",
        names,
        [name for name in names if proposed.uses[name] == LEAVE_OUT],
        key=f"{key}_out",
        help="A column that only names its rows lets a model cheat.",
    )
    words = st.multiselect(
        "Read as text",
        names,
        [name for name in names if proposed.uses[name] == TEXT or not table[name].numeric],
        key=f"{key}_text",
        help="Each value becomes a 0-or-1 column. The other columns are read as numbers.",
    )
    merge = st.checkbox(
        "Ignore letter case", proposed.merge, key=f"{key}_merge", help="“Cat” is the same as “cat”."
    )
    uses = dict.fromkeys(names, NUMBER) | dict.fromkeys(words, TEXT) | dict.fromkeys(out, LEAVE_OUT)
    return replace(proposed, uses=uses, merge=merge)


def _pixel_controls(table: Table, decisions: Decisions, key: str) -> Decisions:
    columns = [table[name] for name in decisions.features]
    if not could_be_pixels(columns) or not st.checkbox(
        "Each row is an image",
        bool(decisions.pixels),
        key=f"{key}_images",
        help="Images can be browsed, read by a ConvNet and tried on Draw.",
    ):
        return replace(decisions, pixels=None)
    guess = decisions.pixels or guess_pixels(columns, table[decisions.label or ""])
    row = st.container(horizontal=True, vertical_alignment="bottom")
    order = row.radio(
        "Pixels are stored by",
        ORDERS,
        ORDERS.index(guess.order),
        horizontal=True,
        key=f"{key}_order",
        help="Change this if the images lie on their side.",
    )
    paper, ink = (
        row.number_input(name, value=value, format="%g", key=f"{key}_{name}", width=120, help=hint)
        for name, value, hint in (
            ("Paper", guess.paper, "The value of the background."),
            ("Ink", guess.ink, "The value of a full stroke."),
        )
    )
    ten = row.checkbox(
        "10 means 0", guess.ten_is_zero, key=f"{key}_ten", help="As in the course's labels."
    )
    return replace(decisions, pixels=Pixels(order, paper, ink, ten))


def _preparation_controls(key: str) -> tuple[bool, str]:
    standardize = st.checkbox(
        "Standardise", True, key=f"{key}_scale", help="Give each number mean 0 and spread 1."
    )
    fill = st.radio(
        "Fill missing numbers with",
        list(FILLS),
        horizontal=True,
        key=f"{key}_fill",
        help="The median and the mean are those of the training rows.",
    )
    return standardize, fill


def _short(cell: str) -> str:
    return cell if len(cell) <= 30 else f"{cell[:29]}…"


def _columns(table: Table, decisions: Decisions) -> str:
    """The first rows as typed, under each column's use."""
    uses = decisions.uses | {decisions.label or "": "LABEL"}
    shown = [c for j, c in enumerate(table.columns) if j < SHOWN or c.name == decisions.label]
    rows = [
        ["use", *(uses[column.name] for column in shown)],
        *zip(range(1, 6), *(map(_short, c.texts(5)) for c in shown), strict=False),
    ]
    header = ["", *(_short(column.name) for column in shown)]
    if rest := len(table.columns) - len(shown):
        header.append(f"and {rest:,} more")
    return text.table(header, rows)


def _account(data: Dataset, notes: list[str], features: int, standardize: bool, fill: str) -> None:
    counts = np.bincount(data.y)
    classes = np.flatnonzero(counts)
    if data.images:
        rows = [int((data.y == k).argmax()) for k in classes[:20]]
        images = map(tiles.ink, as_images(data.X[rows]))
        show.figure(
            tiles.tiles(images, [data.class_names[k] for k in data.y[rows]]), "upload_tiles"
        )
    else:
        scaled = "and standardised" if standardize else "and not standardised"
        notes = [*notes, f"Numbers are filled with the {fill} where missing, {scaled}."]
    listed = ", ".join(f"{_short(data.class_names[k])} ({counts[k]:,})" for k in classes[:12])
    summary = (
        f"{counted(len(data.y), 'row')}, {counted(features, 'feature')}, {len(classes)} classes"
    )
    lines = [f"**{summary}:** {show.plain(listed)}{', …' * (len(classes) > 12)}", ""]
    lines += [f"- {show.plain(note)}" for note in notes]
    st.container(height=260 if len(notes) > 10 else "content").markdown("\n".join(lines))
