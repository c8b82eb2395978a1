"""The drawing canvas, and its buttons."""

import msgspec
import numpy as np
import streamlit as st

from classlab.draw.sketch import LINE, SIDE, Sketch, Strokes
from classlab.ui.common import component
from mlcore.handwriting.styles import example

_HTML = '<canvas class="cl-canvas upper-canvas" role="img" aria-label="Draw here"></canvas>'
_FILES = ("canvas.css", "canvas.js")


def canvas(key: str, examples: bool = False) -> Strokes:
    """Show the canvas, and return its strokes as lists of [x, y]. They survive a page switch."""
    sketch = _sketch(key)
    data = {"strokes": sketch.strokes, "received": sketch.received, "side": SIDE, "line": LINE}
    component.mount(key, _HTML, _FILES, msgspec.json.encode(data), on_strokes_change=lambda: None)
    with st.container(horizontal=True):
        st.button("Clear", key=f"{key}_clear", on_click=lambda: _sketch(key).replace([]))
        st.button("Undo", key=f"{key}_undo", on_click=lambda: _sketch(key).undo())
        if examples:
            st.button("Example", on_click=lambda: _sketch(key).replace(_example()))
    return sketch.strokes


def clear(key: str) -> None:
    """Start a new drawing. Unlike the Clear button, this cannot be undone."""
    sketch = _sketch(key)
    sketch.replace([])
    sketch.earlier.clear()


def _sketch(key: str) -> Sketch:
    """This canvas's drawing, with any strokes that arrived together with a click on a button."""
    sketch = st.session_state.setdefault(f"{key}_sketch", Sketch())
    for stroke in st.session_state.get(key, {}).get("strokes") or []:
        sketch.receive(stroke["number"], stroke["points"])
    return sketch


def _example() -> Strokes:
    return [(SIDE * (0.15 + 0.7 * s)).round(1).tolist() for s in example(np.random.default_rng())]
