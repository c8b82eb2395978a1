"""Draw: write a digit or a number, or show a picture of one, and see what a model makes of it."""

import streamlit as st

from classlab.draw import digit_models
from classlab.runs import record
from classlab.ui.common import address, session, show
from classlab.ui.draw.board import show_board
from mlcore.data.datasets import ASSETS

SOURCES = ("Canvas", "Picture", "Camera")
workspace, state = session.workspace(), st.session_state
titles = digit_models.titles(workspace)
wanted = state.get("draw_model", st.query_params.get("read_by", "reader"))
state.draw_model = record.followed(wanted, titles)
if state.draw_model not in titles:
    state.notice = "The model that you chose is gone, so the reader takes over."
    state.draw_model = "reader"
    st.rerun()
chosen = state.draw_model

st.html(ASSETS / "draw.css")
with st.container(horizontal=True, vertical_alignment="bottom"):
    source = st.segmented_control(
        "Digit from",
        SOURCES,
        default="Canvas",
        required=True,
        key="source",
        persist_state="session",
    )
    show.select(
        "Model",
        "draw_model",
        titles,
        chosen,
        lambda id: state.update(draw_model=id),
        width=360,
        help="Digit models that you train appear here too, unless they keep a threshold.",
    )
show_board(source, chosen, digit_models.model(chosen, workspace))
address.write(["read_by"], {} if chosen == "reader" else {"read_by": chosen})
