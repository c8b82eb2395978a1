"""The teacher's side of the Class page: opening the lab, the invitation, and who has joined."""

from functools import lru_cache
from time import localtime, strftime

import segno
import streamlit as st

from classlab.classroom import network
from classlab.figures import text
from classlab.figures.templates import render
from classlab.hosting import codes, running
from classlab.hosting.lab import Lab
from classlab.hosting.roster import MOST, Limits
from classlab.hosting.site import LOOPBACK
from classlab.ui.common import session, show
from classlab.ui.common.server import SITE
from classlab.ui.hosting import arrival
from classlab.ui.hosting.asking import with_care

LIMIT_TITLES = {
    "megabytes": "Megabytes for each student",
    "days": "Days that work is kept after a student's last visit",
    "people": "Most students",
}


def closed(lab: Lab) -> None:
    terms = lab.terms() if lab.exists else None
    limits, last = (terms.limits, terms.address) if terms else (Limits(), "")
    st.subheader("Open the whole lab to your class")
    st.write(
        "Students open a link in any browser, with nothing to install and no account. Each gets a "
        f"private workspace of {limits.megabytes:,} MB on this computer, which is kept for "
        f"{text.count(limits.days, 'day')} after their last visit. They cannot reach your own "
        "workspace. The lab closes when you close it, or stop Classifier Lab."
    )
    if SITE.address not in LOOPBACK:
        st.info("Other computers already reach this dashboard: restart it with `classlab serve`.")
        return
    addresses = network.addresses()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Address for students",
            addresses,
            index=list(addresses).index(last) if last in addresses else 0,
            format_func=lambda address: f"{address} ({addresses[address]})",
            key="lab_address",
            width=280,
            help="This computer's address on the network that the students are on.",
        )
        st.button("Open the lab", type="primary", on_click=session.attempt, args=(_open,))


def _open() -> None:
    running.open_to_class(SITE, st.session_state.lab_address)
    print(*running.announcement(SITE), sep="\n", flush=True)
    st.session_state.needs_key = True


def take_key() -> None:
    """In an open lab, being at this computer is not enough, so whoever opened it gets the key."""
    if st.session_state.get("needs_key"):
        arrival.load_afresh(running.teachers_path())


@lru_cache(2)
def _invitation(link: str, address: str, code: str) -> str:
    picture = segno.make(link, micro=False).svg_data_uri(border=4, light="#fff", omitsize=True)
    return render("hosting/invitation.html", picture=picture, address=address, code=code)


def invitation(lab: Lab) -> None:
    link, address = running.join_link(SITE), SITE.public_link.rstrip("/")
    show.figure(_invitation(link, address, codes.spaced(lab.terms().code)), "lab_invitation")
    with st.container(key="lab_link"):
        st.code(link, language=None)
    if any(f"//{host}:" in link for host in LOOPBACK):
        st.caption("Only this computer can open this address.")


def controls(lab: Lab) -> None:
    locked = lab.terms().locked
    with st.container(horizontal=True, vertical_alignment="center"):
        key = session.key_showing("lab_locked", locked)
        st.toggle(
            "Nobody new can join",
            locked,
            key=key,
            on_change=session.when_changed(key, locked, lambda now: lab.change(locked=now)),
            help="Students who have joined can still come back.",
            width="stretch",
        )
        with_care(
            "Change the code",
            "The old code, link and QR code stop working. Students who have joined stay in.",
            lab.change_code,
            "lab_code",
        )
        with st.popover("Limits"), st.container(width=320):
            for name in LIMIT_TITLES:
                _limit(lab, name)
        with st.popover("Your own link"), st.container(width=320):
            st.write("It makes any browser yours, so never show it on the projector.")
            if st.checkbox("Show it"):
                st.code(running.teachers_link(SITE), language=None, wrap_lines=True)
        if SITE.listener:
            with st.popover("Close the lab"), st.container(width=320):
                st.write("Students are disconnected. Their saved work stays for next time.")
                st.button("Close it now", on_click=running.close_to_class, args=(SITE,))


def _limit(lab: Lab, name: str) -> None:
    now = getattr(lab.terms().limits, name)
    key = session.key_showing(f"lab_{name}", now)
    changed = session.when_changed(key, now, lambda value: lab.change_limits(**{name: value}))
    st.number_input(LIMIT_TITLES[name], 1, MOST[name], now, key=key, on_change=changed)


def attendance(lab: Lab) -> None:
    members = lab.students.members()
    here = sum(member.here for member in members)
    st.html(text.headline((f"{here:,}", "here now"), (f"{len(members):,}", "joined in all")))


def students(lab: Lab) -> None:
    roster = lab.students
    if not (members := roster.members()):
        st.write("Nobody has joined yet.")
        return
    rows = [
        (
            member.name,
            "now" if member.here else strftime("%Y-%m-%d %H:%M", localtime(member.seen)),
            text.size(roster.used(member.id)),
        )
        for member in members
    ]
    st.html(text.table(("Student", "Last here", "Saved work"), rows, height=260))
    names = {member.id: member.name for member in members}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect(
            "Students to remove", names, format_func=names.__getitem__, key="lab_leavers", width=320
        )
        if chosen:
            with_care(
                "Remove them",
                f"This deletes the saved work of {text.count(len(chosen), 'student')}.",
                lambda: roster.remove(*chosen),
                "lab_remove",
            )
