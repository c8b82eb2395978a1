"""The live wall, and what can be done to a drawing on it."""

import streamlit as st

from classlab.classroom import figures, keeping
from classlab.classroom.drawing import Drawing
from classlab.classroom.room import CANVAS
from classlab.classroom.teacher import Teacher
from classlab.ui.classroom import controls
from classlab.ui.common import show

LIVE, IDLE = 0.25, 2  # Seconds between looks. When idle, only another tab can change anything.


def wall(teacher: Teacher) -> None:
    st.fragment(_wall, run_every=LIVE if teacher.server else IDLE)(teacher)


def _wall(teacher: Teacher) -> None:
    tab, room = st.session_state, teacher.room
    if tab.class_drawn_for != controls.outline(teacher) or "notice" in tab:
        st.rerun()
    drawings = room.drawings()
    if not tab.get("class_back"):  # Older walls hold still while new drawings arrive.
        tab.class_upto = len(drawings)
    paged = drawings[: tab.class_upto]
    last = max(len(paged) - 1, 0) // figures.WALL
    back = tab.class_back = min(tab.get("class_back", 0), last)

    def turn(step: int) -> None:
        tab.class_back = max(tab.class_back + step, 0)

    st.html(figures.counts(len(room.devices) - (CANVAS in room.devices), len(drawings)))
    if picked := tab.get("class_picked"):
        device = room.devices.get(picked.partition("-")[0])
        picked = device and device.drawings.get(picked)
    if picked:
        _chosen(teacher, picked, drawings)
    elif room.state.hidden:
        st.write("The wall is hidden.")
    elif not drawings:
        st.write(
            "Drawings appear here as they arrive."
            if teacher.server
            else "These models score well on MNIST. Can they read **your** handwriting? Press "
            "Start to let a class draw on its phones, or draw here yourself."
        )
    else:
        show.figure(figures.wall(figures.page_of(paged, back), room.reader), "wall", _pick)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("7 → 1 is a 7 misread as a 1.  \nClick a drawing to remove it.")
            if last:
                st.button("Older", on_click=turn, args=(1,), disabled=back == last)
                st.button("Newer", on_click=turn, args=(-1,), disabled=not back)


def _pick(id: str | None) -> None:
    st.session_state.class_picked = id


def _chosen(teacher: Teacher, chosen: Drawing, drawings: list[Drawing]) -> None:
    def remove(*ids: str) -> None:
        teacher.remove(ids)
        controls.follow(teacher, next(iter(keeping.snapshots(teacher.room)), ""))
        _pick(None)

    own = [one for one in reversed(drawings) if one.device == chosen.device and one is not chosen]
    devices = [id for id in list(teacher.room.devices) if id != CANVAS or id == chosen.device]
    later = devices[devices.index(chosen.device) :] if chosen.device in devices else []
    with st.container(horizontal=True):
        controls.button("Remove drawing", remove, chosen.id, type="primary")
        controls.button(
            "Remove device", remove, chosen.device, help="Its drawings go, and it can send no more."
        )
        st.button("Back", on_click=_pick, args=(None,))
    if not teacher.room.state.hidden:
        st.write(f"The drawing that you chose comes first, of {len(own) + 1:,} from its device.")
        shown = (chosen, *own[: 3 * figures.COLUMNS - 1])
        show.figure(figures.wall(shown, teacher.room.reader), "device", _pick)
    if len(later) > 1 and chosen.device != CANVAS:
        with st.popover("One phone posing as many?"):
            st.write("Press Lock, then remove the first of its devices and all that came after.")
            controls.button(f"Remove these {len(later):,} devices", remove, *later)
