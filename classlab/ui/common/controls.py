"""The controls, each a view of one setting. One that the run would ignore is switched off."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

import mlcore
from classlab import experiment
from classlab.experiment.changes import LADDERS, changed, climb
from classlab.experiment.settings import CHOICES, RANGES, TITLES, Settings, read, write
from classlab.figures.boundary import best_axes
from classlab.ui.common import session

HELP = {
    "data": "The examples to learn from. Add your own on the Data page.",
    "size": "How many points to make.",
    "noise": "How far the points stray from their shape.",
    "standardize": "Give every feature mean 0 and spread 1, as measured on the training rows.",
    "fill": "What stands in for a missing number, as measured on the training rows.",
    "degree": "Add products of features up to this degree, so that a straight boundary can bend.",
    "held_out": "The share of rows kept out of training, to judge the model fairly.",
    "group_copies": "Otherwise a model can be judged on copies of the rows that it has learnt.",
    "iris_lesson": "Use the published lesson's 120 training rows and starting weights.",
    "augment": "Also train on distorted copies, and on digits made in the world's writing styles.",
    "seed": "Fixes the split, the starting weights and the order of the batches.",
    "model": "The kind of function that turns features into a score for each class.",
    "hidden": "Units in each hidden layer, such as 25 or 25-50-25.",
    "activation": "The bend after each hidden unit.",
    "outputs": "Softmax shares out one probability; the course uses a sigmoid for each class.",
    "optimizer": "How the weights go downhill. L-BFGS picks its own steps, on the full batch.",
    "lam": "The penalty on large weights. More gives a simpler model.",
    "learning_rate": "The size of each step. L-BFGS picks its own, so it ignores this.",
    "decay": "After t steps, the learning rate is divided by 1 + decay × t.",
    "epochs": "Passes through the training rows. L-BFGS stops early at the optimum.",
    "batch_size": "Rows for each step. 0 uses all of them.",
    "passes": "How many passes through the rows are counted as one epoch.",
}


def change(name: str, value: Any) -> None:
    """Set one setting by hand, and let the others follow."""
    session.use(*changed(session.settings(), session.by_hand(), name, value, session.workspace()))


def control(name: str, titles: Mapping[str, str] | None = None, **more: Any) -> None:
    """The widget for a setting. `titles` names the options of a choice."""
    settings = session.settings()
    value: Any = getattr(settings, name)
    if as_text := isinstance(value, tuple):
        value = write(value)
    if name in LADDERS and name not in session.by_hand():
        value *= 1 + 1e-12  # It looks the same, but typing the usual value now counts as a choice.
    key = session.key_showing(f"set_{name}", value, (titles or {}).values())

    label = TITLES[name]
    on_change = session.when_changed(
        key, value, lambda given: change(name, _meant(name, getattr(settings, name), given))
    )
    common: dict[str, Any] = {"key": key, "help": HELP[name], "on_change": on_change}
    common |= {"disabled": name in settings.ignored()} | more
    if titles or name in CHOICES:
        titles = titles or {option: option for option in CHOICES[name]}
        at = list(titles).index(value)
        st.selectbox(label, list(titles), at, titles.__getitem__, filter_mode=None, **common)
    elif isinstance(value, bool):
        st.toggle(label, value, **common)
    elif as_text:
        st.text_input(label, value, **common)
    elif name in ("size", "noise", "degree", "held_out"):
        low, high = RANGES[name]
        st.slider(label, low, high, value, {"size": 20, "degree": 1}.get(name, 0.05), **common)
    elif isinstance(getattr(Settings, name), float):
        usual_step = 1.0 if name == "epochs" else _power_of_ten(value)
        step = _nudge(getattr(settings, name)) if name in LADDERS else usual_step
        st.number_input(label, value=float(value), step=step, format="%.6g", **common)
    else:
        st.number_input(label, value=value, step=1, **common)


def _power_of_ten(value: float) -> float:
    return 10.0 ** int(f"{value or 0.1:e}".partition("e")[2])


def _nudge(value: float) -> float:
    """A step too small to be seen or typed.

    A number box steps equally far in both directions, so for a setting with a ladder its buttons
    only nudge the value, and each nudge is taken for one rung.
    """
    return _power_of_ten(value or 1e-4) / 1e8


def _meant(name: str, value: Any, given: Any) -> Any:
    """The setting's new value, when the widget that showed `value` comes back with `given`."""
    if isinstance(value, tuple):
        return read(name, given)
    if name in LADDERS and abs(nudges := (given - value) / _nudge(value)) < len(LADDERS[name]):
        return climb(name, value, round(nudges))
    return given


def split_notes(data: mlcore.Dataset) -> None:
    """Say what is unusual about the split, since its controls are folded away."""
    settings = session.settings()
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


def row_controls(data: mlcore.Dataset) -> None:
    """The settings that shape the rows, as far as they apply to this data."""
    control("held_out", width=170)
    control("seed", width=170)
    shape_controls()
    if experiment.copies_note(data, session.settings()):
        control("group_copies")
    if experiment.is_digits(data):
        control("augment")
    if not data.images:
        control("degree", width=170)
        control("fill", width=170)
        control("standardize")
    if session.settings().data == "iris":
        control("iris_lesson")


def axes(settings: Settings, rows: experiment.Experiment) -> tuple[int, int]:
    """The two of these rows' features that a boundary is drawn over."""
    chosen = None if settings.columns else st.session_state.get(f"axes_{settings.data}")
    return chosen or best_axes(rows.train)


def axes_control() -> None:
    """Choose those two features, and whether to train on them alone."""
    settings, names, state = session.settings(), session.data().feature_names, st.session_state
    if len(names) <= 2:
        return
    rows = experiment.prepare(settings, session.workspace())
    pair = (settings.columns[0], settings.columns[-1]) if settings.columns else axes(settings, rows)
    values = {"Across": pair[0], "Up": pair[1], "only": bool(settings.columns)}
    keys = [session.key_showing(f"{name}_{settings.data}", value) for name, value in values.items()]

    def moved(_: object) -> None:
        across, up, only = (state[key] for key in keys)
        state[f"axes_{settings.data}"] = across, up
        change("columns", tuple(dict.fromkeys([across, up])) if only else ())

    for (label, value), key in zip(values.items(), keys, strict=True):
        common: dict[str, Any] = {"key": key, "on_change": session.when_changed(key, value, moved)}
        if label == "only":
            hint = "Otherwise the picture is a slice, with the others at their likeliest values."
            st.toggle("Train on these two only", bool(value), help=hint, **common)
        else:
            st.selectbox(label, range(len(names)), value, names.__getitem__, width=190, **common)
