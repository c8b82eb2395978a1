"""What the model read: the number, each of its digits, and one digit's probabilities."""

import streamlit as st

from classlab.figures import templates, text, tiles
from classlab.ui.common import show
from mlcore import as_images
from mlcore.data.datasets import DIGIT_NAMES
from mlcore.handwriting import Number, Reading, Written


def number_read(number: Number, written: list[Written], doubted: bool) -> int:
    """Show the answer and its digits. Returns the place of the digit that is to be explained.

    `doubted` says that the model is sure of something that Reader does not take for a digit.
    """
    state, too_busy = st.session_state, any(digit.too_busy for digit in written)
    doubts = {"too_busy": too_busy, "doubted": doubted, "marked": written[0].marked}
    st.html(templates.render("draw/answer.html", number=number, **doubts))
    if len(written) == 1:
        state.explained = 0
        return 0
    chosen = min(state.get("explained", 0), len(written) - 1)
    digits = tiles.tiles(
        [tiles.ink(as_images(digit.row)) for digit in written],
        [_caption(reading) for reading in number.readings],
        columns=min(len(written), 4),
        size=110,
        picks=range(len(written)),
        marked=[place == chosen for place in range(len(written))],
    )
    show.figure(digits, "digits_read", lambda pick: state.update(explained=int(pick)))
    st.caption("Each digit is read alone. Click one to see why.")
    return chosen


def probabilities(reading: Reading) -> None:
    if reading.digit is None:
        bars = text.bars(DIGIT_NAMES, [0] * 10, ["–"] * 10)
    else:
        labels = [text.chance(p) for p in reading.probabilities]
        bars = text.bars(DIGIT_NAMES, reading.probabilities, labels, best=reading.digit)
    st.html(templates.render("draw/probabilities.html", bars=bars))


def _caption(reading: Reading) -> str:
    if reading.digit is None:
        return "–"
    return f"{reading.digit}: {text.chance(reading.probabilities.max())}"
