"""What comes of a class's drawings: the league, a model that learns, and a data set."""

from functools import partial

import streamlit as st

from classlab import tables
from classlab.classroom import datasets, figures
from classlab.classroom.learning import FEWEST
from classlab.classroom.state import FIRST_READER
from classlab.classroom.teacher import Teacher
from classlab.tables.wording import count
from classlab.ui.classroom import controls, tab
from classlab.ui.classroom.buttons import ask, button, is_asked, question
from classlab.ui.common import session, show


@st.fragment(run_every=1)
def league(teacher: Teacher) -> None:
    st.html(figures.table(teacher.league.standings(), teacher.room.wall.baseline))
    _doubts(teacher)
    if error := teacher.league.error:
        st.error(show.plain(error))
    if (peers := teacher.league.peers) and peers.running:
        st.caption("scikit-learn's models join as they finish training on the course's digits…")
    elif peers and (error := peers.error):
        st.caption(f"Some of scikit-learn's models are missing. {show.plain(error)}")


def suspects_note(teacher: Teacher) -> None:
    if suspects := len(teacher.suspect_labels()):
        st.caption(
            f"The wall has {count(suspects, 'suspect label')}. A wrong label counts against "
            "every model, and teaches a mistake, until you correct or remove it."
        )


def _doubts(teacher: Teacher) -> None:
    """Say what makes the figures above less than they seem."""
    suspects_note(teacher)
    wall, titles = teacher.room.wall.by_id, teacher.models.titles()
    for id, seen in teacher.room.state.learnt.items():
        if id in titles and (removed := sum(drawing not in wall for drawing in seen)):
            st.caption(
                f"{show.plain(titles[id])} learnt from {count(removed, 'drawing')} that you have "
                "since removed. Learn again for a model that has not."
            )


def learn(teacher: Teacher) -> None:
    pupils, lesson, withdrawn = teacher.pupils(), teacher.learning, teacher.withdrawn()
    running = bool(lesson and lesson.job.running and not withdrawn)
    chosen = st.session_state.get("class_pupil")
    pupil = chosen if chosen in pupils else FIRST_READER
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.model_chooser(
            "Model",
            pupils,
            pupil,
            lambda id: st.session_state.update(class_pupil=id),
            width=300,
            help="A copy trains further. Only models that learn by gradient descent can.",
        )
        button(
            "Learn",
            lambda: teacher.learn(st.session_state.get("class_pupil", pupil)),
            type="primary",
            disabled=running,
        )
    st.session_state.class_pupil = pupil
    if not lesson:
        st.write(
            "The model trains further on two thirds of the devices' drawings, and is tested on "
            f"the rest, whose handwriting it has never seen. It needs {FEWEST} drawings or more; "
            "ten from each student is plenty."
        )
    elif withdrawn:
        st.info(f"{withdrawn} Press Learn again.")
    elif running:
        note = f"Learning from {len(lesson.split.train):,} of the drawings…"
        show.live(
            lambda: st.progress(lesson.progress, note), lambda: lesson.job.running, True, tab.LIVE
        )
    elif lesson.job.error:
        st.error(show.plain(lesson.job.error))
    else:
        st.html(figures.outcome(teacher.models.name(lesson.pupil_id), lesson))
        kept = lesson.kept in teacher.models.titles()
        button(
            "Kept" if kept else "Keep this model",
            teacher.keep_model,
            disabled=kept,
            help="It reads the drawings from now on, joins the league, and is offered on Draw.",
        )
    st.fragment(_doubts, run_every=1)(teacher)


def data(teacher: Teacher) -> None:
    room = teacher.room
    if not room.used:
        st.write("Once there are drawings, they become a data set on Data, Train and Compare.")
        return
    if is_asked(teacher, "clear"):
        _clear(teacher)
        return
    if teacher.publishing and teacher.publishing.running:
        st.info("The drawings are still going through the picture network, for the data set.")
    if room.damaged:
        st.warning(f"Saved drawings that could not be read, and are left out: {len(room.damaged)}.")
    st.write("**Use the drawings** as a data set.")
    with st.container(horizontal=True):
        for page in ("data", "train", "compare"):
            if st.button(f"Open in {page.title()}", disabled=not room.drawings()):
                with st.spinner("Making the data set…"):
                    id = teacher.publish()
                session.open_page(page, session.settings().but(data=id))
    st.write("**Download** them. No file holds a name or an address.")
    with st.container(horizontal=True):
        show.download(
            "Data set (.npz)",
            lambda: tables.pack(teacher.dataset()),
            "class.npz",
            help="X and y, for NumPy or for Data on another computer.",
        )
        show.download(
            "Strokes (.jsonl)",
            lambda: datasets.strokes_file(room),
            "class.jsonl",
            help="One drawing a line, with its label and its writer's number.",
        )
    st.write(f"**Clear the wall** for another class{', after End' if teacher.server else ''}.")
    button("Clear the wall", ask, teacher, "clear", disabled=bool(teacher.server))


def _clear(teacher: Teacher) -> None:
    def empty(keep_data: bool) -> None:
        settings = session.settings()
        was_ours = datasets.is_ours(teacher.room, settings.data)
        teacher.empty(keep_data)
        if was_ours and settings.data not in teacher.workspace.data_titles():
            session.use(settings.but(data="digits"))

    words = (
        "**Clear the wall?** This cannot be undone. The data set has the pictures, but not their "
        "strokes."
    )
    if datasets.under_runs(teacher.room):
        words += " A data set that a run was trained on stays either way, until deleted on Data."
    answers = {
        "Keep only the data set": partial(empty, True),
        "Delete the drawings and the data set": partial(empty, False),
    }
    question(teacher, "clear", words, answers)
