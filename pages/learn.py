"""Learn: nine short lessons, each with one thing to move, and then an exercise."""

import streamlit as st

from classlab.ui.common import address, show
from classlab.ui.learn import LESSONS, exercise, shared
from mlcore.data.datasets import ASSETS

TITLES = {key: f"{key} {lesson.TITLE}" for key, lesson in LESSONS.items()} | {
    "exercise": "Exercise"
}


@st.fragment
def play(key: str) -> None:
    """The picture on the left, and its control on the right. Moving it redraws only these."""
    picture, side = st.columns([4, 3], gap="medium")
    with side, show.sentences():
        LESSONS[key].play(picture)


if "lesson_shown" not in st.session_state and st.query_params.get("lesson") in TITLES:
    st.session_state.lesson_shown = st.query_params["lesson"]
st.session_state.setdefault("lesson_shown", "1")

st.html(ASSETS / "learn.css")
chosen = st.pills(
    "Lesson",
    TITLES,
    required=True,
    format_func=TITLES.__getitem__,
    key="lesson_shown",
    label_visibility="collapsed",
    wrap=False,
    persist_state="session",
)

if chosen in LESSONS:
    st.subheader(LESSONS[chosen].QUESTION, anchor=False)
    play(chosen)
    shared.source(LESSONS[chosen].SOURCE)
else:
    exercise.show()
address.write(["lesson"], {"lesson": st.session_state.lesson_shown})
