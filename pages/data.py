"""Data: look at the examples before any model does."""

import streamlit as st

from classlab import catalog, experiment, tables
from classlab.explore import classes
from classlab.ui.common import controls, item_menu, session, show
from classlab.ui.data import browse
from mlcore.data.datasets import ASSETS

st.html(ASSETS / "data.css")
data, settings, workspace = session.data(), session.settings(), session.workspace()

top = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
with top:
    controls.data_control(width=180)
    controls.shape_controls()
    controls.rare_controls(data)
    filters = st.container(horizontal=True, vertical_alignment="bottom", width="content")
    st.space("stretch")
    if settings.data not in catalog.DATA:
        item_menu.manage(settings.data, workspace.data_titles().get(settings.data, ""), "data set")
        show.download("Download", lambda: tables.pack(data), "data.npz")
    key = f"adding_to_{settings.data}"  # So it closes once there is new data to look at.
    adding = st.toggle("Add your own", key=key, help="Bring a table or images of your own.")
item_menu.damaged("data")

if adding:
    from classlab.ui.data.upload import (
        upload_panel,  # Only now, so that the first page comes sooner.
    )

    if upload := upload_panel():
        kept = workspace.add_dataset(**upload._asdict())
        controls.change("data", kept)
        st.rerun()
else:
    survey = browse.survey(data)
    with filters:
        shown = browse.class_filter(survey)
    show.figure(classes.summary(survey, experiment.rarity_note(data, settings)), "classes")
    browse.views(survey, shown)
