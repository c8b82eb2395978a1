"""The live wall. What can be done to its drawings is below it, so that no tile ever moves."""

from dataclasses import dataclass

import streamlit as st

from classlab.classroom import figures
from classlab.classroom.teacher import Teacher
from classlab.tables.wording import count
from classlab.ui.classroom import edits, tab
from classlab.ui.classroom.buttons import button
from classlab.ui.common import show


@dataclass
class View:
    """Which drawings one tab is looking at."""

    upto: int  # How many of the oldest are in view. It stops growing while the wall holds still.
    back: int = 0  # Walls before the newest.
    selected: str = ""
    checking: tuple[str, ...] = ()  # The suspects, while the wall shows only those.

    def select(self, id: str = "") -> None:
        self.selected = id

    def check(self, ids: tuple[str, ...] = ()) -> None:
        self.checking, self.back, self.selected = ids, 0, ""

    def turn(self, step: int, drawings: int) -> None:
        if self.back + step < 0:
            self.upto = drawings
        self.back, self.selected = max(self.back + step, 0), ""


def wall(teacher: Teacher) -> None:
    st.fragment(_wall, run_every=tab.period(teacher))(teacher)


def _wall(teacher: Teacher) -> None:
    tab.keep_up(teacher)
    room, suspects = teacher.room, teacher.suspect_labels()
    drawings, by_id, hidden = room.drawings(), room.wall.by_id, room.state.hidden
    view: View = st.session_state.setdefault("class_wall", View(len(drawings)))
    selected = by_id.get(view.selected)
    if not (view.back or selected or (hidden and view.upto)):
        view.upto = len(drawings)
    checking = [by_id[id] for id in view.checking if id in suspects and id in by_id]
    in_view = checking or drawings[: view.upto]
    last = max(len(in_view) - 1, 0) // figures.WALL
    view.back = min(view.back, last)

    st.html(figures.counts(len(room.phones()), len(drawings)))
    if drawings:
        page, reader = figures.page_of(in_view, view.back), teacher.reader()[1]
        show.figure(
            figures.wall(page, reader, suspects, view.selected, hidden), "wall", view.select
        )
    elif teacher.server:
        st.write("Drawings appear here as they arrive.")
    elif room.prompts:
        st.write(
            "No model has seen these prompts yet: the class teaches one. Press Start to let it "
            "draw on its phones, or draw here yourself."
        )
    else:
        st.write(
            "These models score well on MNIST. Can they read **your** handwriting? Press Start to "
            "let a class draw on its phones, or draw here yourself."
        )
    if selected:
        edits.of_one(teacher, selected, suspects, view.select)
        return
    edits.undo(teacher)
    with st.container(horizontal=True, vertical_alignment="center"):
        if checking:
            edits.of_suspects(teacher, {one.id: suspects[one.id] for one in checking})
            button("Whole wall", view.check)
        elif suspects:
            st.button(
                f"Check {count(len(suspects), 'suspect label')}",
                key="class_check",
                on_click=view.check,
                args=(tuple(suspects),),
            )
        waiting = not checking and view.upto < len(drawings)
        if last or waiting:
            total = len(drawings)
            st.button("Older", on_click=view.turn, args=(1, total), disabled=view.back == last)
            st.button(
                "Newer", on_click=view.turn, args=(-1, total), disabled=not (view.back or waiting)
            )
    if drawings:
        st.caption(
            ("The wall is hidden, and each drawing keeps its place. " if hidden else "")
            + (
                "An arrow points to a wrong guess. "
                if room.prompts
                else "7 → 1 is a 7 misread as a 1. "
            )
            + ("A ? marks a drawing that is unlike what was asked for. " if suspects else "")
            + "Click a drawing to remove it or correct its label."
        )
