"""What this tab compares: the split, the models and their settings."""

import streamlit as st

import mlcore
from classlab import experiment
from classlab.compare.comparison import Comparison
from classlab.compare.entries import ENTRIES, Choice, spelt
from classlab.ui import session

KEPT = 4  # Splits whose results are remembered.


def comparison() -> Comparison:
    """The results for the present split. Work on any other split is cancelled."""
    settings, kept = session.settings().for_data(), st.session_state.setdefault("comparisons", {})
    found = kept.pop(settings, None)
    found = found or Comparison(settings, experiment.prepare(settings, session.workspace()))
    for other in kept.values():
        other.cancel()
    kept[settings] = found
    for old in list(kept)[:-KEPT]:
        del kept[old]
    return found


def models(data: mlcore.Dataset) -> list[Choice]:
    """A tick box and the main settings for each model."""
    chosen = []
    for name, entry in ENTRIES.items():
        if entry.images_only and not data.images:
            continue
        with st.container(horizontal=True, vertical_alignment="bottom", width=620):
            on = st.checkbox(entry.title, True, f"with_{name}", width=190, persist_state="session")
            knobs = {
                keyword: st.selectbox(
                    knob.label,
                    range(len(knob.options)),
                    knob.options.index(knob.default),
                    format_func=lambda i, knob=knob: spelt(knob.options[i]),  # type: ignore[misc]
                    key=f"knob_{name}_{keyword}",
                    width=120,
                    disabled=not on,
                    filter_mode=None,
                    persist_state="session",
                )
                for keyword, knob in entry.knobs.items()
            }
        if on:
            chosen.append(
                Choice.of(name, **{k: entry.knobs[k].options[i] for k, i in knobs.items()})
            )
    return chosen
