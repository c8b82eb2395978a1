"""The component that Play consists of, and the way from its points to the other pages."""

import msgspec
import streamlit as st

from classlab.play.desk import Desk, Request, shell
from classlab.play.scene import ALL, Points
from classlab.ui.common import controls, session
from classlab.ui.common.show import plain
from mlcore.data.datasets import ASSETS
from mlcore.refusal import Refusal

KEY = "play_surface"
_FOLDER = ASSETS / "play"
_SCRIPT = "".join((_FOLDER / f"{part}.js").read_text("utf-8") for part in ("plane", "view", "play"))
_STYLE = (_FOLDER / "play.css").read_text("utf-8")


def show() -> None:
    """Mount the component. Its requests rerun nothing but itself."""
    if "play_desk" not in st.session_state:
        st.session_state.play_desk = Desk(session.workspace())
        try:
            st.session_state.play_desk.begin_at(st.query_params.to_dict())
        except Refusal as error:
            st.toast(plain(f"The link was not used: {error}"), duration="long")
    desk = st.session_state.play_desk
    mount = st.components.v2.component(
        "classlab_play", html=shell(), css=_STYLE, js=_SCRIPT, isolate_styles=False
    )

    @st.fragment
    def answer() -> None:
        if request := st.session_state.get(KEY, {}).get("request"):
            desk.answer(msgspec.json.decode(request, type=Request))
        if points := desk.to_keep:  # It gets no reply, so no further request disturbs the switch.
            desk.to_keep = None
            session.attempt(lambda: _take_to_train(points, desk.scene.model))
            st.rerun()  # Reached only after a refusal, which the whole page shows.
        # Anything but bytes would make Streamlit import pandas.
        mount(key=KEY, data=msgspec.json.encode(desk.reply), on_request_change=lambda: None)

    answer()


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
