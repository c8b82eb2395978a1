"""The Classroom page's controls, and its way in: an invitation for phones, or else a canvas."""

from collections.abc import Callable
from functools import partial
from secrets import token_hex

import streamlit as st

from classlab.classroom import datasets, figures, network, prompts
from classlab.classroom.room import CANVAS
from classlab.classroom.teacher import Teacher
from classlab.tables.wording import count
from classlab.ui.classroom.buttons import ask, button, is_asked, question
from classlab.ui.common import canvas, session, show

TROUBLE = """
1. Put the phones on **the same Wi-Fi** as this computer, with mobile data and VPNs off.
2. If this computer asks whether **Python may accept connections**, allow it.
3. If the list of addresses has several, press End and **try another**.
4. Many school and guest networks **keep devices apart**. Turn on a hotspot, on a phone or on this
   computer, and have everyone join that. It needs no internet. Then press End, choose the new
   address and Start.
5. A typed address must begin with **http://**, not https://.
"""


def toolbar(teacher: Teacher) -> None:
    """The row of controls, or in its place the question that one of them has asked."""
    if is_asked(teacher, "end"):
        words = "**End the class?** Phones are told, and can send no more. The drawings stay."
        question(teacher, "end", words, {"End the class": teacher.end})
    elif is_asked(teacher, "start"):
        _continue_or_new(teacher)
    elif is_asked(teacher, "prompts"):
        _change_prompts(teacher)
    else:
        _controls(teacher)


def _controls(teacher: Teacher) -> None:
    def switch(name: str, on: str, off: str, help: str) -> None:
        now = getattr(teacher.room.state, name)
        button(off if now else on, partial(teacher.decide, **{name: not now}), help=help)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if teacher.server:
            button("End", ask, teacher, "end", help="Close the class to phones. It asks first.")
            switch("paused", "Pause", "Resume", "While paused, a phone holds on to its drawing.")
            switch("locked", "Lock", "Unlock", "While locked, no new phone can join.")
        else:
            has_typed_prompts = _prompts_box(teacher)
            if session.is_owner():
                _start(teacher, has_typed_prompts)
        switch("hidden", "Hide wall", "Show wall", "Hidden drawings count, and can be removed.")
        if teacher.server:
            st.popover("Phones cannot connect?").markdown(TROUBLE)
        if session.is_owner() and st.button(
            "Open the whole lab…", help="Give every student all the pages, and their own workspace."
        ):
            session.open_page("class")
        st.space("stretch")
        model_chooser(
            "Read by",
            teacher.reader_titles(),
            teacher.reader()[0],
            teacher.choose_reader,
            width=315,
            help="The model that answers each drawing, and whose mistakes the wall marks.",
        )


def model_chooser(
    label: str,
    titles: dict[str, str],
    chosen: str,
    choose: Callable[[str], object],
    width: int,
    help: str,
) -> None:
    """A list of models that shows the one with the id `chosen`, whatever its title is now."""
    key = session.key_showing(f"class_{label}", chosen, titles.values())
    st.selectbox(
        label,
        titles,
        index=list(titles).index(chosen),
        format_func=titles.__getitem__,
        key=key,
        on_change=session.when_changed(key, chosen, choose),
        width=width,
        help=help,
    )


def _prompts_box(teacher: Teacher) -> Callable[[], bool]:
    """Returns a function that takes up what is typed, and says whether the class now has that."""
    current = teacher.room.prompts
    key = f"class_prompts_{hash(current)}"
    # The question takes the box's place, and a box that is out of sight forgets its text.
    asked_about = st.session_state.get("class_asked_about", {})
    occasion = key, teacher.room.state.token

    def take_up() -> bool:
        teacher.catch_up()
        text = st.session_state.get(key, ", ".join(teacher.room.prompts))
        typed = st.session_state.class_new_prompts = prompts.parse(text)
        if typed != teacher.room.prompts and teacher.room.used:
            st.session_state.class_asked_about = {occasion: text}
            ask(teacher, "prompts")
            return False
        st.session_state.class_asked_about = {}
        teacher.set_prompts(typed)
        return True

    st.text_input(
        "What to draw",
        asked_about.get(occasion, ", ".join(current)),
        key=key,
        on_change=session.attempt,
        args=(take_up,),
        placeholder="Digits, or type: cat, house, fish",
        width=245,
        help="Leave it empty for the digits 0 to 9. Or type things to draw, or the letters of any "
        "alphabet, with commas between them: the class then teaches a new model.",
    )
    return take_up


def _change_prompts(teacher: Teacher) -> None:
    typed = st.session_state.class_new_prompts
    listed, name = show.plain(", ".join(typed)), show.plain(datasets.class_name(teacher.room))
    words = (
        f"**Begin a new class** that draws {listed or 'the digits'}? The wall is cleared, and "
        f"{name} stays as a data set, without its strokes."
    )
    words += " Then press Start, to let phones join." * session.is_owner()
    question(teacher, "prompts", words, {"Begin a new class": partial(teacher.set_prompts, typed)})


def _start(teacher: Teacher, has_typed_prompts: Callable[[], bool]) -> None:
    addresses, last = network.addresses(), teacher.room.state.host
    # A trial on this computer alone must not leave the next class out of the phones' reach.
    resumed = last in addresses and (teacher.interrupted or last != network.LOOPBACK)
    st.selectbox(
        "Address for phones",
        addresses,
        index=list(addresses).index(last) if resumed else 0,
        format_func=lambda address: f"{address} ({addresses[address]})",
        key="class_host",
        persist_state="session",
        width=220,
        help="This computer's address on the network that the phones are on.",
    )

    def start() -> None:
        if not has_typed_prompts():  # A click can arrive together with the typing.
            return
        host = st.session_state.class_start_host = st.session_state.class_host
        if teacher.room.used:
            ask(teacher, "start")
        else:
            teacher.start(host, new=not teacher.interrupted)

    button(
        "Start",
        start,
        type="primary",
        help="Let phones send drawings to this address. They can reach nothing else.",
    )


def _continue_or_new(teacher: Teacher) -> None:
    room, start = teacher.room, partial(teacher.start, st.session_state.class_start_host)
    question(
        teacher,
        "start",
        f"**{show.plain(datasets.class_name(room))}** has "
        f"{count(len(room.drawings()), 'drawing')} on the wall. Is this the same class? A new "
        "one begins with an empty wall. The old drawings then stay as a data set, without their "
        "strokes.",
        {"Continue this class": start, "Start a new class": partial(start, new=True)},
    )


def entrance(teacher: Teacher) -> None:
    if server := teacher.server:
        show.figure(figures.invitation(server.link, server.address, server.code), "invitation")
        if server.host == network.LOOPBACK:
            st.caption("Only this computer can open this address.")
        return
    if teacher.interrupted:
        st.info("The class was interrupted. Continue it with Start, and its phones come back.")
    label, token = teacher.room.ask(CANVAS), token_hex(6)
    st.html(figures.prompt(label, teacher.room.prompts))
    strokes = canvas.canvas("class_canvas")

    def add() -> None:
        teacher.draw(token, label, strokes, canvas.SIDE)
        canvas.clear("class_canvas")

    button("Add to the wall", add, disabled=not strokes, width=canvas.SIDE)
    if not session.is_owner():
        st.caption("Only the dashboard's owner can let phones join.")
