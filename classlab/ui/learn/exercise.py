"""The exercises' files, and how to check them. A student's code never runs in the dashboard."""

import streamlit as st

from classlab.exercise import materials
from classlab.export import homework
from classlab.ui.common import address
from classlab.ui.common.show import download

NAME = "starter"  # In the address.
TITLES = {3: "One-vs-all and feed-forward", 4: "Backpropagation, neighbours, splits and measures"}


def show() -> None:
    st.subheader("Write it yourself, and have your mistakes named", anchor=False)
    linked = {str(number): number for number in TITLES}.get(st.query_params.get(NAME, ""))
    st.session_state.setdefault("learn_starter", linked or min(TITLES))
    number = st.radio(
        "Starter",
        list(TITLES),
        format_func=lambda number: f"Exercise {number}: {TITLES[number]}",
        key="learn_starter",
        horizontal=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    steps, starter = st.columns([2, 3], gap="large")
    with steps:
        st.write("**1. Download the script or the notebook, and the data, into one folder.**")
        with st.container(horizontal=True):
            for name, summary, content in homework.files(number):
                download(name, content, name, help=summary)
        st.write("**2. Fill in a function, and check it** in your own shell:")
        st.code(f"classlab check my_ex{number}.py", "bash")
        st.caption(
            "In the project's folder, the command is `.venv/bin/classlab`, "
            r"or on Windows `.\.venv\Scripts\classlab`."
        )
        st.write("or in your own notebook:")
        st.code("from classlab.exercise import check\ncheck()")
        st.write(
            "The checker skips what you have not written yet. It names common mistakes, such as a "
            "regularised bias or labels off by one, and shows your line if your code crashes. "
            "It also takes a notebook or a folder, and the course's own function names."
        )
        st.write(
            "**For a teacher:** this runs and marks a whole class's files, or a platform's zip."
        )
        st.code("classlab mark FOLDER --out marks.csv", "bash")
    starter.code(materials.starter(number), height=480, wrap_lines=True)
    address.write([NAME], {NAME: str(number)})
