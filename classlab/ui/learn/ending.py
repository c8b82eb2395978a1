"""From a lesson to the lab, with everything in place for the same figure to appear."""

from hashlib import sha256

import streamlit as st

import mlcore
from classlab.evaluate import subjects
from classlab.evaluate.subjects import EXAMPLE, Subject
from classlab.experiment.settings import Settings
from classlab.lessons.handover import settings_in
from classlab.lessons.lesson import Lab
from classlab.ui.common import session
from classlab.ui.compare import choices
from classlab.ui.evaluate import choice
from classlab.ui.train import actions


def offer(lab: Lab) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(lab.button, type="primary", key="learn_open")
        st.caption(f"The lab will show **{lab.figure}** {lab.meaning}.", width="stretch")
    if not pressed:
        return
    session.use(settings := settings_in(session.workspace(), lab))
    if lab.page == "train":
        actions.start(settings)
    elif lab.page == "compare":
        choices.cross_validate(settings.model)
    elif lab.page == "evaluate":
        choice.judge(_kept(*lab.judged, settings) if lab.judged else EXAMPLE)
        choice.chosen().update({"rows": settings.data}, **dict(lab.choices))
    session.open_page(lab.page)


def _kept(name: str, model: mlcore.Model | mlcore.Pipeline, settings: Settings) -> str:
    """The model's id in the workspace, which gains it only the first time."""
    workspace = session.workspace()
    if isinstance(model, mlcore.Pipeline):
        return subjects.keep(workspace, Subject(EXAMPLE, name, settings), model)
    weights = sha256(b"".join(array.tobytes() for array in model.state().values())).hexdigest()
    known = (
        item.id for item in workspace.items("models") if item.details.get("weights") == weights
    )
    return next(known, None) or workspace.add_model(name, model, weights=weights)
