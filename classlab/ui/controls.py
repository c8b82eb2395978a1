"""The controls, each a view of one setting. One that the run would ignore is switched off."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

import mlcore
from classlab import catalog, experiment
from classlab.settings import CHOICES, RANGES, TITLES, Settings, read, write
from classlab.ui import session

HELP = {
    "data": "The examples to learn from. Add your own on the Data page.",
    "size": "How many points to make.",
    "noise": "How far the points stray from their shape.",
    "standardize": "Give every feature mean 0 and spread 1, as measured on the training rows.",
    "fill": "What stands in for a missing number, as measured on the training rows.",
    "degree": "Add products of features up to this degree, so that a straight boundary can bend.",
    "held_out": "The share of rows kept out of training, to judge the model fairly.",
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
    """Set one setting. A new data set, model or optimiser brings training settings that suit it."""
    new = session.settings().but(**{name: value})
    if name == "data":
        saved = {item.id: item.details for item in session.workspace().items("data")}
        usual = {"standardize": True, "fill": "median", "held_out": new.held_out or 0.2}
        usual |= {key: v for key, v in saved.get(value, {}).items() if key in usual}
        new = new.but(columns=(), degree=1, iris_lesson=False, augment=False, **usual)
    if name in ("data", "model", "optimizer"):
        data = experiment.load(new, session.workspace())
        if catalog.MODELS[new.model].images_only and not data.images:
            new = new.but(model="network")
        if name == "model":
            new = new.but(lam=catalog.MODELS[new.model].model.lam)
        m = catalog.MNIST_TRAINING_ROWS if new.data == "mnist" else len(data.y) * (1 - new.held_out)
        new = new.recommended(max(1, round(m)), value if name == "optimizer" else None)
    session.use(new)


def control(name: str, titles: Mapping[str, str] | None = None, **more: Any) -> None:
    """The widget for a setting. `titles` names the options of a choice."""
    settings, key = session.settings(), f"set_{name}"
    value = getattr(settings, name)
    as_text = isinstance(value, tuple)
    if st.session_state.get(key) != (shown := write(value) if as_text else value):
        st.session_state[key] = shown

    def changed() -> None:
        given = st.session_state[key]
        if given is not None:
            session.attempt(lambda: change(name, read(name, given) if as_text else given))

    label = TITLES[name]
    common = {"key": key, "help": HELP[name], "on_change": changed}
    common |= {"disabled": name in settings.ignored()} | more
    if titles or name in CHOICES:
        titles = titles or {option: option for option in CHOICES[name]}
        st.selectbox(
            label, list(titles), format_func=titles.__getitem__, filter_mode=None, **common
        )
    elif isinstance(value, bool):
        st.toggle(label, **common)
    elif as_text:
        st.text_input(label, **common)
    elif name in ("size", "noise", "degree", "held_out"):
        low, high = RANGES[name]
        st.slider(label, low, high, step={"size": 20, "degree": 1}.get(name, 0.05), **common)
    elif isinstance(getattr(Settings, name), float):
        step = 10.0 ** int(f"{value or 0.1:e}".partition("e")[2])
        st.number_input(label, step=step, format="%g", **common)
    else:
        st.number_input(label, step=1, **common)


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
    if experiment.is_digits(data):
        control("augment")
    if not data.images:
        control("degree", width=170)
        control("fill", width=170)
        control("standardize")
    if session.settings().data == "iris":
        control("iris_lesson")


def axes_control(key: str) -> tuple[int, int]:
    """Which two features a boundary is drawn over, and whether to train on those two alone."""
    settings, names = session.settings(), session.data().feature_names
    if len(names) <= 2:
        return 0, len(names) - 1
    key = f"{key}_{settings.data}"
    keys = [f"{key}_across", f"{key}_up"]
    for widget, column in zip(keys, settings.columns, strict=False):
        st.session_state[widget] = column
    st.session_state.setdefault(keys[1], 1)
    st.session_state[f"{key}_only"] = bool(settings.columns)

    def changed() -> None:
        pair = tuple(dict.fromkeys(st.session_state[widget] for widget in keys))
        change("columns", pair if st.session_state[f"{key}_only"] else ())

    common: dict[str, Any] = {"on_change": changed, "persist_state": "session", "width": 190}
    across, up = (
        st.selectbox(label, range(len(names)), format_func=names.__getitem__, key=widget, **common)
        for label, widget in zip(("Across", "Up"), keys, strict=True)
    )
    st.toggle(
        "Train on these two only",
        key=f"{key}_only",
        on_change=changed,
        help="Otherwise the picture is a slice, with the other features at their medians.",
    )
    return across, up
