"""The two features that a decision boundary is drawn over, and the controls that choose them."""

from typing import Any

import streamlit as st

from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.figures.boundary import best_axes
from classlab.ui.common import controls, session


def chosen_axes(settings: Settings, rows: experiment.Experiment) -> tuple[int, int]:
    """The two of these rows' features that a boundary is drawn over."""
    chosen = None if settings.columns else st.session_state.get(f"axes_{settings.data}")
    return chosen or best_axes(rows.train)


def axes_control(folded: bool = False) -> None:
    """Choose those two features, and whether to train on them alone."""
    settings, names, state = session.settings(), session.data().feature_names, st.session_state
    if len(names) <= 2:
        return
    rows = experiment.prepare(settings, session.workspace())
    pair = (
        (settings.columns[0], settings.columns[-1])
        if settings.columns
        else chosen_axes(settings, rows)
    )
    values = {"Across": pair[0], "Up": pair[1], "only": bool(settings.columns)}
    keys = [session.key_showing(f"{name}_{settings.data}", value) for name, value in values.items()]

    def moved(_: object) -> None:
        across, up, only = map(state.get, keys, values.values())
        state[f"axes_{settings.data}"] = across, up
        controls.change("columns", tuple(dict.fromkeys([across, up])) if only else ())

    place = (
        st.popover("Axes") if folded else st.container(horizontal=True, vertical_alignment="bottom")
    )
    for (label, value), key in zip(values.items(), keys, strict=True):
        common: dict[str, Any] = {"key": key, "on_change": session.when_changed(key, value, moved)}
        if label == "only":
            hint = "Otherwise the model uses every feature, and the shading takes typical values."
            place.toggle("Train on these two only", bool(value), help=hint, **common)
        else:
            place.selectbox(label, range(len(names)), value, names.__getitem__, width=190, **common)
