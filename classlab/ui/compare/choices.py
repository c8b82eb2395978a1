"""What this tab compares: the split, the models and their settings."""

from typing import Any

import streamlit as st

import mlcore
from classlab.compare.comparison import Comparison
from classlab.compare.entries import ENTRIES, Choice, Knob
from classlab.ui.common import session


def comparison() -> Comparison:
    """The results for the present split. Work on an earlier split is cancelled."""
    settings, earlier = session.settings().for_data(), st.session_state.get("comparison")
    if earlier and earlier.settings == settings:
        return earlier
    if earlier:
        earlier.cancel()
    st.session_state.comparison = Comparison(settings, session.workspace())
    return st.session_state.comparison


def models(data: mlcore.Dataset) -> list[Choice]:
    """A tick box and the main settings for each model."""
    chosen = []
    for name, entry in ENTRIES.items():
        if entry.images_only and not data.images:
            continue
        with st.container(horizontal=True, vertical_alignment="bottom", width=620):
            key = f"with_{name}"
            on = st.checkbox(entry.title, session.remembered(key, True), key, width=190)
            knobs = {
                word: _knob(f"knob_{name}_{word}", knob, on) for word, knob in entry.knobs.items()
            }
        if on:
            chosen.append(Choice.of(name, **knobs))
    return chosen


def _knob(key: str, knob: Knob, on: bool) -> Any:
    options = {knob.spell(option): option for option in knob.options}
    at = list(options).index(session.remembered(key, knob.spell(knob.default)))
    more: dict[str, Any] = {"key": key, "width": 120, "disabled": not on, "filter_mode": None}
    return options[st.selectbox(knob.label, list(options), at, **more)]
