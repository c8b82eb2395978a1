"""Pick a row, change its values, and watch the answer and each value's share of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from classlab.evaluate import rewording, what_if
from classlab.evaluate.judged import Judged
from classlab.evaluate.views import features, pictures
from classlab.figures import examples
from classlab.tables.saved_reading import form_in
from classlab.ui.common import session, show
from classlab.ui.evaluate import choice, work
from classlab.ui.evaluate.case import Case
from classlab.ui.evaluate.choice import chosen
from mlcore.text.messages import text_at

MOST_CONTROLS = 8
MOST_ROWS = 2500  # The menu has so many of the first rows, and so many of the mistakes.
SLIDER_STEPS = 100  # At least so many, along a column that is not of whole numbers.


def _name(judged: Judged) -> str:
    """Of the chosen row among the choices. Models with the same rows share it."""
    data, rows = judged.inputs, judged.origins.tobytes() + judged.inputs.X[0].tobytes()
    return f"row of {hash((data.feature_names, *data.categories.values(), rows))}"


def chosen_row(judged: Judged, k: int) -> int:
    return chosen().get(_name(judged), what_if.usual_row(judged, k))


def chosen_class(judged: Judged, row: int, k: int) -> int:
    return choice.current(
        _class_name(judged, row), _classes(judged), what_if.usual_class(judged, row, k)
    )


def _class_name(judged: Judged, row: int) -> str:
    return f"class for {row} {_name(judged)}"


def _classes(judged: Judged) -> dict[int, str]:
    return {k: judged.names[k] for k in judged.model.model.classes_.tolist()}


def changes(judged: Judged, row: int) -> dict[int, Any]:
    """The new values of this row, by column or by patch."""
    return chosen().setdefault(f"changes to {row} {_name(judged)}", {})


def open_row(judged: Judged, row: int) -> None:
    chosen().update({_name(judged): row, "view": "row"})


def tab(case: Case) -> None:
    judged = case.judged
    row, data = chosen_row(judged, case.k), judged.inputs
    changed, k = changes(judged, row), chosen_class(judged, row, case.k)
    picture, side = (st.container(),) * 2 if data.visual else st.columns([3, 2], gap="large")
    with side, st.container(horizontal=True, vertical_alignment="bottom"):
        choice.select("Row", _name(judged), _titles(judged, row), row, width=210)
        if len(judged.names) > 2 and not data.messages:
            choice.select(
                "Class to explain", _class_name(judged, row), _classes(judged), k, width=130
            )
        if data.pictured:
            with picture:
                show.figure(pictures.one(judged, row, k), "shares")
            return
        st.button("Undo changes", on_click=changed.clear, disabled=not changed)
        if data.images:
            st.markdown("Click a patch to erase it, or to bring it back.", width="content")

    if data.messages:
        with side, st.container(horizontal=True):
            names = data.feature_names
            _controls(
                judged, row, sorted(range(len(names)), key=lambda j: names[j] not in data.messages)
            )
        with picture:
            show.figure(rewording.figure(judged, row, changed), "shares")
        return

    def explained(kind: str, values: dict[int, float]) -> what_if.WhatIf | None:
        return work.result(
            kind,
            (row, k, *values.items()),
            lambda task: task.compute(what_if.what_if, judged, row, k, values),
            "Weighing each value…",
        )

    def erase(pick: str) -> None:
        if changed.pop(int(pick), None) is None:
            changed[int(pick)] = 0.0

    with picture:
        if not (original := explained("row", {})):
            return
        if found := explained("changed row", dict(changed)) if changed else original:
            show.figure(features.shares(judged, found, clickable=True), "shares", erase)
    if not data.images:
        with side, st.container(horizontal=True):
            _controls(
                judged, row, np.argsort(-np.abs(original.shares.shares), kind="stable").tolist()
            )


def _titles(judged: Judged, row: int) -> dict[int, str]:
    said, wrong = judged.answers.predicted, what_if.mistakes(judged)[:MOST_ROWS].tolist()
    rows = sorted({row, *wrong, *range(min(len(said), MOST_ROWS))}, key=judged.origins.__getitem__)
    return {
        i: f"{judged.number(i)}, labelled {judged.names[judged.y[i]]}"
        + f" but called {judged.names[said[i]]}" * bool(said[i] != judged.y[i])
        for i in rows
    }


def _controls(judged: Judged, row: int, ranked: list[int]) -> None:
    """Those of the columns with the largest shares, and of any others that are asked for."""
    names, changed = judged.inputs.feature_names, changes(judged, row)
    shown, others = sorted(ranked[:MOST_CONTROLS]), ranked[MOST_CONTROLS:]
    for j in shown:
        _control(judged, row, j)
    if others:
        titles = {j: names[j] + " (changed)" * (j in changed) for j in sorted(others)}
        _control(judged, row, choice.select("Another column", "another", titles, width=140))


def _control(judged: Judged, row: int, j: int) -> None:
    data, changed = judged.inputs, changes(judged, row)
    name, own = data.feature_names[j], float(data.X[row, j])
    value, label = changed.get(j, own), show.plain(name)

    def common(shown: object, read: Callable[[Any], Any] = float) -> dict[str, Any]:
        key = session.key_showing(f"evaluate_value_{_name(judged)}_{row}_{j}", shown)
        on_change = session.when_changed(key, shown, lambda new: changed.update({j: read(new)}))
        return {"key": key, "on_change": on_change, "width": 140}

    column = data.X[:, j] if not judged.rows else np.r_[data.X[:, j], judged.rows.train.X[:, j]]
    known = column[~np.isnan(column)]
    if name in data.messages:
        message = changed.get(j, text_at(data.categories[name], own))
        hint = "Change the words, then click outside the box."
        box: dict[str, Any] = {**common(message, str), "width": "stretch"}
        st.text_area(label, message, 140, help=hint, **box)
    elif texts := data.categories.get(name):
        titles = dict(enumerate(texts)) | {-1: "(missing)"}
        code = -1 if np.isnan(value) else int(value)
        read = common(code, lambda code: np.nan if code < 0 else code)
        st.selectbox(label, list(titles), list(titles).index(code), titles.__getitem__, **read)
    elif np.isnan(own) or not np.ptp(known):
        shown = None if np.isnan(value) else value
        hint = examples.cell(data, j, own)
        digits = f"%.{examples.FILE_DIGITS}g"
        st.number_input(label, value=shown, format=digits, placeholder=hint, **common(shown))
    elif form_in(data, j):
        stops = np.quantile(known, np.linspace(0, 1, SLIDER_STEPS + 1), method="nearest")
        options = np.unique(np.r_[stops, own, value]).tolist()
        st.select_slider(label, options, value, partial(examples.cell, data, j), **common(value))
    else:
        step = 10 ** np.floor(np.log10(float(np.ptp(known)) / SLIDER_STEPS))
        step = step if (known % 1).any() else max(step, 1)
        low, high = np.floor(known.min() / step) * step, np.ceil(known.max() / step) * step
        digits = f"%.{examples.digits_of(data, j)}g"
        ends = float(min(low, value)), float(max(high, value))
        st.slider(label, *ends, value, float(step), digits, **common(value))
