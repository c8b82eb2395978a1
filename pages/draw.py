"""Draw: write a digit or a number, or show a picture of one, and see what a model makes of it."""

import streamlit as st

from classlab import catalog
from classlab.draw import digit_models
from classlab.draw.sketch import LINE, SIDE
from classlab.figures import tiles
from classlab.ui.common import address, canvas, session, show
from classlab.ui.draw import answer, why
from classlab.ui.draw.picture import picture
from mlcore import as_images, handwriting
from mlcore.data.datasets import ASSETS

SOURCES = ("Canvas", "Picture", "Camera")
workspace, state = session.workspace(), st.session_state
titles = digit_models.titles(workspace)
if state.setdefault("draw_model", st.query_params.get("read_by", "reader")) not in titles:
    state.notice = "The model that you chose is gone, so the reader takes over."
    state.draw_model = "reader"
    st.rerun()
chosen, reader = state.draw_model, catalog.pretrained("reader")

st.html(ASSETS / "draw.css")
with st.container(horizontal=True, vertical_alignment="bottom"):
    source = st.segmented_control(
        "Digit from",
        SOURCES,
        default="Canvas",
        required=True,
        key="source",
        persist_state="session",
    )
    show.select(
        "Model",
        "draw_model",
        titles,
        chosen,
        lambda id: state.update(draw_model=id),
        width=360,
        help="Digit models that you train appear here too, unless they keep a threshold.",
    )
model = digit_models.model(chosen, workspace)
switches = {name: state.get(f"step_{name}", True) for name in why.STEPS}

with st.container(key="board"):
    with st.container():
        if source == "Canvas":
            strokes = canvas.canvas("pad", examples=True)
            written = handwriting.digits_in_strokes(
                strokes, reader, frame=SIDE, line=LINE, **switches
            )
        else:
            written = picture(source, switches)
    number = handwriting.read_number(model, written)
    doubted = model is not reader and handwriting.read_number(reader, written).verdict != "digit"
    with st.container(gap=None):
        st.markdown("**The model's answer**", text_alignment="center")
        with st.container(key="prediction", gap="xsmall"):
            place = answer.number_read(number, written, doubted)
    with st.container(gap=None):
        st.markdown("**Its probability for each digit**", text_alignment="center")
        answer.probabilities(number.readings[place])
    with st.container():
        which = f" in place {place + 1} of {len(written)}" if len(written) > 1 else ""
        image = tiles.ink(as_images(written[place].row))
        caption = f"What the model saw{which}: 20 × 20 pixels"
        show.figure(tiles.tiles([image], [caption], columns=1, size=220), "seen")

address.write(["read_by"], {} if chosen == "reader" else {"read_by": chosen})
why.panels(chosen, model, written, place, number.readings[place])
if not all(switches.values()):
    st.warning("A step is switched off, so the model sees something unlike its training data.")
