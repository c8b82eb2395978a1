"""Remove drawings, correct their labels, and undo either."""

from collections.abc import Callable, Mapping

import streamlit as st

from classlab.classroom import figures, prompts
from classlab.classroom.room import CANVAS
from classlab.classroom.state import Edit
from classlab.classroom.submission import Submission
from classlab.classroom.teacher import Teacher
from classlab.tables.wording import count
from classlab.ui.classroom.buttons import button
from classlab.ui.common import show

MOST_LISTED = 20  # Earlier edits. Undoing one brings the next into the list.


def of_one(
    teacher: Teacher, one: Submission, suspects: Mapping[str, int], select: Callable[[str], None]
) -> None:
    """What can be done to the selected drawing, and to its device."""

    def remove(*ids: str) -> None:
        teacher.remove(ids)
        select("")

    def relabel(label: int) -> None:
        teacher.relabel({one.id: label})
        select("")

    def named(label: int) -> str:
        return show.plain(prompts.named(label, one.prompts))

    phones, own = teacher.room.phones(), teacher.room.drawings_of(one.device)[::-1]
    with st.container(horizontal=True):
        button("Remove drawing", remove, one.id, about=one.id, type="primary")
        if one.device == CANVAS:
            button("Remove all from the canvas", remove, *(other.id for other in own))
        else:
            help = "Its drawings go, and it can send no more."
            button("Remove device", remove, one.device, about=one.id, help=help)
        button("Done", select, "")
    with st.container(horizontal=True):
        if one.id in suspects:
            likelier = suspects[one.id]
            button(f"It is {named(likelier)}", relabel, likelier, about=one.id)
            button(f"It really is {named(one.label)}", relabel, one.label, about=one.id)
        with st.popover("Change label"), st.container(horizontal=True):
            for label, name in enumerate(prompts.names(one.prompts)):
                about, current = f"{one.id}_{label}", label == one.label
                button(show.plain(name), relabel, label, about=about, disabled=current)
        later = phones[phones.index(one.device) :] if one.device in phones else []
        if len(later) > 1:
            with st.popover("One phone posing as many?"):
                st.write(
                    "Press Lock, then remove the first of its devices and all that came after."
                )
                button(f"Remove these {len(later):,} devices", remove, *later, about=one.id)
    if not teacher.room.state.hidden:
        st.caption(f"This device has sent {count(len(own), 'drawing')}. The newest come first.")
        shown, reader = own[: 2 * figures.COLUMNS], teacher.reader()[1]
        show.figure(figures.wall(shown, reader, suspects, one.id), "device", select)


def of_suspects(teacher: Teacher, likelier: Mapping[str, int]) -> None:
    referee = "the class's softmax model" if teacher.live else "the best bundled model, Reader,"
    help = f"Give each the label that {referee} sees in it."
    button(f"Correct all {len(likelier):,}", teacher.relabel, likelier, help=help)
    button(f"Remove all {len(likelier):,}", teacher.remove, likelier)


def undo(teacher: Teacher) -> None:
    """The latest edit with its Undo, and the earlier ones folded away."""

    def offer(edit: Edit) -> None:
        st.markdown(_sentence(edit), width="content")
        button("Undo", teacher.undo, edit.id, about=edit.id)

    if edits := teacher.room.state.edits:
        with st.container(horizontal=True, vertical_alignment="center"):
            offer(edits[-1])
            if earlier := edits[-2::-1][:MOST_LISTED]:
                with st.popover("Earlier"):
                    for edit in earlier:
                        with st.container(horizontal=True, vertical_alignment="center"):
                            offer(edit)


def _sentence(edit: Edit) -> str:
    if edit.devices:
        return f"Removed {count(len(edit.devices), 'device')}."
    if edit.drawings:
        return f"Removed {count(len(edit.drawings), 'drawing')}."
    return f"Set {count(len(edit.labels), 'label')}."
