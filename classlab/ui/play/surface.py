"""The component that Play consists of, and the way from its points to the other pages."""

import streamlit as st

from classlab.play.desk import Desk, Reply, Request, shell
from classlab.play.scene import ALL, Points
from classlab.ui.common import controls, session, surface
from classlab.ui.common.show import plain
from mlcore.refusal import Refusal

SCRIPTS = ("plane", "view", "play")


def show() -> None:
    """Mount the component. Its requests rerun nothing but itself."""
    if "play_desk" not in st.session_state:
        st.session_state.play_desk = Desk(session.workspace())
        try:
            st.session_state.play_desk.begin_at(st.query_params.to_dict())
        except Refusal as error:
            st.toast(plain(f"The link was not used: {error}"), duration="long")
    desk = st.session_state.play_desk

    def answer(request: Request | None) -> Reply:
        if request:
            desk.answer(request)
        if points := desk.to_keep:  # It gets no reply, so no further request disturbs the switch.
            desk.to_keep = None
            session.attempt(lambda: _take_to_train(points, desk.scene.model))
            st.rerun()  # Reached only after a refusal, which the whole page shows.
        return desk.reply

    surface.show("play", shell(), SCRIPTS, Request, answer)


def _take_to_train(points: Points, model: str) -> None:
    """Keep the points as a data set, once however often they are sent, and choose it."""
    workspace = session.workspace()
    earlier, kept = st.session_state.get("play_kept", (None, ""))
    if earlier != points or kept not in workspace.data_titles():
        kept = workspace.add_dataset("Points from Play", points.dataset())
        st.session_state.play_kept = points, kept
    controls.change("data", kept)
    if model != ALL:
        controls.change("model", model)
    session.open_page("train")
