"""Classifier Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from classlab.ui.common.server import DOOR
from classlab.ui.common.warm import start_up

# In the order in which a newcomer needs them. The first is at the root address.
NAMES = (
    "home",
    "draw",
    "play",
    "make",
    "data",
    "train",
    "evaluate",
    "compare",
    "learn",
    "classroom",
)
PAGES = {name: name.title() for name in NAMES} | {"class": "My class", "workspace": "My work"}


def main() -> None:
    from classlab.ui.common import frame  # Only now, so that the server starts listening sooner.

    frame.run(Path(__file__).parent / "pages", PAGES)


def on_error(error: Exception) -> bool:
    from classlab.ui.common import frame

    frame.show_failure(error)
    return True  # Streamlit then shows no traceback.


app = st.App(main, lifespan=start_up, middleware=[DOOR], on_script_error=on_error)
