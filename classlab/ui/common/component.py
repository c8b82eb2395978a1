"""Our own components: some HTML, and a script of ours that is handed data."""

from collections.abc import Callable
from functools import cache
from pathlib import PurePath

import streamlit as st

from mlcore.data.datasets import ASSETS


@cache
def assets(*files: str) -> str:
    """The text of these scripts or style sheets, one after another."""
    return "".join((ASSETS / file).read_text("utf-8") for file in files)


def mount(
    key: str,
    html: str,
    files: tuple[str, ...],
    data: bytes | None = None,  # Anything but bytes would make Streamlit import pandas.
    **callbacks: Callable[[], object],
) -> None:
    """Show `html` with these scripts and style sheets. The last file gives it its name."""
    js, css = (assets(*(f for f in files if f.endswith(kind))) or None for kind in (".js", ".css"))
    name = f"classlab_{PurePath(files[-1]).stem}"
    component = st.components.v2.component(name, html=html, css=css, js=js, isolate_styles=False)
    component(key=key, data=data, **callbacks)  # type: ignore[arg-type]
