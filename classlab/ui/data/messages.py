"""Data that holds text, on the Data page."""

import streamlit as st

from classlab.explore import messages
from classlab.ui.common import show
from classlab.ui.data import table
from classlab.ui.data.visit import Visit

TELLING = {"Telling words": True, "Commonest words": False}


def views(visit: Visit) -> None:
    data = visit.data
    left, right = st.columns([3, 2], gap="medium")
    with left:
        table.rows_view(visit)
        visit.show(messages.example(visit.survey, visit.opened()), "chosen")
    with right:
        name, pane = show.tabs(list(TELLING), "view_of_words")
        with pane:
            _words(visit, TELLING[name])
    if others := [j for j, name in enumerate(data.feature_names) if name not in data.messages]:
        st.subheader("The other features, class by class")
        visit.distributions(tuple(others))


def _words(visit: Visit, telling: bool) -> None:
    name, *others = columns = visit.data.messages
    if others:
        name = st.selectbox("Column", columns, key=f"words_of_{visit.id}", width=220)
    visit.show(messages.word_lists(visit.survey, visit.classes, name, telling), "words")
    st.caption(
        "These words are far commoner in one class than in the others. " * telling
        + "Each figure is the share of the class's messages that have the word."
    )
