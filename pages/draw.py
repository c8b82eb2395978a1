"""Draw: write a digit or show a picture of one, and see what a model makes of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from classlab.draw import digit_models
from classlab.figures import text, tiles
from classlab.ui.common import canvas, session, show
from classlab.ui.draw import why
from classlab.ui.draw.picture import picture
from mlcore import as_images, handwriting
from mlcore.arrays import Array
from mlcore.data.datasets import DIGIT_NAMES

SOURCES = ("Canvas", "Picture", "Camera")
workspace, state = session.workspace(), st.session_state
titles = digit_models.titles(workspace)

with st.container(horizontal=True, vertical_alignment="bottom"):
    source = st.segmented_control(
        "Digit from",
        SOURCES,
        default="Canvas",
        required=True,
        key="source",
        persist_state="session",
    )
    chosen = st.selectbox(
        "Model",
        list(titles),
        format_func=titles.__getitem__,
        key="judge",
        persist_state="session",
        width=360,
        help="Digit models that you train appear here too.",
    )
model = digit_models.model(chosen, workspace)
switches = {name: state.get(f"step_{name}", True) for name in why.STEPS}

pad, answer, chances, seen = st.columns([320, 230, 330, 220], gap="medium")
steps: Callable[[], dict[str, Array]]
with pad:
    if source == "Canvas":
        options: dict[str, Any] = switches | {"frame": canvas.SIDE, "line": canvas.LINE}
        strokes = canvas.canvas("pad", examples=True)
        row = handwriting.from_strokes(strokes, **options)
        steps = partial(handwriting.stroke_steps, strokes, **options)
    else:
        row, steps = picture(source, switches)
reading = handwriting.read(model, row)

with answer, st.container(key="prediction"):
    st.html(text.answer(reading))
with chances:
    blank = reading.digit is None
    shares = 0 * reading.probabilities if blank else reading.probabilities
    best = -1 if reading.digit is None else reading.digit
    st.html(text.bars(DIGIT_NAMES, shares, ["–"] * 10 if blank else (), best))
with seen:
    caption = ["What the model saw: 20 × 20 pixels"]
    show.figure(tiles.tiles([tiles.ink(as_images(row))], caption, columns=1, size=220), "seen")

why.panels(chosen, model, row, reading, steps)
if not all(switches.values()):
    st.warning("A step is switched off, so the model sees something unlike its training data.")
