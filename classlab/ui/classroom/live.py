"""The league and the model of a class with prompts, which learn as its drawings arrive."""

import streamlit as st

from classlab.classroom import figures
from classlab.classroom.folds import FEWEST_EACH
from classlab.classroom.live import MOST_LEARNT, LiveModels
from classlab.classroom.teacher import Teacher
from classlab.tables.wording import count
from classlab.ui.classroom import results
from classlab.ui.classroom.buttons import button
from classlab.ui.common import show


@st.fragment(run_every=1)
def league(teacher: Teacher) -> None:
    if live := teacher.live:
        st.html(figures.live_table(live.folds))
        _how_it_is_scored(teacher, live)


@st.fragment(run_every=1)
def model(teacher: Teacher) -> None:
    if not (live := teacher.live):
        return
    button(
        "Kept" if teacher.live_model_is_kept else "Keep this model",
        teacher.keep_live_model,
        type="primary",
        disabled=teacher.live_model_is_kept or not teacher.room.wall.drawings,
        help=f"It trains once more, on everyone's newest drawings ({MOST_LEARNT} at most), and "
        "joins your saved models.",
    )
    if teacher.live_model_is_kept:
        st.caption("Try it on new doodles on Train, under Models and new files.")
    if (folds := live.folds).tested:
        st.html(figures.guesser(folds, live.chosen))
    _how_it_is_scored(teacher, live)


def _how_it_is_scored(teacher: Teacher, live: LiveModels) -> None:
    folds = live.folds
    if live.job and live.job.error:
        st.error(show.plain(live.job.error))
    if not folds.tested:
        st.write(
            "The models learn from this class alone. They guess, and are scored, once they have "
            f"{FEWEST_EACH} drawings of every prompt to learn from and others to be tested on."
        )
    elif len(folds.devices) == 1:
        st.caption(
            f"One device made all {len(folds.sample):,} drawings. Each is guessed by a model that "
            "learnt from others in the same hand. Another hand is harder."
        )
    else:
        st.caption(
            f"Scored on {count(len(folds.tested), 'drawing')}. Each is guessed by a model that "
            "learnt only from other devices."
        )
    results.suspects_note(teacher)
    if not live.doodles.network:
        st.caption(
            "These models see only pixels. Download the picture network on Make, and they guess "
            "far better from its learnt features."
        )
