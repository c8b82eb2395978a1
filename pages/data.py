"""Data: look at the examples before any model does."""

import streamlit as st

from classlab.ui import browse, controls, session

data = session.data()
session.write_link()

top = st.container(horizontal=True, vertical_alignment="bottom")
with top:
    controls.data_control(width=220)
    controls.shape_controls()

if data.images:
    browse.images(data, top)
else:
    browse.table(data)
