"""Buttons and questions that a double click cannot get through.

A button that has only just appeared lets the pointer pass, by a rule in assets/classroom.css. So
the second half of a double click never presses what the first half brought up.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from classlab.classroom.teacher import Teacher
from classlab.ui.common import session


def button(
    label: str, action: Callable[..., object], *arguments: Any, about: str = "", **more: Any
) -> None:
    """A button that says why if it is refused. It is a new one whenever it is `about` another."""
    press = partial(action, *arguments)
    st.button(label, f"guarded_{label}_{about}", on_click=session.attempt, args=(press,), **more)


def _occasion(teacher: Teacher, topic: str) -> object:
    """A question lapses when another tab starts, ends or clears the class."""
    return topic, teacher.room.state.token, teacher.server


def ask(teacher: Teacher, topic: str) -> None:
    st.session_state.class_question = _occasion(teacher, topic)


def is_asked(teacher: Teacher, topic: str) -> bool:
    return st.session_state.get("class_question") == _occasion(teacher, topic)


def question(
    teacher: Teacher, topic: str, words: str, answers: Mapping[str, Callable[[], object]]
) -> None:
    """Show a question in Markdown, with a button for each answer and one to cancel."""

    def answer(action: Callable[[], object]) -> None:
        teacher.catch_up()
        if is_asked(teacher, topic):
            del st.session_state.class_question
            action()

    with st.container(border=True):
        st.write(words)
        with st.container(horizontal=True):
            for label, action in {**answers, "Cancel": lambda: None}.items():
                button(label, answer, action, about=topic)
