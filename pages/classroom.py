"""Classroom: phones draw digits or doodles, and models are tried on them and learn from them."""

import streamlit as st

from classlab.ui.classroom import controls, live, results, tab, wall
from classlab.ui.common import session, show
from mlcore.data.datasets import ASSETS

if session.person().role == "student":
    session.open_page("class")
if teacher := tab.teacher():
    st.html(ASSETS / "classroom.css")
    controls.toolbar(teacher)

    left, middle, right = st.columns([27, 43, 35], gap="medium")
    with left:
        controls.entrance(teacher)
    with middle:
        wall.wall(teacher)
    with right:
        views = (
            {"League": live.league, "The class's model": live.model}
            if teacher.live
            else {"League": results.league, "Learn from this class": results.learn}
        ) | {"Data": results.data}
        name, pane = show.tabs(list(views), "class_view")
        with pane:
            views[name](teacher)
