"""Put figures, charts and messages on the page."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from classlab.figures.charts import Option
from mlcore.datasets import ASSETS

_SCRIPT = (ASSETS / "figure.js").read_text(encoding="utf-8")
FRAME = 0.1  # Seconds between paints of anything that moves.


def figure(html: str, key: str, on_pick: Callable[[str], object] | None = None) -> None:
    """Show HTML that has images or clickable parts, without a flicker when it changes.

    Text alone, such as a table, can go through `st.html`.
    """

    def picked() -> None:
        if on_pick and (pick := st.session_state[key].get("pick")) is not None:
            on_pick(pick)

    mount = st.components.v2.component(
        "classlab_figure", html='<div class="cl-figure"></div>', js=_SCRIPT, isolate_styles=False
    )
    mount(key=key, data=html, on_pick_change=picked)


def chart(option: Option, key: str, alt: str, height: int = 300) -> None:
    st.echarts_chart(option, key=key, alt=alt, height=height)


def plain(text: object) -> str:
    """Users' text, made safe for anything that Streamlit reads as Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Emoji codes, icons, arrows and bare links are found after unescaping; a word joiner stops them.
    return re.sub(r"\\[:@<](?=\S)|\\-(?=\\[->])|www(?=\\\.)", "\\g<0>\u2060", escaped)


@contextmanager
def sentences() -> Iterator[None]:
    """Show a ValueError from the block as one sentence, and carry on after the block."""
    try:
        yield
    except ValueError as error:
        st.error(plain(error))


def tabs(names: list[str], key: str) -> tuple[str, "st.delta_generator.DeltaGenerator"]:
    """The open tab's name and container, so that only its content is computed."""
    kept = st.session_state.get(f"{key}_kept")
    panes = st.tabs(names, key=key, on_change="rerun", default=kept if kept in names else None)
    name, pane = next((pair for pair in zip(names, panes, strict=True) if pair[1].open), None) or (
        names[0],
        panes[0],
    )
    st.session_state[f"{key}_kept"] = name
    return name, pane
