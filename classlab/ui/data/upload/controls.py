"""The controls that overrule how an uploaded table is read."""

from typing import Any

import streamlit as st
from msgspec.structs import replace

from classlab.tables import Decisions, Table, dates, remarks
from classlab.tables.decisions import LEAVE_OUT, NUMBER, TEXT, WORDS
from classlab.tables.pixels import ORDERS, Pixels, could_be_pixels, guess_pixels
from classlab.tables.wording import quoted
from classlab.ui.common import show
from classlab.ui.data.source import choice
from mlcore.data.features import FILLS

MARKS = {"Point: 1,234.5": ".", "Comma: 1.234,5": ","}
CASES = {"Ignore it: Cat is cat": True, "Keep it: Aa is not AA": False}
DATE_ORDERS = dict(
    zip(
        ["Day first: 31/1/24", "Month first: 1/31/24", "Year first: 24/1/31"],
        dates.ORDERS,
        strict=True,
    )
)


def notation(row: Any, key: str, table: Table) -> tuple[str | None, str | None]:
    """The decimal mark and the order in dates, where the user has chosen them."""
    mark = order = None
    if table.header is not None:
        mark = choice(row, "Decimal mark", MARKS, f"{key}_mark", "It settles the likes of 1.234.")
    if any(column.date_order for column in table.columns):
        order = choice(row, "Dates", DATE_ORDERS, f"{key}_dates", "It settles the likes of 1/2/24.")
    return MARKS.get(mark or ""), DATE_ORDERS.get(order or "")


def questions(table: Table, decisions: Decisions, key: str) -> Decisions:
    """What must be seen before the data is used, each with its answer one click away."""

    def leave_out(name: str) -> None:
        out = [*st.session_state[f"{key}_out"], name]
        st.session_state[f"{key}_out"] = list(dict.fromkeys(out))

    for name, warning in decisions.warnings.items():
        row = st.container(horizontal=True, vertical_alignment="center")
        row.warning(show.plain(warning))
        title = show.plain(f"Leave out {quoted([name])}")
        row.button(title, key=f"{key}_leave_{name}", on_click=leave_out, args=(name,))
    if doubts := remarks.doubtful_case(decisions.left_to_guess(table)):
        advice = "**Letter case**, under **Change how it is read**, overrules that."
        st.warning(f"{show.plain(' '.join(doubts[:3]))} {advice}")
    if question := remarks.doubtful_class(decisions.label_column(table)):
        row = st.container(horizontal=True, vertical_alignment="center")
        is_class = st.session_state.get(f"{key}_na", False)
        if not is_class:
            row.warning(show.plain(question))
        row.checkbox("It is a class, and not a missing label", key=f"{key}_na")
        return replace(decisions, na_is_class=is_class)
    return decisions


def columns(table: Table, proposed: Decisions, key: str) -> Decisions:
    def take_back() -> None:
        wanted, out = st.session_state[f"{key}_words"], st.session_state[f"{key}_out"]
        st.session_state[f"{key}_out"] = [name for name in out if name not in wanted]

    names = list(proposed.uses)
    st.session_state.setdefault(f"{key}_out", [n for n in names if proposed.uses[n] == LEAVE_OUT])
    out = st.multiselect(
        "Leave out",
        names,
        key=f"{key}_out",
        help="A column that only names its rows lets a model cheat.",
    )
    free = st.multiselect(
        "Count the words in",
        names,
        [name for name in names if proposed.uses[name] == WORDS],
        key=f"{key}_words",
        on_change=take_back,
        help="Columns of free text, such as messages or reviews. Each word becomes a feature.",
    )
    kinds = st.multiselect(
        "Read as categories",
        names,
        [
            name
            for name, use in proposed.uses.items()
            if use == TEXT or (use == LEAVE_OUT and not table[name].numeric)
        ],
        key=f"{key}_text",
        help="Each value becomes a 0-or-1 column. The other columns are read as numbers.",
    )
    hint = "Whether “Cat” is the same value as “cat”, and “Aa” as “AA”."
    merge = CASES.get(choice(st, "Letter case", CASES, f"{key}_case", hint), proposed.merge)
    uses = {name: TEXT if use == WORDS else NUMBER for name, use in proposed.uses.items()}
    for use, chosen in ((TEXT, kinds), (WORDS, free), (LEAVE_OUT, out)):
        uses |= dict.fromkeys(chosen, use)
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
    guess = decisions.pixels or guess_pixels(features, decisions.label_column(table))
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
