"""The canvas or picture, the model's answer, and the reasons for it."""

import streamlit as st

import mlcore
from classlab import catalog
from classlab.draw.sketch import LINE, SIDE
from classlab.figures import tiles
from classlab.ui.common import canvas, show
from classlab.ui.draw import answer, why
from classlab.ui.draw.picture import picture
from mlcore import as_images
from mlcore.handwriting import digits_in_strokes, read_number


@st.fragment
@show.sentences()
def show_board(source: str, id: str, model: mlcore.Classifier) -> None:
    """A stroke, or a click in here, reruns only this."""
    reader = catalog.pretrained("reader")
    switches = {name: st.session_state.get(f"step_{name}", True) for name in why.STEPS}
    with st.container(key="board"):
        with st.container():
            if source == "Canvas":
                strokes = canvas.canvas("pad", examples=True)
                written = digits_in_strokes(strokes, reader, frame=SIDE, line=LINE, **switches)
            else:
                written = picture(source, switches)
        number = read_number(model, written)
        doubted = model is not reader and read_number(reader, written).verdict != "digit"
        with st.container(key="prediction", gap="xsmall"):
            place = answer.number_read(number, written, doubted)
        answer.probabilities(number.readings[place])
        which = f" in place {place + 1} of {len(written)}" if len(written) > 1 else ""
        image = tiles.ink(as_images(written[place].row))
        caption = f"What the model saw{which}: 20 × 20 pixels"
        show.figure(tiles.tiles([image], [caption], columns=1, size=220), "seen")

    why.panels(id, model, written, place, number.readings[place])
    if not all(switches.values()):
        st.warning("A step is switched off, so the model sees something unlike its training data.")
