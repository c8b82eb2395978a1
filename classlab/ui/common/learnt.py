"""The switch between pixels and learnt features, or the way to get the features first."""

import streamlit as st

import mlcore
from classlab.ui.common import controls, session, show
from classlab.ui.common.task import Task
from mlcore.pictures.rows import has_learnt


def switch(data: mlcore.Dataset, own_filters: bool = False) -> None:
    """Only photos and doodles have it."""
    if not data.pictured:
        return
    if own_filters:
        st.caption("This model learns filters of its own, so it sees the pixels.")
    elif has_learnt(data.X):
        controls.control("learnt_features", disabled=False)
    elif session.settings().learnt_features:  # A link or a saved run may have asked for them.
        controls.change("learnt_features", False)
        st.rerun()
    else:
        with show.sentences():
            _offer(data)


def _offer(data: mlcore.Dataset) -> None:
    from classlab.pictures import examples, network  # Their decoders are slow to import.

    st.caption("The model sees only pixels. With learnt features, it needs far fewer examples.")
    if not (network.present() or session.is_owner()):
        st.caption("For those, the lab's owner has to download the picture network.")
        return
    fetch = f"Download the picture network ({network.MEGABYTES} MB)"
    label = "Add learnt features" if network.present() else fetch
    if st.button(label, help=f"This makes a copy of the data set. The network is {network.CREDIT}"):
        found, workspace = network.download(), session.workspace()
        task = Task[mlcore.Dataset](lambda task: task.unless_alone(examples.completed, data, found))
        whole = task.result("Finding the learnt features…")
        name = workspace.data_titles()[session.settings().data]
        controls.change("data", workspace.add_dataset(f"{name}, with learnt features", whole))
        st.rerun()
