"""After a run: each step's figures, the confusion matrix, and the examples behind its cells."""

import numpy as np
import streamlit as st

import mlcore
from classlab.experiment import Experiment
from classlab.figures import examples, matrix
from classlab.runs import replay, views
from classlab.ui.common import show
from classlab.ui.train import actions


def tab() -> None:
    run, state = actions.shown(), st.session_state
    if not run or actions.running():
        st.write("When a run ends, its confusion matrix and its mistakes appear here.")
        return
    view = actions.view(run)
    rows = view.rows
    if state.get("answers", [None])[0] != (run.id, view.point):
        kept = actions.kept_answers(run)
        state.answers = (
            (run.id, view.point),
            replay.answers(run, view.point, view.model, rows, kept),
        )
    answers, data, cell = state.answers[1], rows.judged[0], f"cell_{run.id}"
    names = data.class_names
    counts = mlcore.confusion(data.y[answers.places], answers.said, len(names))

    left, right = st.columns(2, gap="large")
    with left:
        st.write(f"**Confusion on {answers.on}.** Click a cell to see its examples.")
        picked = state.get(cell, "")
        show.figure(
            matrix.confusion(counts, names, picked),
            "confusion",
            on_pick=lambda pick: state.update({cell: "" if pick == state.get(cell) else pick}),
        )
    with right:
        _examples(rows, answers, picked)

    left, right = st.columns([3, 2], gap="large")
    points = views.thinned(run)
    left.html(views.step_table(run, points, height=420))
    if len(points) < len(run.history):
        left.caption("Some steps are left out here. The CSV under Take it away has them all.")
    if max(run.rows, run.held_rows) > run.curve_rows:
        left.caption(f"All but the last step are measured on at most {run.curve_rows:,} rows.")
    right.html(views.per_class(counts, names))


def _examples(rows: Experiment, answers: replay.Answers, picked: str) -> None:
    data = rows.judged[0]
    predicted = np.full(len(data.y), -1)  # Where the figures are from a sample, some stay unasked.
    predicted[answers.places] = answers.said
    if picked:
        true, said = map(int, picked.split(","))
        found = np.flatnonzero((data.y == true) & (predicted == said))
        label, call = (show.plain(data.class_names[k]) for k in (true, said))
        title = f"Labelled {label} and called {call}: {len(found):,}"
    else:
        found = np.flatnonzero((data.y != predicted) & (predicted >= 0))
        title = f"Mistakes: {len(found):,}"
    more = f" Here are {examples.MOST_EXAMPLES}." * (len(found) > examples.MOST_EXAMPLES)
    st.write(f"**{title}.**{more}{' Each says label → prediction.' * data.images}")
    show.figure(examples.examples(rows, found, {"Prediction": predicted}), "examples")
