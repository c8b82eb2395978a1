"""What the frame does on every page, according to who is there."""

from typing import Any, NoReturn

import streamlit as st

from classlab.figures.templates import render
from classlab.hosting import lab, starts
from classlab.ui.common import session
from classlab.ui.common.server import SITE


def check() -> None:
    """Stop the page for a student who has been removed, and supply the data in a new tab's link."""
    session.follow_browser()
    person = session.person()
    if person.role != "student":
        return
    if not lab.current().students.seat(person.id):
        load_afresh()
    lab.current().students.workspace(person.id)  # Which takes up any change to the quota.
    if "settings" not in st.session_state:
        data = st.query_params.get("data", "")
        session.attempt(lambda: starts.supply(lab.current(), person, data))


def listing(name: str, title: str) -> dict[str, Any]:
    """A page's title and visibility in this person's navigation."""
    role = session.person().role
    hidden = {"classroom": role == "student", "class": not SITE.has_class}.get(name, False)
    title = "Students" if (name, role) == ("class", "owner") else title
    return {"title": title, "visibility": "hidden" if hidden else "visible"}


def listen() -> None:
    """Have the browser watch for the teacher's news, or offer the teacher to send this page."""
    if SITE.has_class:
        person = session.person()
        seat = lab.current().students.seat(person.id) if person.role == "student" else None
        _script("pulse", who=person.id, name=seat and seat.name, unsendable=starts.NOT_FOR_SENDING)


def load_afresh(link: str = "", after_posting: str = "") -> NoReturn:
    """End this page and load another, after a POST to one of the door's routes if one is named."""
    _script("go", link=link, route=after_posting)
    st.stop()


def _script(name: str, /, **values: object) -> None:
    st.html(render(f"hosting/{name}.html", base=SITE.base, **values), unsafe_allow_javascript=True)
