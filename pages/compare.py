"""Compare: our models beside scikit-learn's, on one split."""

import streamlit as st

from classlab.compare.entries import IRIS_TABLE
from classlab.runtime import worker
from classlab.ui.common import controls, session, show
from classlab.ui.compare import choices, findings

data, earlier = session.data(), st.session_state.get("comparison")
comparison = choices.comparison()
lesson = comparison.is_lesson

with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.data_control(width=170)
    with st.popover("Split and features"), st.container(horizontal=True, width=620):
        controls.row_controls(data)
    with st.popover("Models and their settings", disabled=lesson):
        picked = choices.models(data)
    folds = choices.folds(disabled=lesson) or lesson
    wanted = list(IRIS_TABLE) if lesson else picked
    if st.session_state.get("compare") or (lesson and comparison is not earlier):
        comparison.start(wanted, folds)
    elif not earlier:
        comparison.start(comparison.quick(picked), folds=False)
    running = comparison.running
    st.button("Compare", key="compare", type="primary", disabled=running)
    st.button("Cancel", on_click=comparison.cancel, disabled=not running)
    st.space("stretch")
    st.button(
        "Leave the lesson" if lesson else "Iris lesson's table",
        key="leave_lesson" if lesson else "enter_lesson",
        on_click=session.attempt,
        args=(choices.leave_lesson if lesson else choices.enter_lesson,),
        help="The lesson scores each model on the rows that it was fitted to.",
    )

controls.split_notes(data)
with st.container(key="scores"):
    show.live(
        lambda: findings.scores(comparison, wanted, folds), lambda: comparison.running, running, 0.2
    )
choices.write_address()
if not running:
    findings.details(comparison, wanted)
    worker.warm_up()
