"""A page that is one component, as Play and Make are, and the line that carries its requests."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

import msgspec
import streamlit as st

from classlab.ui.common import session
from mlcore.data.datasets import ASSETS

Request = TypeVar("Request")


@cache
def _joined(*files: str) -> str:
    return "".join((ASSETS / file).read_text("utf-8") for file in files)


def show(
    name: str,
    shell: str,
    scripts: tuple[str, ...],
    kind: type[Request],
    answer: Callable[[Request | None], object],
) -> None:
    """Mount `shell` with these scripts and the style sheet in the assets' folder of this name.

    A request reruns nothing but `answer`, which returns the reply.
    """
    component, key = partial(st.components.v2.component, isolate_styles=False), f"{name}_line"
    script = _joined("surface.js", *(f"{name}/{part}.js" for part in scripts))
    style = _joined("surface.css", f"{name}/{name}.css")
    component(f"classlab_{name}", html=shell, css=style, js=script)(key=f"{name}_surface")
    line = component("classlab_line", html='<i class="cl-line"></i>', js=_joined("line.js"))

    @st.fragment
    def carry() -> None:
        session.workspace()  # Which notes that it is in use.
        text = st.session_state.get(key, {}).get("request")
        reply = answer(msgspec.json.decode(text, type=kind) if text else None)
        # Anything but bytes would make Streamlit import pandas.
        line(key=key, data=msgspec.json.encode(reply), on_request_change=lambda: None)

    carry()
