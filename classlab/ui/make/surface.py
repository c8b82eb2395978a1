"""The components that Make consists of, and the way from its result to the other pages."""

import streamlit as st

from classlab.experiment.settings import Settings
from classlab.figures.templates import render
from classlab.make.desk import Desk
from classlab.make.messages import Reply, Request
from classlab.ui.common import session, surface

SCRIPTS = ("slots", "camera", "pad", "files", "controls", "make")


def show() -> None:
    """Mount the page, and the line for its requests, which rerun nothing but that line."""
    if "make_desk" not in st.session_state:
        st.session_state.make_desk = Desk(
            session.workspace(), session.is_owner(), session.visitor()
        )
    desk = st.session_state.make_desk

    def answer(request: Request | None) -> Reply:
        if request:
            desk.answer(request)
        if leaving := desk.leaving:  # It gets no reply, so no further request disturbs the switch.
            desk.leaving = None
            session.attempt(lambda: _leave(*leaving))
            st.rerun()  # Reached only after a refusal, which the whole page shows.
        return desk.reply

    surface.show("make", str(render("make/shell.html")), SCRIPTS, Request, answer)


def _leave(page: str, settings: Settings, model: str) -> None:
    from classlab.ui.evaluate import choice  # Only now, so that Make opens sooner.

    session.use(settings, set())
    choice.judge(model)
    session.open_page(page)
