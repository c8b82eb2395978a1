"""The starting point, as the teacher sends it and as a student finds it again."""

import streamlit as st

from classlab.figures.templates import render
from classlab.hosting import starts
from classlab.hosting.lab import Lab
from classlab.ui.common import session, show
from classlab.ui.common.server import SITE


def for_teacher(lab: Lab) -> None:
    settings, pages = session.settings(), st.session_state.pages
    data = session.workspace().data_titles().get(settings.data, "")
    st.write(
        "Set up any page as you want it, and press **Send this page to everyone** in its corner. "
        f"Or send a page from here, with your present settings: {show.plain(settings.kind.title)} "
        f"on {show.plain(data)}. A data set of your own goes with it."
    )
    names = [name for name in pages if name not in starts.NOT_FOR_SENDING]

    def send() -> None:
        page = pages[st.session_state.start_page].url_path
        starts.send(lab, page, session.settings().changed())

    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {name: pages[name].title for name in names}
        st.selectbox(
            "Page", names, names.index("train"), titles.__getitem__, key="start_page", width=200
        )
        st.button("Send to everyone", type="primary", on_click=session.attempt, args=(send,))
    if start := starts.current(lab):
        opened = sum(
            seat.started == start.sent
            for member in lab.students.members()
            if (seat := lab.students.seat(member.id))
        )
        st.success(
            f"Sent: **{show.plain(start.title)}**. Students who have opened it: {opened:,}. "
            f"Anyone who joins later begins there. {start.caution}"
        )
        st.button("Withdraw it", on_click=session.attempt, args=(lambda: starts.withdraw(lab),))


def for_student(lab: Lab) -> None:
    if start := starts.current(lab):
        st.html(render("hosting/start.html", link=f"{SITE.base}start", title=start.title))
