"""A picture of a digit, from a file or from the camera."""

from collections.abc import Callable, Mapping
from functools import cache, partial

import numpy as np
import streamlit as st

from classlab.figures import tiles
from classlab.ui import show
from mlcore import handwriting
from mlcore.arrays import Array
from mlcore.images import PIXELS


def picture(
    source: str, switches: Mapping[str, bool]
) -> tuple[Array, Callable[[], dict[str, Array]]]:
    """Show the input. Returns its row of 400, and a way to get the steps that led there."""
    state = st.session_state
    if source == "Camera":
        file = st.camera_input("Hold one digit up to the camera", key="camera")
    else:
        hint = "PNG, JPEG, WebP, BMP or HEIC, of up to 50 megapixels."
        file = st.file_uploader("A picture of one digit", key="picture_file", help=hint)
    if file:
        with show.sentences():
            if state.get("ink", [None])[0] != (key := (file.file_id, switches)):
                state.ink = key, *_read(file.getvalue(), switches)
            _, preview, row, steps = state.ink
            if source != "Camera":
                show.figure(f'<img class="cl-photo" src="{preview}" alt="Your picture">', "photo")
            return row, steps
    state.pop("ink", None)
    return np.zeros(PIXELS), partial(handwriting.stroke_steps, [])


def _read(file: bytes, switches: Mapping[str, bool]) -> tuple[str, Array, Callable[[], object]]:
    from classlab.pictures import open_picture  # Its decoders are slow to import.

    pixels = open_picture(file)
    stride = 1 + max(pixels.shape[:2]) // 400
    preview = tiles.png(pixels[::stride, ::stride] >> (8 * pixels.itemsize - 8))
    steps = cache(partial(handwriting.picture_steps, pixels, **switches))
    return preview, handwriting.from_picture(pixels, **switches), steps
