"""Evaluate: is a model any good, and where does it fail?"""

import streamlit as st

from classlab.evaluate.views import overview
from classlab.ui.common import session, show
from classlab.ui.evaluate import choice, tabs, work
from classlab.ui.evaluate.case import Case

session.data()  # If it has been deleted, another takes its place.
menus = st.container(horizontal=True, vertical_alignment="bottom")
with show.sentences():
    with menus:
        subject = choice.subject()
    if subject:
        work.turn_to(subject)
    if subject and (judged := work.judged(subject)):
        with menus:
            k, others = choice.positive(judged, subject), choice.overlaid(subject)
        st.html(overview.headline(judged, k))
        tabs.show_tabs(Case(subject, judged, k, others))
choice.write_address()
