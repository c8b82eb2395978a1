"""After a run: each step's figures, and the way on to Evaluate."""

import streamlit as st

from classlab.runs import views
from classlab.ui.common import session
from classlab.ui.evaluate import choice
from classlab.ui.train import actions


def evaluate_button() -> None:
    run = None if actions.running() else actions.shown()
    hint = "Judge the run on show: its confusion matrix, its threshold, and where it fails."
    if st.button("Evaluate", disabled=not run, help=hint) and run:
        choice.judge(run.id)
        session.open_page("evaluate")


def tab() -> None:
    run = actions.shown()
    if not run or actions.running():
        st.write("When a run ends, the figures of each of its steps appear here.")
        return
    points = views.thinned(run)
    st.html(views.step_table(run, points, height=420))
    if len(points) < len(run.history):
        st.caption("Some steps are left out here. The CSV under Take it away has them all.")
    if max(run.rows, run.held_rows) > run.curve_rows:
        st.caption(f"All but the last step are measured on at most {run.curve_rows:,} rows.")
    st.caption("Press Evaluate for the confusion matrix, precision and recall.")
