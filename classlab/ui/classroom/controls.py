"""The Classroom page's controls, and its way in: an invitation for phones, or else a canvas."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from classlab.classroom import figures, keeping, network
from classlab.classroom.room import CANVAS
from classlab.classroom.state import State
from classlab.classroom.teacher import Teacher
from classlab.draw import digit_models
from classlab.ui.common import canvas, session, show
from classlab.workspace.items import home

TROUBLE = """
1. Put the phones on **the same Wi-Fi** as this computer, with mobile data and VPNs off.
2. If this computer asks whether **Python may accept connections**, allow it.
3. If the list of addresses has several, press End and **try another**.
4. Many school and guest networks **keep devices apart**. Turn on a hotspot, on a phone or on this
   computer, and have everyone join that. It needs no internet. Then press End, choose the new
   address and Start.
5. A typed address must begin with **http://**, not https://.
"""


@st.cache_resource(show_spinner="Opening the class…")
def _owners_teacher(folder: str) -> Teacher:
    return Teacher(session.workspace())


def teacher() -> Teacher:
    """The owner's class is one for all tabs. A visitor has their own."""
    state = st.session_state
    if "teacher" not in state:
        own = session.is_owner()
        state.teacher = _owners_teacher(str(home())) if own else Teacher(session.workspace())
    if not state.teacher.server:
        with show.sentences():
            follow(state.teacher, state.teacher.publish())
    state.class_drawn_for = outline(state.teacher)
    return state.teacher


def follow(teacher: Teacher, data: str) -> None:
    """If this tab was using an earlier data set of the class, move it to the new one."""
    settings = session.settings()
    if keeping.is_ours(teacher.room, settings.data) and settings.data != data:
        session.use(settings.but(data=data or "digits"))


def outline(teacher: Teacher) -> object:
    """What the parts of the page that do not refresh themselves depend on."""
    lesson = teacher.learning and (teacher.learning, teacher.learning.job.running)
    return teacher.server, teacher.room.state, lesson, bool(teacher.room.drawings())


def button(label: str, action: Callable[..., object], *arguments: Any, **more: Any) -> bool:
    """A button whose action, if it is refused, says why."""
    return st.button(label, on_click=session.attempt, args=(partial(action, *arguments),), **more)


def toolbar(teacher: Teacher) -> None:
    room, state = teacher.room, teacher.room.state

    def switch(name: str, on: str, off: str, help: str) -> None:
        now = getattr(state, name)
        button(off if now else on, partial(room.decide, **{name: not now}), help=help, key=name)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if teacher.server:
            button("End", teacher.end, help="Close the phones' server. The drawings stay.")
            switch("paused", "Pause", "Resume", "While paused, a phone holds on to its drawing.")
            switch("locked", "Lock", "Unlock", "While locked, no new phone can join.")
        elif session.is_owner():
            _start(teacher)
        switch("hidden", "Hide wall", "Show wall", "Drawings still count while they are hidden.")
        if teacher.server:
            st.popover("Phones cannot connect?").markdown(TROUBLE)
        st.space("stretch")
        _reader(teacher)


def _reader(teacher: Teacher) -> None:
    room, reader = teacher.room, teacher.room.state.reader
    if reader not in (titles := digit_models.titles(teacher.workspace)):  # It has been deleted.
        reader = State.reader
        room.decide(reader=reader)
    key = f"class_reader_{reader}"  # A new widget, or another tab's old value would undo a choice.
    st.selectbox(
        "Read by",
        titles,
        index=list(titles).index(reader),
        format_func=titles.__getitem__,
        key=key,
        on_change=session.when_changed(key, reader, lambda id: room.decide(reader=id)),
        width=330,
        help="The model that answers each drawing, and whose mistakes the wall marks.",
    )


def _start(teacher: Teacher) -> None:
    addresses, last = network.addresses(), teacher.room.state.host
    resumed = teacher.interrupted and last in addresses
    st.selectbox(
        "Address for phones",
        addresses,
        index=list(addresses).index(last) if resumed else 0,
        format_func=lambda address: f"{address} ({addresses[address]})",
        key="class_host",
        persist_state="session",
        width=280,
        help="This computer's address on the network that the phones are on.",
    )
    button(
        "Start",
        lambda: teacher.start(st.session_state.class_host),
        type="primary",
        help="Let phones send drawings to this address. They can reach nothing else.",
    )


def entrance(teacher: Teacher) -> None:
    if server := teacher.server:
        show.figure(figures.invitation(server.link, server.address, server.code), "invitation")
        if server.host == network.LOOPBACK:
            st.caption("Only this computer can open this address.")
        return
    if teacher.interrupted:
        st.info("The class was interrupted. Start brings its phones back, with the same code.")
    digit = teacher.room.ask(CANVAS)
    st.html(f'<div class="cl-ask"><b>Draw {"an" if digit == 8 else "a"} {digit}</b></div>')
    strokes = canvas.canvas("class_canvas")

    def add() -> None:
        teacher.draw(digit, strokes, canvas.SIDE)
        canvas.clear("class_canvas")

    button("Add to the wall", add, disabled=not strokes, width=canvas.SIDE)
    if not session.is_owner():
        st.caption("Phones can join only a dashboard that is open on its own computer alone.")
