"""Keep the Class page up to date with what other people, and other processes, do."""

import streamlit as st

from classlab.hosting.lab import Lab
from classlab.ui.common import session
from classlab.ui.common.server import SITE

EVERY = 2  # Seconds between looks.


def _outline(lab: Lab) -> object:
    files = lab.store.folder.glob("*.json")
    stamps = {file.name: file.stat().st_mtime_ns for file in files}
    members = lab.students.members() if session.is_owner() else []
    return SITE.has_class, stamps, [(m.id, m.here, lab.students.seat(m.id)) for m in members]


def keep_up(lab: Lab) -> None:
    """Run the page again whenever it is out of date. Call this before drawing it."""
    drawn = _outline(lab)

    @st.fragment(run_every=EVERY)
    def look() -> None:
        if _outline(lab) != drawn:
            st.rerun()

    look()
