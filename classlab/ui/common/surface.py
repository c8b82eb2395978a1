"""A page that is one component, as Play and Make are, and the line that carries its requests."""

from collections.abc import Callable
from typing import TypeVar

import msgspec
import streamlit as st

from classlab.ui.common import component, session
from classlab.ui.common.show import fair_share

Request = TypeVar("Request")
LINE = '<i class="cl-line"></i>'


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
    own = (*(f"{name}/{part}.js" for part in scripts), f"{name}/{name}.css")
    component.mount(f"{name}_surface", shell, ("surface.js", "surface.css", *own))
    key = f"{name}_line"

    @st.fragment
    def carry() -> None:
        session.workspace()  # Which notes that it is in use.
        text = st.session_state.get(key, {}).get("request")
        with fair_share():
            reply = answer(msgspec.json.decode(text, type=kind) if text else None)
        data = msgspec.json.encode(reply)
        component.mount(key, LINE, ("line.js",), data, on_request_change=lambda: None)

    carry()
