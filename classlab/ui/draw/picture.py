"""A picture of a digit or a number, from a file or from the camera."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from classlab import catalog
from classlab.figures import tiles
from classlab.figures.templates import render
from classlab.ui.common import show
from mlcore import handwriting
from mlcore.arrays import Array

PREVIEW = 400  # Its longer side, at most.


def picture(source: str, switches: Mapping[str, bool]) -> list[handwriting.Written]:
    """Show the input, and return the digits in its picture."""
    from classlab.pictures import KINDS, open_picture  # Its decoders are slow to import.

    state, reader = st.session_state, catalog.pretrained("reader")
    kept = state.setdefault("pictures", {})  # A widget forgets its file when it is out of sight.
    common: dict[str, Any] = {
        "key": source,
        "on_change": lambda: kept.update({source: state.get(source, kept.get(source))}),
    }
    if source == "Camera":
        st.camera_input("Hold a digit or a number up to the camera", **common)
    else:
        hint = f"{KINDS}, of up to 50 megapixels."
        st.file_uploader("A picture of a digit or a number", help=hint, **common)
    if file := kept.get(source):
        if not state[source]:  # The widget's own way to remove it has gone with its memory.
            st.button("Remove the picture", on_click=lambda: kept.pop(source, None))
        with show.sentences():
            if state.get("ink", [None])[0] != (key := (file.file_id, switches)):
                pixels = open_picture(file.getvalue())
                found = handwriting.digits_in_picture(pixels, reader, **switches)
                state.ink = key, _preview(pixels), found
            _, preview, written = state.ink
            if source != "Camera" or not state[source]:
                show.figure(render("draw/photo.html", source=preview), "photo")
            return written
    state.pop("ink", None)
    return handwriting.digits_in_strokes([], reader)


def _preview(pixels: Array) -> str:
    stride = 1 + max(pixels.shape[:2]) // PREVIEW
    small = pixels[::stride, ::stride]
    return tiles.png(small) if small.dtype == np.uint8 else tiles.ink(small / (small.max() or 1))
