"""A picture of a digit, from a file or from the camera."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import streamlit as st

from classlab.figures import tiles
from classlab.ui.common import show
from mlcore import handwriting
from mlcore.arrays import Array
from mlcore.data.images import PIXELS


def picture(
    source: str, switches: Mapping[str, bool]
) -> tuple[Array, Callable[[], dict[str, Array]]]:
    """Show the input. Returns its row of 400, and a way to get the steps that led there."""
    state = st.session_state
    kept = state.setdefault("pictures", {})  # A widget forgets its file at a page switch.
    common: dict[str, Any] = {
        "key": source,
        "on_change": lambda: kept.update({source: state[source]}),
    }
    if source == "Camera":
        st.camera_input("Hold one digit up to the camera", **common)
    else:
        hint = "PNG, JPEG, WebP, BMP or HEIC, of up to 50 megapixels."
        st.file_uploader("A picture of one digit", help=hint, **common)
    if file := kept.get(source):
        with show.sentences():
            if state.get("ink", [None])[0] != (key := (file.file_id, switches)):
                state.ink = key, *_read(file.getvalue(), switches)
            _, preview, row, steps = state.ink
            if source != "Camera" or not state[source]:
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
