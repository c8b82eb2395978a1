"""Classroom: phones draw digits, and the models are tried on them and learn from them."""

import streamlit as st

from classlab.ui.classroom import controls, results, tab, wall
from classlab.ui.common import show
from mlcore.data.datasets import ASSETS

if teacher := tab.teacher():
    st.html(ASSETS / "classroom.css")
    controls.toolbar(teacher)

    left, middle, right = st.columns([32, 44, 44], gap="medium")
    with left:
        controls.entrance(teacher)
    with middle:
        wall.wall(teacher)
    with right:
        views = {
            "League": results.league,
            "Learn from this class": results.learn,
            "Data": results.data,
        }
        name, pane = show.tabs(list(views), "class_view")
        with pane:
            views[name](teacher)
