"""Classroom: phones draw digits, and the models are tried on them and learn from them."""

import streamlit as st

from classlab.ui import classroom, classroom_results, classroom_wall, show
from mlcore.datasets import ASSETS

teacher = classroom.teacher()
st.html(ASSETS / "classroom.css")
classroom.toolbar(teacher)

entrance, wall, results = st.columns([32, 44, 44], gap="medium")
with entrance:
    classroom.entrance(teacher)
with wall:
    classroom_wall.wall(teacher)
with results:
    views = {
        "League": classroom_results.league,
        "Learn from this class": classroom_results.learn,
        "Data": classroom_results.data,
    }
    name, pane = show.tabs(list(views), "class_view")
    with pane:
        views[name](teacher)
