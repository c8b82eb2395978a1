"""Learn: chapters of short lessons, each with one thing to move, and then an exercise."""

import streamlit as st

from classlab.lessons import plans
from classlab.lessons.contents import CONTENTS, LESSONS
from classlab.ui.learn import exercise, navigation
from classlab.ui.learn.lesson import show_lesson
from classlab.ui.learn.plan import show_plan
from mlcore.data.datasets import ASSETS

st.html(ASSETS / "learn.css")
here = navigation.where()
if here == CONTENTS:
    navigation.show_contents()
elif here in LESSONS:
    show_lesson(LESSONS[here])
elif here in plans.NAMES:
    show_plan(here)
else:
    navigation.top_bar(here)
    exercise.show()
navigation.write_address(here)
navigation.start_at_top(here)
