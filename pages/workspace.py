"""My work: the whole workspace, to download, to add to, or to leave."""

import streamlit as st

from classlab.ui.hosting import own_work

own_work.summary()
left, right = st.columns(2, gap="large")
with left:
    own_work.download()
    own_work.leave()
with right:
    own_work.load()
own_work.contents()
