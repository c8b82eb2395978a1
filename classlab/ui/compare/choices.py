"""What this tab compares: the split, the models and their settings.

The choices are also kept in the page's address, so that a reload or a copy of it restores them.
"""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

import mlcore
from classlab.catalog import Setting
from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES
from classlab.compare.comparison import Comparison
from classlab.compare.entries import Choice, entries, spell
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings, write
from classlab.ui.common import address, session

BEFORE_LESSON = "before_lesson"


def comparison() -> Comparison:
    """The results for the present split. Work on an earlier one ends, unless another tab has it."""
    settings, earlier = _rows(), st.session_state.get("comparison")
    if earlier and earlier.settings == settings:
        return earlier
    if earlier:
        earlier.leave()
    st.session_state.comparison = Comparison(
        settings, session.workspace(), session.Presence(), session.visitor()
    )
    return st.session_state.comparison


def _rows() -> Settings:
    """The settings of the rows, whichever model is chosen on Train."""
    return session.settings().but(model=Settings.model).for_data()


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
    """A tick box and the main settings for each algorithm, which hold for both of its sides."""
    st.caption("Ours and its twin in scikit-learn get the same settings.")
    chosen = []
    for id, entry in entries().items():
        if not entry.suits(data):
            continue
        with st.container(horizontal=True, vertical_alignment="bottom", width=620):
            on = _switch(st.checkbox, entry.title, f"with_{id}", True, width=190)
            values = {knob.keyword: _knob(_knob_name(id, knob), knob, on) for knob in entry.knobs}
        if on:
            chosen += entry.choices(**values)
    return chosen


def _knob_name(id: str, knob: Setting) -> str:
    return f"knob_{id}_{knob.keyword}"


def _knob(name: str, knob: Setting, on: bool) -> Any:
    options = {spell(knob, option): option for option in knob.usual}
    more = {"help": knob.help, "width": 140, "disabled": not on}
    return options[_menu(knob.title, name, list(options), spell(knob, knob.default), **more)]


def _menu(label: str, name: str, texts: list[str], default: str, **more: Any) -> str:
    first = texts.index(_kept(name, texts, default))
    text = st.selectbox(label, texts, first, key=name, filter_mode=None, **more)
    _keep(name, text, default)
    return text


def measure(lesson: bool) -> str:
    """The id of the measure that models are ranked by. The lesson's is accuracy."""
    if lesson:
        return "accuracy"
    hint = "\n\n".join(f"**{each.title}.** {each.help}" for each in MEASURES.values())
    more = {"format_func": lambda id: MEASURES[id].title, "help": hint, "width": 172}
    return _menu("Rank by", "measure", list(MEASURES), DEFAULT_MEASURE, **more)


def folds() -> bool:
    hint = "Also score each model on five different splits of the training rows, in the table."
    return _switch(st.toggle, "5-fold cross-validation", "folds", False, help=hint)


def have_changed(comparison: Comparison, wanted: list[Choice]) -> bool:
    """Whether the split or the models differ from those that this tab last showed."""
    before, st.session_state.compared = st.session_state.get("compared"), (comparison, wanted)
    return before != (comparison, wanted)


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


def cross_validate(id: str) -> None:
    """Open on the table, with this algorithm cross-validated at its usual settings."""
    entry = entries()[id]
    usual = [f"with_{id}", *(_knob_name(id, knob) for knob in entry.knobs)]
    _chosen().update(dict.fromkeys(usual, ""), folds=write(True), measure="accuracy")
    st.session_state.compare_tab_kept = "Table"
    comparison().start([Choice.of(id, "ours")], folds=True)


def write_address() -> None:
    offered = entries()
    knobs = (_knob_name(id, knob) for id, entry in offered.items() for knob in entry.knobs)
    names = [*(f"with_{id}" for id in offered), *knobs, "measure", "folds", BEFORE_LESSON]
    address.write(names, {name: text for name in names if (text := _chosen().get(name))})
