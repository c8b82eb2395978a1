"""Compare: our models beside scikit-learn's, on one split."""

import streamlit as st

from classlab.compare.comparison import warm_up
from classlab.compare.entries import IRIS_TABLE, left_out
from classlab.ui.common import controls, learnt, session, show
from classlab.ui.compare import choices, findings
from mlcore.data.datasets import ASSETS

st.html(ASSETS / "compare.css")
data, comparison = session.data(), choices.comparison()
lesson = comparison.is_lesson

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    controls.data_control(width=180)
    measure = choices.measure(lesson)
    learnt.switch(data)
    show.menu("Split and features", lambda: controls.row_controls(data))
    show.menu("Models and their settings", lambda: choices.model_controls(data), disabled=lesson)
    folds = choices.folds() or lesson
    wanted = list(IRIS_TABLE) if lesson else choices.models(data)
    is_new = choices.have_changed(comparison, wanted)
    if st.session_state.get("compare") or (lesson and is_new):
        comparison.start(wanted, folds)
    elif is_new:
        comparison.start(comparison.quick(wanted), folds=False)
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

if is_new:
    comparison.await_first(wanted)
with st.container(key="summary"):
    show.live(
        lambda: findings.summary(comparison, wanted, folds, measure),
        lambda: comparison.running,
        running,
        findings.REPAINT,
    )
findings.details(comparison, wanted, measure, running)
if missing := left_out(data):
    st.caption(missing)
controls.split_notes(data)
choices.write_address()
if not running:
    warm_up()
