"""Keep values in the page's address, so that a reload or a copy of it restores them."""

from collections.abc import Iterable, Mapping
from time import monotonic
from urllib.parse import urlencode

import streamlit as st

_SCRIPT = """<script data-run="{run}">{{
const url = new URL(location);
for (const name of {names}) url.searchParams.delete(name);
for (const pair of new URLSearchParams("{query}")) url.searchParams.set(...pair);
if (url.href !== location.href) history.replaceState(history.state, "", url);
}}</script>"""


def write(names: Iterable[str], values: Mapping[str, str]) -> None:
    """Replace whatever the address says of `names` with these values.

    `st.query_params` would add an entry to the browser's history each time, and Back would then
    seem to do nothing.
    """
    script = _SCRIPT.format(run=monotonic(), names=list(names), query=urlencode(values))
    st.html(script, unsafe_allow_javascript=True)
