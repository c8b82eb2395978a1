"""Keep values in the page's address, so that a reload or a copy of it restores them."""

from collections.abc import Iterable, Mapping
from time import monotonic

import streamlit as st

from classlab.figures.templates import render


def write(names: Iterable[str], values: Mapping[str, str]) -> None:
    """Replace whatever the address says of `names` with these values.

    `st.query_params` would add an entry to the browser's history each time, and Back would then
    seem to do nothing.
    """
    first = not st.session_state.get("address_written")
    st.session_state.address_written = True
    script = render(
        "common/address.html",
        run=monotonic(),
        names=list(names),
        pairs=list(values.items()),
        received=st.query_params.to_dict() if first else None,
    )
    st.html(script, unsafe_allow_javascript=True)
