"""Model files in and out, and predictions for a new file."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from classlab import export, tables
from classlab.runs import naming, record
from classlab.ui.common import item_menu, session, show
from classlab.ui.train import actions, new_file
from classlab.workspace.items import model_bytes
from classlab.workspace.reading import read
from mlcore.data.datasets import PICTURED
from mlcore.data.pipeline import holds_of


def tab() -> None:
    workspace, state = session.workspace(), st.session_state
    left, right = st.columns(2, gap="large")
    with right:
        key = f"model_file_{state.get('model_turn', 0)}"
        st.file_uploader(
            "Add a model: a file from here, or the course's ex3weights.mat",
            key=key,
            on_change=session.when_changed(key, None, _add),
            help="It is kept in the workspace. A digit model also appears on Draw.",
            max_upload_size=session.upload_megabytes(),
        )
    items = {item.id: item.name for item in workspace.items("models")}
    titles = naming.names(record.saved(workspace), workspace.data_titles())
    titles |= workspace.titles("models")
    item_menu.damaged("models")
    if not titles:
        left.write("Train a model or add one, to download it or to classify a new file with it.")
        return
    with left:
        run, state.model_choice = (
            actions.shown(),
            record.followed(state.get("model_choice"), titles),
        )
        # A run can be chosen only once it is saved, which it is again after each Continue.
        saved = (run.id, len(run.history)) if run and run.id in titles else None
        if saved not in (None, state.get("model_for")) or state.model_choice not in titles:
            state.model_for = saved
            state.model_choice = run.id if run and run.id in titles else next(iter(titles))
        id = state.model_choice
        show.select(
            "Saved model",
            "saved_model",
            titles,
            id,
            lambda id: state.update(model_choice=id),
            help="Every run's model, and those that you added.",
        )
        row = st.container(horizontal=True)
        if id in items:
            with row:
                item_menu.manage(id, items[id], "model")
        model = workspace.model(id)
        with row:
            show.download("Download model", lambda: model_bytes(model), "model.npz")
            _exports(id, model)
    if holds_of(model) in PICTURED:
        from classlab.ui.train import new_pictures  # Its decoders are slow to import.

        new_pictures.panel(model)
    else:
        new_file.panel(model)


def _add(file: Any) -> None:
    if file.file_id != st.session_state.get("model_added"):
        state, model = (
            st.session_state,
            read(session.workspace(), tables.load_model, file.getvalue()),
        )
        state.model_added = file.file_id
        state.model_choice = session.workspace().add_model(PurePath(file.name).stem, model)
        state.model_turn = state.get("model_turn", 0) + 1


def _exports(id: str, model: Any) -> None:
    """An export is made on request, so that a refusal can say why."""
    with st.popover("Export"):
        formats = {"MATLAB or Octave": (export.to_mat, "mat"), "ONNX": (export.to_onnx, "onnx")}
        if choice := st.pills("Format", list(formats), key=f"export_{id}"):
            convert, suffix = formats[choice]
            with show.sentences():
                content = convert(model)
                show.download(f"Download model.{suffix}", lambda: content, f"model.{suffix}")
