"""The drawing canvas, and its buttons."""

from typing import Any

import numpy as np
import streamlit as st
from streamlit_drawable_canvas import st_canvas

from mlcore.handwriting.styles import example

SIDE, LINE, INK = 300, 14, "#ffffff"
# The canvas has a toolbar of its own, which is cropped away. This keeps Tab from stopping in it.
_SKIP_TOOLBAR = """<script>document.body.onkeydown = () => {
  for (const part of document.querySelectorAll(".st-key-%s *"))
    if (part.shadowRoot) part.tabIndex = -1;
}</script>"""
Strokes = list[list[list[float]]]


def _state(key: str) -> dict[str, Any]:
    return st.session_state.setdefault(f"{key}_state", {"turn": 0, "start": [], "objects": []})


def clear(key: str, keep: int = 0) -> None:
    """Wipe the canvas, but for its first `keep` strokes."""
    _load(key, _state(key)["objects"][:keep])


def _load(key: str, objects: list[dict[str, Any]]) -> None:
    state = _state(key)
    state.update(turn=state["turn"] + 1, start=objects, objects=objects)


def _example(key: str) -> None:
    pen = {"type": "Path", "fill": None, "stroke": INK, "strokeWidth": LINE}
    pen |= {"strokeLineCap": "round", "strokeLineJoin": "round"}
    strokes = [(SIDE * (0.15 + 0.7 * s)).tolist() for s in example(np.random.default_rng())]
    paths = [[["M", *first], *(["L", *point] for point in rest)] for first, *rest in strokes]
    _load(key, [pen | {"path": path} for path in paths])


def canvas(key: str, examples: bool = False) -> Strokes:
    """Show the canvas, and return its strokes as lists of [x, y]. They survive a page switch."""
    state, widget = _state(key), f"{key}_canvas"
    if widget not in st.session_state:
        state["start"] = state["objects"]

    def changed() -> None:
        drawing = st.session_state[widget]["drawing"]["raw"]
        state["objects"] = [stroke for stroke in drawing["objects"] if "path" in stroke]

    with st.container(key=f"zoomed_{key}").container(height=SIDE + 4, border=False, key=key):
        st_canvas(
            stroke_width=LINE,
            stroke_color=INK,
            background_color="#20242e",
            width=SIDE,
            height=SIDE,
            # Any change to this reloads the canvas, which is what the turn is for.
            initial_drawing={"objects": state["start"], "turn": state["turn"]},
            key=widget,
            on_change=changed,
        )
    with st.container(horizontal=True):
        st.button("Clear", key=f"{key}_clear", on_click=clear, args=(key,))
        st.button("Undo", key=f"{key}_undo", on_click=clear, args=(key, -1))
        if examples:
            st.button("Example", on_click=_example, args=(key,))
        st.html(_SKIP_TOOLBAR % key, width="content", unsafe_allow_javascript=True)
    # Each piece of a path is a command, then the point that the pen passed through.
    return [[piece[1:3] for piece in stroke["path"]] for stroke in state["objects"]]
