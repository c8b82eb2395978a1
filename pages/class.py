"""Class: the teacher opens the whole lab to students, and sets them things to do."""

import streamlit as st

from classlab.hosting import lab
from classlab.ui.common import session, show
from classlab.ui.common.server import SITE
from classlab.ui.hosting import challenge, entrance, start, watch

ours, role = lab.current(), session.person().role

if role == "guest":
    st.write("This dashboard has no class.")
elif role == "student":
    watch.keep_up(ours)
    start.for_student(ours)
    challenge.for_student(ours)
elif not SITE.has_class:
    entrance.closed(ours)
else:
    entrance.take_key()
    watch.keep_up(ours)
    entrance.controls(ours)
    left, right = st.columns([2, 3], gap="large")
    with left:
        entrance.invitation(ours)
    with right:
        entrance.attendance(ours)
        views = {
            "Starting point": start.for_teacher,
            "Challenge": challenge.for_teacher,
            "Who has joined": entrance.students,
        }
        name, pane = show.tabs(list(views), "lab_view")
        with pane:
            views[name](ours)
