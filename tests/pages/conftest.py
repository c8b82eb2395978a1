import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from classlab.cli.open import APP


@pytest.fixture
def visit():
    """Opens a page of the dashboard, on loopback, with these query parameters, as this person."""
    st.config.set_option("server.address", "127.0.0.1")
    opened = []

    def visit(page, person=None, /, **query):
        entry = "from pathlib import Path\nfrom classlab.ui.common import frame\nimport app\n"
        entry += f"frame.run(Path({str(APP.parent / 'pages')!r}), {{{page!r}: 'Page'}} | app.PAGES)"
        test = AppTest.from_string(entry, default_timeout=60)
        test.query_params.update(query)
        if person:
            test.session_state.person = person
        assert not test.run().exception
        opened.append(test)
        return test

    yield visit
    for test in opened:  # Nothing else tells a run's trials that their tab has gone.
        if "trials" in test.session_state:
            test.session_state.trials[1].cancel()
