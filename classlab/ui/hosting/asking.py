"""A button for what cannot be undone."""

from collections.abc import Callable

import streamlit as st

from classlab.ui.common import session


def with_care(label: str, warning: str, action: Callable[[], object], name: str) -> None:
    """A menu whose button works only once its box is ticked, which a double click cannot do."""
    turn = st.session_state.get(f"{name}_done", 0)  # A new turn closes the menu and clears the box.
    sure = f"{name}_sure_{turn}"

    def act() -> None:
        if st.session_state.get(sure):
            st.session_state[f"{name}_done"] = turn + 1
            session.attempt(action)

    with st.popover(label, key=f"{name}_menu_{turn}"), st.container(width=320):
        st.write(warning)
        ticked = st.checkbox("I know that this cannot be undone", key=sure)
        st.button(f"Yes, {label[0].lower()}{label[1:]}", name, on_click=act, disabled=not ticked)
