"""Compare: our models beside scikit-learn's, on one split."""

import streamlit as st

from classlab.compare.entries import IRIS_TABLE
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings
from classlab.runtime import worker
from classlab.ui.common import controls, session, show
from classlab.ui.compare import choices, findings

data, state = session.data(), st.session_state
first_visit = "comparison" not in state
comparison = choices.comparison()


def start() -> None:
    comparison.start(
        state.wanted, state.get("folds", False) or comparison.is_lesson, session.Presence()
    )


def lesson() -> None:
    if comparison.is_lesson:
        session.attempt(lambda: session.use(state.pop("before_lesson", Settings("iris"))))
    else:
        state.before_lesson = session.settings()
        session.use(ALL_ROWS_IRIS)
    state.lesson_begun = None


with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.data_control(width=170)
    with st.popover("Split and features"), st.container(horizontal=True, width=620):
        controls.row_controls(data)
    with st.popover("Models and their settings", disabled=comparison.is_lesson):
        picked = choices.models(data)
    folds = st.toggle(
        "5-fold cross-validation",
        key="folds",
        persist_state="session",
        disabled=comparison.is_lesson,
        help="Also score each model on five different splits of the training rows.",
    )
    wanted = state.wanted = list(IRIS_TABLE) if comparison.is_lesson else picked
    folds = folds or comparison.is_lesson
    if comparison.is_lesson and state.get("lesson_begun") is not comparison:
        state.lesson_begun = comparison
        start()
    elif first_visit and (quick := comparison.quick(picked)):
        comparison.start(quick, False, session.Presence())
    running = comparison.running
    st.button("Compare", type="primary", on_click=start, disabled=running)
    st.button("Cancel", on_click=comparison.cancel, disabled=not running)
    st.space("stretch")
    st.button(
        "Leave the lesson" if comparison.is_lesson else "Iris lesson's table",
        key="lesson",
        on_click=lesson,
        help="The lesson scores each model on the rows that it was fitted to.",
    )

with st.container(key="scores"):
    show.live(
        lambda: findings.scores(comparison, wanted, folds), lambda: comparison.running, running, 0.2
    )
if not running:
    findings.details(comparison, wanted)
    worker.warm_up()
