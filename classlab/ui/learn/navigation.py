"""Which lesson is open, and the ways to another."""

import streamlit as st

from classlab.figures.templates import render
from classlab.lessons import contents, plans
from classlab.lessons.contents import CONTENTS, TITLES
from classlab.ui.common import address, show

NAME = "lesson"  # In the address.


def where() -> str:
    """The lesson in the address or, on coming back from another page, the one that was left."""
    state = st.session_state
    asked = st.query_params.get(NAME, state.get("lesson_shown"))
    state.lesson_shown = asked if asked in (*TITLES, *plans.NAMES) else CONTENTS
    return state.lesson_shown


def go(id: str) -> None:
    """Open a lesson as a new entry in the browser's history, so that its Back button returns."""
    st.query_params[NAME] = id


def start_at_top(id: str) -> None:
    """Streamlit does this for a new page, but all the lessons are one page."""
    st.html(render("lessons/to_top.html", id=id), unsafe_allow_javascript=True)


def write_address(id: str) -> None:
    address.write([NAME], {NAME: id})


def done() -> set[str]:
    """The lessons whose prediction has been made and answered."""
    return st.session_state.setdefault("lessons_done", set())


def show_contents() -> None:
    st.subheader("Learn classification, one question at a time", anchor=False)
    st.write(
        "In each lesson you make a prediction, move one thing to test it, and read the code. "
        "Then you carry on in the lab, with the same data."
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Plans for teachers:", width="content")
        for name in plans.NAMES:
            st.button(plans.plan(name).title, on_click=go, args=(name,), key=f"plan_{name}")
    show.figure(contents.page(done()), "contents", on_pick=go)


def top_bar(id: str) -> None:
    before, after = contents.neighbours(id)
    with st.container(horizontal=True, vertical_alignment="center", key="learn_bar"):
        st.button("Contents", on_click=go, args=(CONTENTS,), key="learn_contents")
        st.container(key="learn_place").caption(contents.place(id))
        st.button("← Back", on_click=go, args=(before,), key="learn_back")
        st.button("Next →", on_click=go, args=(after,), key="learn_next")


def onward(id: str) -> None:
    after = contents.neighbours(id)[1]
    st.button(f"Next: {TITLES[after]} →", on_click=go, args=(after,), key="learn_onward")
