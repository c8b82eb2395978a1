"""The components that Make consists of, and the way from its result to the other pages."""

from functools import partial

import msgspec
import streamlit as st

from classlab.experiment.settings import Settings
from classlab.figures.templates import render
from classlab.make.desk import Desk
from classlab.make.messages import Request
from classlab.ui.common import session
from mlcore.data.datasets import ASSETS

KEY = "make_line"
_PARTS = ("slots", "camera", "pad", "files", "controls", "make")
_SCRIPT = "".join((ASSETS / f"make/{part}.js").read_text("utf-8") for part in _PARTS)
_LINE = (ASSETS / "make/line.js").read_text("utf-8")
_STYLE = (ASSETS / "make/make.css").read_text("utf-8")


def show() -> None:
    """Mount the page, and the line for its requests, which rerun nothing but that line."""
    if "make_desk" not in st.session_state:
        st.session_state.make_desk = Desk(
            session.workspace(), session.is_owner(), session.visitor()
        )
    desk = st.session_state.make_desk
    component = partial(st.components.v2.component, isolate_styles=False)
    shell = str(render("make/shell.html"))
    component("classlab_make", html=shell, css=_STYLE, js=_SCRIPT)(key="make_surface")
    line = component("classlab_make_line", html='<i class="cl-make-line"></i>', js=_LINE)

    @st.fragment
    def answer() -> None:
        session.workspace()  # Which notes that it is in use.
        if request := st.session_state.get(KEY, {}).get("request"):
            desk.answer(msgspec.json.decode(request, type=Request))
        if leaving := desk.leaving:  # It gets no reply, so no further request disturbs the switch.
            desk.leaving = None
            session.attempt(lambda: _leave(*leaving))
            st.rerun()  # Reached only after a refusal, which the whole page shows.
        # Anything but bytes would make Streamlit import pandas.
        line(key=KEY, data=msgspec.json.encode(desk.reply), on_request_change=lambda: None)

    answer()


def _leave(page: str, settings: Settings, model: str) -> None:
    from classlab.ui.evaluate import choice  # Only now, so that Make opens sooner.

    session.use(settings, set())
    choice.judge(model)
    session.open_page(page)
