"""The exercise's files, and how to check it. A student's code never runs in the dashboard."""

from collections.abc import Callable

import streamlit as st

from classlab import catalog, export
from classlab.exercise import materials
from classlab.ui.common.show import download


def show() -> None:
    st.subheader("Write it yourself, and have your mistakes named", anchor=False)
    steps, starter = st.columns([2, 3], gap="large")
    files: dict[str, tuple[str, Callable[[], str | bytes]]] = {
        "my_ex3.py": ("The starter: eight functions to fill in.", materials.starter),
        "ex3data1.mat": (
            "The 5,000 digits as X and y, with the digit 0 labelled 10.",
            lambda: materials.data_file(catalog.built_in("digits")),
        ),
        "ex3weights.mat": (
            "Our 400-25-10 network as Theta1 and Theta2, with the digit 0 last.",
            lambda: export.to_mat(catalog.pretrained("network")),
        ),
    }
    with steps:
        st.write("**1. Download these into one folder.**")
        with st.container(horizontal=True):
            for name, (help, make) in files.items():
                download(name, make, name, help=help)
        st.write("**2. Fill in a function, and check it** in your own shell:")
        st.code("classlab check my_ex3.py", "bash")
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
    starter.code(materials.starter(), height=480)
