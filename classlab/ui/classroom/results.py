"""What comes of a class's drawings: the league, a model that learns, and a data set."""

import streamlit as st

from classlab import tables
from classlab.classroom import figures, keeping
from classlab.classroom.learning import FEWEST
from classlab.classroom.teacher import Teacher
from classlab.draw import digit_models
from classlab.ui.classroom import controls
from classlab.ui.common import session, show


@st.fragment(run_every=1)
def league(teacher: Teacher) -> None:
    st.html(figures.table(teacher.league.standings()))
    if digit_models.peers().running:
        st.caption("scikit-learn's models join as they finish training on the course's digits…")
    elif error := digit_models.peers().error:
        st.caption(f"Some of scikit-learn's models are missing. {show.plain(error)}")


def learn(teacher: Teacher) -> None:
    titles, lesson = teacher.pupils(), teacher.learning
    running = bool(lesson and lesson.job.running)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pupil = st.selectbox(
            "Model",
            titles,
            index=list(titles).index("network"),
            format_func=titles.__getitem__,
            key="class_pupil",
            persist_state="session",
            help="A copy of this model trains further. The original stays as it is.",
        )
        controls.button("Learn", teacher.learn, pupil, type="primary", disabled=running)
    if not lesson:
        st.write(
            "The model trains further on two thirds of the devices' drawings, and is tested on "
            f"the rest, whose handwriting it has never seen. It needs {FEWEST} drawings or more; "
            "ten from each student is plenty."
        )
    elif running:
        note = f"Learning from {len(lesson.split.train):,} of the drawings…"
        show.live(lambda: st.progress(lesson.progress, note), lambda: lesson.job.running, True)
    elif lesson.job.error:
        st.error(show.plain(lesson.job.error))
    else:
        st.html(figures.outcome(lesson))
        controls.button(
            "Kept" if lesson.kept else "Keep this model",
            teacher.keep_model,
            disabled=bool(lesson.kept),
            help="It reads the drawings from now on, joins the league, and is offered on Draw.",
        )


def data(teacher: Teacher) -> None:
    room = teacher.room
    if room.damaged:
        st.warning(f"Saved drawings that could not be read, and are left out: {len(room.damaged)}.")
    elif not room.drawings():
        st.write("Once there are drawings, they become a data set on Data, Train and Compare.")
        return
    st.write("**Use the drawings** as a data set.")
    with st.container(horizontal=True):
        for page in ("data", "train", "compare"):
            if st.button(f"Open in {page.title()}", disabled=not room.drawings()):
                session.open_page(page, session.settings().but(data=teacher.publish()))
    st.write("**Download** them. No file holds a name or an address.")
    with st.container(horizontal=True):
        show.download(
            "Pixels (.npz)",
            lambda: tables.pack(keeping.dataset(room.drawings())),
            "class.npz",
            help="X and y, for NumPy or for Data on another computer.",
        )
        show.download(
            "Strokes (.jsonl)",
            lambda: keeping.strokes_file(room),
            "class.jsonl",
            help="One drawing a line, with its label and its writer's number.",
        )

    def empty(keep_data: bool) -> None:
        if not keep_data:
            controls.follow(teacher, "")
        teacher.empty(keep_data)

    st.write(f"**Clear the wall** for another class{', after End' if teacher.server else ''}.")
    with st.popover("Clear the wall", disabled=bool(teacher.server)):
        st.write("This cannot be undone. The data set has the pixels, but not strokes or writers.")
        controls.button("Keep only the data set", empty, True)
        controls.button("Delete the drawings and the data set", empty, False)
