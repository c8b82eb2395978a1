"""What this tab compares: the split, the models and their settings.

The choices are also kept in the page's address, so that a reload or a copy of it restores them.
"""

from collections.abc import Collection
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

import mlcore
from classlab.catalog import Setting
from classlab.catalog.kinds import write
from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES
from classlab.compare.comparison import Comparison
from classlab.compare.entries import Choice, Entry, entries, spell
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings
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
    if "compare_choices" not in (state := st.session_state):
        state.compare_choices = st.query_params.to_dict()
    return state.compare_choices


def _kept(name: str, options: Collection[str], default: str) -> str:
    """A choice as it stands. One that is the default, or not on offer, leaves the address."""
    chosen = _chosen()
    if chosen.get(name) == default or chosen.get(name) not in options:
        chosen[name] = ""
    return chosen[name] or default


def _keep(name: str) -> None:
    """A widget's callback."""
    if name in st.session_state:
        _chosen()[name] = write(st.session_state[name])


def _is_on(name: str, default: bool) -> bool:
    return _kept(name, (write(True), write(False)), write(default)) == write(True)


def _switch(widget: Any, label: str, name: str, default: bool, **more: Any) -> bool:
    return widget(label, _is_on(name, default), name, on_change=_keep, args=(name,), **more)


def _menu(label: str, name: str, texts: list[str], default: str, **more: Any) -> str:
    first = texts.index(_kept(name, texts, default))
    more |= {"key": name, "on_change": _keep, "args": (name,), "filter_mode": None}
    return st.selectbox(label, texts, first, **more)


def _suiting(data: mlcore.Dataset) -> dict[str, Entry]:
    return {id: entry for id, entry in entries().items() if entry.suits(data)}


def models(data: mlcore.Dataset) -> list[Choice]:
    """Both sides of each algorithm that is ticked."""
    return [
        choice
        for id, entry in _suiting(data).items()
        if _is_on(f"with_{id}", True)
        for choice in entry.choices(**{knob.keyword: _value(id, knob) for knob in entry.knobs})
    ]


def folds() -> bool:
    return _is_on("folds", False)


def model_controls(data: mlcore.Dataset) -> None:
    """A tick box and the main settings for each algorithm, which hold for both of its sides."""
    hint = "Also score each model on five different splits of the training rows, in the table."
    with st.container():
        _switch(st.toggle, "5-fold cross-validation", "folds", False, help=hint)
        st.caption("Ours and its twin in scikit-learn get the same settings.")
        for id, entry in _suiting(data).items():
            with st.container(horizontal=True, vertical_alignment="bottom"):
                on = _switch(st.checkbox, entry.title, f"with_{id}", True, width=190)
                for knob in entry.knobs:
                    texts, default = list(_options(knob)), spell(knob, knob.default)
                    more = {"help": knob.help, "width": 140, "disabled": not on}
                    _menu(knob.title, _knob_name(id, knob), texts, default, **more)


def _knob_name(id: str, knob: Setting) -> str:
    return f"knob_{id}_{knob.keyword}"


def _options(knob: Setting) -> dict[str, Any]:
    return {spell(knob, option): option for option in knob.usual}


def _value(id: str, knob: Setting) -> Any:
    options = _options(knob)
    return options[_kept(_knob_name(id, knob), options, spell(knob, knob.default))]


def measure(lesson: bool) -> str:
    """The id of the measure that models are ranked by. The lesson's is accuracy."""
    if lesson:
        return "accuracy"
    hint = "\n\n".join(f"**{each.title}.** {each.help}" for each in MEASURES.values())
    more = {"format_func": lambda id: MEASURES[id].title, "help": hint, "width": 175}
    return _menu("Rank by", "measure", list(MEASURES), DEFAULT_MEASURE, **more)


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
    offered, chosen = entries(), _chosen()
    knobs = (_knob_name(id, knob) for id, entry in offered.items() for knob in entry.knobs)
    names = [*(f"with_{id}" for id in offered), *knobs, "measure", "folds", BEFORE_LESSON]
    address.write(names, {name: text for name in names if (text := chosen.get(name))})
