"""Which rows a model gets wrong: by class, and by any column."""

import numpy as np
import streamlit as st

from classlab.evaluate import groups
from classlab.evaluate.judged import Judged
from classlab.evaluate.views import groups as group_view
from classlab.evaluate.views import overview
from classlab.figures import examples, matrix
from classlab.ui.common import show
from classlab.ui.evaluate import choice, one_row
from classlab.ui.evaluate.case import Case
from classlab.ui.evaluate.choice import chosen


@st.fragment
@show.sentences()
def confusion(case: Case) -> None:
    """A click on a cell reruns only this."""
    if chosen()["view"] != "confusion":  # A click on an example asked for another tab.
        st.rerun()
    judged, cell = case.judged, f"cell of {hash(case.subject)}"
    picked, said = chosen().get(cell, ""), judged.answers.predicted
    left, right = st.columns(2, gap="large")
    with left:
        st.write("**Click a cell to see its examples.**")
        show.figure(
            matrix.confusion(judged.confusion, judged.names, picked),
            "confusion",
            lambda pick: chosen().update({cell: "" if pick == chosen().get(cell) else pick}),
        )
        st.html(overview.per_class(judged))
    found, title = np.flatnonzero(said != judged.y), "Mistakes"
    if picked:
        true, answer = map(int, picked.split(","))
        found = np.flatnonzero((judged.y == true) & (said == answer))
        title = show.plain(f"Labelled {judged.names[true]} and called {judged.names[answer]}")
    more = f" Here are {examples.MOST_EXAMPLES}." * (len(found) > examples.MOST_EXAMPLES)
    with right:
        legend = " Each says label → answer (its probability)." * judged.data.visual
        st.write(f"**{title}: {len(found):,}.**{more}{legend}")
        rows = overview.rows(judged, found[: examples.MOST_EXAMPLES], clickable=True)
        show.figure(rows, "examples", lambda row: one_row.open_row(judged, int(row)))


def column_choice(judged: Judged) -> str:
    """Its name among the choices, which only data with the same columns shares."""
    return f"column of {hash(judged.data.feature_names)}"


def failures(case: Case) -> None:
    judged, (left, right) = case.judged, st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True):
            hint = "A column of numbers is cut into bands of about equal size."
            ways = groups.ways_to_split(judged)
            column = choice.select("Split by", column_choice(judged), ways, width=190, help=hint)
            usual = group_view.usual_rate(judged, case.k)
            rate = choice.select("Measure", "rate", group_view.RATES, usual, width=150)
        show.figure(group_view.figure(judged, column, case.k, rate), "groups")
    with right:
        surest = overview.surest_mistakes(judged, clickable=True)
        show.figure(surest, "mistakes", lambda row: one_row.open_row(judged, int(row)))
