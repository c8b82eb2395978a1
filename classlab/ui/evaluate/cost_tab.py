"""Say what each mistake costs, get the best threshold, and keep it."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from classlab.evaluate import costs, subjects
from classlab.evaluate.subjects import Subject
from classlab.evaluate.views import costs as cost_view
from classlab.ui.common import session, show
from classlab.ui.evaluate import choice, work
from classlab.ui.evaluate.case import Case
from classlab.ui.evaluate.choice import chosen

MOST_PRICE = 1e9


def prices() -> costs.Prices:
    """Those that were typed. They are kept as text, and an address may hold anything."""
    typed = {}
    for name in costs.Prices._fields:
        with suppress(KeyError, ValueError):
            if 0 <= (price := float(chosen()[name])) <= MOST_PRICE:
                typed[name] = price
    return costs.Prices(**typed)


def _price(label: str, name: str, hint: str) -> None:
    value = getattr(prices(), name)
    key = session.key_showing(f"evaluate_{name}", value)
    on_change = session.when_changed(key, value, lambda price: chosen().update({name: str(price)}))
    st.number_input(label, 0.0, MOST_PRICE, value, 1.0, "%.10g", key, hint, on_change, width=160)


def tab(case: Case) -> None:
    subject, judged, k, _ = case
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        _price("A miss costs", "miss", "A positive that is not found, in any unit.")
        _price("A false alarm costs", "false_alarm", "Another row that is called positive.")
    doing = "Training copies of the model, to get validation rows…"
    if validation := work.result(
        "validation", (), lambda task: task.compute(costs.validate, judged), doing
    ):
        advice = costs.advise(judged, validation, k, prices())
        row.button(
            "Keep this threshold",
            type="primary",
            disabled=advice.threshold in (None, judged.model.threshold),
            help="Save a copy of the model that uses it for every prediction and export.",
            on_click=session.attempt,
            args=(lambda: _keep(subject, advice),),
        )
        show.figure(cost_view.figure(advice), "costs")


def _keep(subject: Subject, advice: costs.Advice) -> None:
    model = replace(advice.judged.model, threshold=advice.threshold)
    choice.judge(subjects.keep(session.workspace(), subject, model))
    chosen()["rows"] = subject.data
    st.session_state.notice = (
        "Saved as a new model. Download it, or classify new files with it, on Train under "
        "Models and new files."
    )
