"""Classifier Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from classlab.ui.common.warm import warm_up

PAGES = {name: name.title() for name in ("data", "train", "draw", "compare", "learn", "classroom")}


def main() -> None:
    from classlab.ui.common import frame  # Only now, so that the server starts listening sooner.

    frame.run(Path(__file__).parent / "pages", PAGES)


app = st.App(main, lifespan=warm_up)
