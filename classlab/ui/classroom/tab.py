"""How one browser tab finds the class, and keeps up with it."""

from functools import cache
from threading import Lock

import streamlit as st

from classlab.classroom import datasets
from classlab.classroom.claim import Elsewhere
from classlab.classroom.teacher import Teacher
from classlab.ui.common import session
from classlab.workspace.items import home

# Seconds between looks. When idle, no phone can change anything. With over MANY phones, the wall
# changes faster than anyone can follow, and their answers have more use for the time.
LIVE, CROWDED, IDLE = 0.25, 0.6, 2
MANY = 100
_opening = Lock()  # Two tabs must not open two classes.


@cache  # Not Streamlit's, which any visitor's browser can ask it to clear.
def _owners_teacher(folder: str) -> Teacher:
    return Teacher(session.workspace())


def teacher() -> Teacher | None:
    """The owner's class is one for all tabs, and a visitor has their own.

    While another dashboard runs it there is none, and the page says so until that one stops.
    """
    state = st.session_state
    if "teacher" not in state:
        own = session.is_owner()
        with st.spinner("Opening the class…"), _opening:
            state.teacher = _owners_teacher(str(home())) if own else Teacher(session.workspace())
    outline = state.class_outline = _outline(state.teacher)
    if isinstance(outline, str):
        st.info(outline)
        st.fragment(keep_up, run_every=IDLE)(state.teacher)
        return None
    return state.teacher


def period(teacher: Teacher) -> float:
    """Seconds between the wall's repaints."""
    if not teacher.server:
        return IDLE
    return CROWDED if len(teacher.room.phones()) > MANY else LIVE


def keep_up(teacher: Teacher) -> None:
    """From a fragment: run the whole page again if the rest of it is out of date."""
    _follow_data_set(teacher)
    if st.session_state.class_outline != _outline(teacher) or "notice" in st.session_state:
        st.rerun()


def _outline(teacher: Teacher) -> object:
    """What the parts of the page that do not refresh themselves depend on, or why it is closed."""
    try:
        teacher.catch_up()
    except Elsewhere as refusal:
        return str(refusal)
    lesson = teacher.learning and (teacher.learning, teacher.learning.job.running)
    models = teacher.reader_titles(), teacher.withdrawn()
    publishing = teacher.publishing and teacher.publishing.running
    room = teacher.room.state, teacher.room.used
    return teacher.server, period(teacher), publishing, room, lesson, models


def _follow_data_set(teacher: Teacher) -> None:
    """If this tab had chosen a data set of the class that has been replaced, choose the new one."""
    settings = session.settings()
    if datasets.is_ours(teacher.room, settings.data):
        ids = [item.id for item in datasets.published(teacher.room)]
        if settings.data not in ids:
            session.use(settings.but(data=ids[0] if ids else "digits"))
