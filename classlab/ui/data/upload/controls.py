"""The controls that overrule how an uploaded table is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from classlab.tables import Decisions, Table
from classlab.tables.decisions import LEAVE_OUT, NUMBER, TEXT
from classlab.tables.pixels import ORDERS, Pixels, could_be_pixels, guess_pixels
from classlab.tables.readers.encodings import ENCODINGS
from mlcore.data.features import FILLS

HEADERS = {"Work it out": None, "Has column names": True, "Has no column names": False}


def source_choice(key: str) -> tuple[bool | None, str | None, str | None]:
    """The `header`, `part` and `encoding` that the controls in `source` are set to."""
    kept = st.session_state
    header = HEADERS.get(kept.get(f"{key}_header", ""))
    return header, kept.get(f"{key}_part"), kept.get(f"{key}_encoding")


def source(row: Any, key: str, table: Table | None) -> None:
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


def columns(table: Table, proposed: Decisions, key: str) -> Decisions:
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


def pixels(table: Table, decisions: Decisions, key: str) -> Decisions:
    features = [table[name] for name in decisions.features]
    if not could_be_pixels(features) or not st.checkbox(
        "Each row is an image",
        bool(decisions.pixels),
        key=f"{key}_images",
        help="Images can be browsed, read by a ConvNet and tried on Draw.",
    ):
        return replace(decisions, pixels=None)
    guess = decisions.pixels or guess_pixels(features, table[decisions.label or ""])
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


def preparation(key: str) -> tuple[bool, str]:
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
