"""What this tab compares: the split, the models and their settings.

The choices are also kept in the page's address, so that a reload or a copy of it restores them.
"""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

import mlcore
from classlab.compare.comparison import Comparison
from classlab.compare.entries import ENTRIES, Choice, Knob
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings, write
from classlab.ui.common import address, session

BEFORE_LESSON = "before_lesson"


def comparison() -> Comparison:
    """The results for the present split. Work on an earlier one ends, unless another tab has it."""
    settings, earlier = session.settings().for_data(), st.session_state.get("comparison")
    if earlier and earlier.settings == settings:
        return earlier
    if earlier:
        earlier.leave()
    st.session_state.comparison = Comparison(settings, session.workspace(), session.Presence())
    return st.session_state.comparison


def _chosen() -> dict[str, str]:
    """Every choice on this page as text, by its name in the address, from which it begins."""
    return st.session_state.setdefault("compare_choices", st.query_params.to_dict())


def _kept(name: str, options: list[str], default: str) -> str:
    return _chosen()[name] if _chosen().get(name) in options else default


def _keep(name: str, text: str, default: str) -> None:
    """Note a choice. One at its default is left out of the address."""
    _chosen()[name] = "" if text == default else text


def _switch(widget: Any, label: str, name: str, default: bool, **more: Any) -> bool:
    kept = _kept(name, [write(True), write(False)], write(default)) == write(True)
    on = widget(label, kept, name, **more)
    _keep(name, write(on), write(default))
    return on


def models(data: mlcore.Dataset) -> list[Choice]:
    """A tick box and the main settings for each model."""
    chosen = []
    for name, entry in ENTRIES.items():
        if entry.images_only and not data.images:
            continue
        with st.container(horizontal=True, vertical_alignment="bottom", width=620):
            on = _switch(st.checkbox, entry.title, f"with_{name}", True, width=190)
            knobs = {
                word: _knob(f"knob_{name}_{word}", knob, on) for word, knob in entry.knobs.items()
            }
        if on:
            chosen.append(Choice.of(name, **knobs))
    return chosen


def _knob(name: str, knob: Knob, on: bool) -> Any:
    options = {knob.spell(option): option for option in knob.options}
    texts, default = list(options), knob.spell(knob.default)
    more: dict[str, Any] = {"key": name, "width": 120, "disabled": not on, "filter_mode": None}
    text = st.selectbox(knob.label, texts, texts.index(_kept(name, texts, default)), **more)
    _keep(name, text, default)
    return options[text]


def folds(disabled: bool) -> bool:
    hint = "Also score each model on five different splits of the training rows."
    label = "5-fold cross-validation"
    return _switch(st.toggle, label, "folds", False, disabled=disabled, help=hint)


def enter_lesson() -> None:
    """Show the Iris lesson's table. Settings tried out on the way back to it displace nothing."""
    now = session.settings()
    if not (_chosen().get(BEFORE_LESSON) and now.data == ALL_ROWS_IRIS.data):
        _chosen()[BEFORE_LESSON] = urlencode({"data": now.data} | now.changed())
    session.use(ALL_ROWS_IRIS)


def leave_lesson() -> None:
    """Bring back the settings from before the lesson, or else Iris with the usual ones."""
    before = dict(parse_qsl(_chosen().pop(BEFORE_LESSON, "")))
    session.use(Settings.from_text(before) if before else Settings(ALL_ROWS_IRIS.data))


def write_address() -> None:
    knobs = (f"knob_{name}_{word}" for name, entry in ENTRIES.items() for word in entry.knobs)
    names = [*(f"with_{name}" for name in ENTRIES), *knobs, "folds", BEFORE_LESSON]
    address.write(names, {name: text for name in names if (text := _chosen().get(name))})
