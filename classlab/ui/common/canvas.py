"""The drawing canvas, and its buttons."""

import msgspec
import streamlit as st

from classlab.draw.sketch import LINE, SIDE, Gesture, Sketch, Strokes
from classlab.ui.common import component

_HTML = """<canvas class="cl-canvas upper-canvas" role="img" aria-label="Draw here"></canvas>
<div class="cl-canvas-buttons">
<button value="clear">Clear</button><button value="undo">Undo</button>
<button value="example" hidden>Example</button>
</div>"""
_FILES = ("canvas.css", "canvas.js")


def canvas(key: str, examples: bool = False) -> Strokes:
    """Show the canvas, and return its strokes as lists of [x, y]. They survive a page switch.

    The buttons are the component's own. Streamlit's would not keep their order with the strokes.
    """
    strokes, received = _receive(key)
    data = msgspec.json.encode(
        {"strokes": strokes, "received": received, "side": SIDE, "line": LINE, "examples": examples}
    )
    component.mount(key, _HTML, _FILES, data, on_gestures_change=lambda: None)
    return strokes


def clear(key: str) -> None:
    """Start a new drawing. Unlike the Clear button, this cannot be undone."""
    _receive(key)
    sketch = _sketch(key)
    sketch.replace([])
    sketch.earlier.clear()


def _receive(key: str) -> tuple[Strokes, int]:
    sent = st.session_state.get(key, {}).get("gestures") or []
    return _sketch(key).receive(msgspec.convert(sent, list[Gesture]))


def _sketch(key: str) -> Sketch:
    return st.session_state.setdefault(f"{key}_sketch", Sketch())
