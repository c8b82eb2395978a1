"""Home: what this is, and the ways in. `scripts/build_home.py` draws its pictures."""

from base64 import b64encode

import streamlit as st

from classlab.figures.templates import render
from classlab.ui.common import session, show
from mlcore.data.datasets import ASSETS

# For each page: its link, what happens there, and what its picture shows.
DOORS = {
    "draw": (
        "Draw a digit",
        "A trained model reads it, and shows why.",
        "A handwritten 3, and the probability of each digit",
    ),
    "play": (
        "Paint points",
        "The boundary between classes follows your hand.",
        "Two spirals of points, and the boundary between them",
    ),
    "make": (
        "Make your own",
        "Teach one with a camera, doodles or words.",
        "Example pictures of three classes: circles, triangles and stars",
    ),
    "train": (
        "Train a model",
        "Watch it learn from our examples, or from yours.",
        "The weights that logistic regression learns for nine digits",
    ),
    "learn": (
        "Take the lessons",
        "One idea at a time, each with something to move.",
        "Gradient descent steps down the contours of a cost",
    ),
}
OTHER_DOORS = {
    "data": "Look at the data",
    "evaluate": "Find a model's mistakes",
    "compare": "Compare models",
    "classroom": "Bring in the class's phones",
}
pages = st.session_state.pages

st.html(ASSETS / "home.css")
st.html(render("home/welcome.html"))
with st.container(key="doors"):
    for name, (title, sentence, alt) in DOORS.items():
        with st.container(key=f"door_{name}", gap="xsmall"):
            picture = b64encode((ASSETS / "home" / f"{name}.svg").read_bytes()).decode()
            st.html(render("home/picture.html", picture=picture, alt=alt))
            st.page_link(pages[name], label=title)
            st.html(render("home/sentence.html", sentence=sentence))
with st.container(key="other_doors", horizontal=True, horizontal_alignment="center"):
    for name, title in OTHER_DOORS.items():
        if pages[name].visibility == "visible":
            st.page_link(pages[name], label=title)

if (settings := session.settings()).changed():  # By a link, or on another page.
    data = show.plain(session.workspace().data_titles().get(settings.data, "deleted data"))
    model = settings.kind.title
    st.caption(f"Your settings are in place: {model} on {data}.", text_alignment="center")
