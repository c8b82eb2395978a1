"""The controls, each a view of one setting. One that the run would ignore is switched off."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

import mlcore
from classlab import catalog, experiment
from classlab.catalog import Setting
from classlab.catalog.gradient import LEARNING_RATE, OPTIMIZER, OPTIMIZERS
from classlab.experiment.changes import LADDERS, Typed, changed, climb
from classlab.experiment.options import NO_CLASS
from classlab.experiment.settings import Settings
from classlab.ui.common import session, show

SLIDER_STEPS = {"size": 20, "noise": 0.05, "degree": 1, "held_out": 0.05}


def change(name: str, value: Any) -> None:
    """Set one setting by hand, and let the others follow."""
    old, typed = session.settings(), st.session_state.setdefault("typed", Typed())
    new, by_hand = changed(old, session.by_hand(), name, value, session.workspace())
    if new.model != old.model:
        typed.set_aside(old, session.by_hand())
        new, by_hand = typed.bring_back(new, by_hand)
    session.use(new, by_hand)


def control(name: str, titles: Mapping[Any, str] | None = None, **more: Any) -> None:
    """The widget for a setting. `titles` names the options of a choice."""
    settings = session.settings()
    setting, current = settings.offered[name], settings.value(name)
    laddered, value = name in LADDERS and settings.kind.by_gradient, current
    # A setting that takes words as well as numbers, or has usual values, is chosen or typed.
    open_choice = not (laddered or titles) and bool(
        setting.range and (setting.options or setting.usual)
    )
    if as_text := open_choice or isinstance(value, tuple):
        value = setting.spell(value)
    if laddered and name not in session.by_hand():
        value *= 1 + 1e-12  # It looks the same, but typing the usual value now counts as a choice.
    key = session.key_showing(f"set_{name}", value, (titles or {}).values())

    def chosen(given: Any) -> None:
        if name not in session.settings().offered:  # Another model came with the same click.
            return
        if as_text:
            given = setting.read(given)
        change(name, _climbed(name, current, given) if laddered else given)

    label, on_change = setting.title, session.when_changed(key, value, chosen)
    common: dict[str, Any] = {"key": key, "help": setting.help, "on_change": on_change}
    common |= {"disabled": name in settings.ignored()} | more
    if open_choice:
        usual = list(dict.fromkeys([*map(setting.spell, setting.usual + setting.options), value]))
        common["help"] += " Choose a value, or type your own."
        st.selectbox(label, usual, usual.index(value), accept_new_options=True, **common)
    elif titles or setting.options:
        titles = titles or {option: setting.spell(option) for option in setting.options}
        at = list(titles).index(value)
        st.selectbox(label, list(titles), at, titles.__getitem__, filter_mode=None, **common)
    elif isinstance(value, bool):
        common["width"] = "content"  # Its label is on one line, which a set width would cut short.
        st.toggle(label, value, **common)
    elif isinstance(value, str):
        st.text_input(label, value, **common)
    elif name in SLIDER_STEPS and setting.range:
        st.slider(label, *setting.range, value, SLIDER_STEPS[name], **common)
    elif isinstance(setting.default, float):
        usual_step = 1.0 if name == "epochs" else _power_of_ten(value)
        step = _nudge(current) if laddered else usual_step
        st.number_input(label, value=float(value), step=step, format="%.6g", **common)
    else:
        st.number_input(label, value=value, step=1, **common)


def model_controls(main: bool, width: int) -> None:
    """The chosen model's main settings, or its others."""
    settings = session.settings()
    shown = [setting for setting in settings.kind.settings if setting.main == main]
    for setting in shown:
        control(setting.keyword, OPTIMIZERS if setting is OPTIMIZER else None, width=width)
    if off := [setting for setting in shown if setting.keyword in settings.ignored()]:
        st.container(key=f"why_off_{main}").caption(_why_off(off, settings))


def _why_off(off: list[Setting], settings: Settings) -> str:
    """The reason that these settings of the model are greyed out."""
    if needs := off[0].only_with:
        other = settings.offered[needs[0]]
        return f"{off[0].title} needs the {other.spell(needs[1])} {other.brief}."
    if LEARNING_RATE in off:
        return "The automatic optimiser picks its own learning rate. Choose another to set it."
    return "The automatic optimiser picks its own steps, and uses every row for each."


def _power_of_ten(value: float) -> float:
    return 10.0 ** int(f"{value or 0.1:e}".partition("e")[2])


def _nudge(value: float) -> float:
    """A step too small to be seen or typed.

    A number box steps equally far in both directions, so for a setting with a ladder its buttons
    only nudge the value, and each nudge is taken for one rung.
    """
    return _power_of_ten(value or 1e-4) / 1e8


def _climbed(name: str, value: float, given: float) -> float:
    """The setting's new value, when the box that showed `value` comes back with `given`."""
    if abs(nudges := (given - value) / _nudge(value)) < len(LADDERS[name]):
        return climb(name, value, round(nudges))
    return given


def split_notes(data: mlcore.Dataset) -> None:
    """Say what is unusual about the split, since its controls are folded away."""
    settings = session.settings()
    if note := experiment.rarity_note(data, settings):
        st.caption(show.plain(note))
    if note := experiment.copies_note(data, settings):
        st.caption(note)
    if not settings.held_out and "held_out" not in settings.ignored():
        st.caption("The held-out share is 0, so models are scored on their own training rows.")


def data_control(**more: Any) -> None:
    control("data", session.workspace().data_titles(), **more)


def shape_controls() -> None:
    """Size and noise, for the data sets that are made to order."""
    if "size" not in session.settings().ignored():
        control("size", width=170)
        control("noise", width=170)


def rare_controls(data: mlcore.Dataset) -> None:
    """Which class to make rare, and then how rare."""
    classes = {k: f"“{data.class_names[k]}”" for k in np.flatnonzero(np.bincount(data.y)).tolist()}
    control("rare_class", {NO_CLASS: "No"} | classes, width=170, disabled=False)
    if "rare_percent" not in session.settings().ignored():
        control("rare_percent", width=120)


def row_controls(data: mlcore.Dataset) -> None:
    """The settings that shape the rows, as far as they apply to this data."""
    control("held_out", width=170)
    control("seed", width=170)
    shape_controls()
    rare_controls(data)
    if experiment.copies_note(data, session.settings()):
        control("group_copies")
    if data.holds == "digits":
        control("augment")
    if data.messages and set(data.feature_names) - set(data.categories):
        control("fill", width=170)
    if data.holds == "table":
        control("degree", width=170)
        control("fill", width=170)
        control("standardize")
    if experiment.has_wild_values(data) and session.settings().data not in catalog.DATA:
        control("tame")
    if session.settings().data == "iris":
        control("iris_lesson")


def further_controls(data: mlcore.Dataset) -> None:
    """Every setting of a run but the model's main ones."""
    model_controls(main=False, width=170)
    row_controls(data)
    control("balanced")
