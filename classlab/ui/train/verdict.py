"""The verdict on the run on show: what is known at once, and then what its trials found."""

from contextlib import suppress

import streamlit as st

from classlab import experiment
from classlab.diagnosis import causes
from classlab.diagnosis.verdicts import verdict
from classlab.runs import replay
from classlab.runs.record import Run
from classlab.ui.common import session, show
from classlab.ui.train import actions, trials
from mlcore.refusal import Refusal

LOOK = 0.3  # Seconds between looks at whether the trials have ended.


def show_for(run: Run, trying: bool) -> None:
    """`trying` says whether its trials were going on when the page began."""
    rows, said, job = None, None, trials.job_of(run)
    with suppress(Refusal):  # Its data may have been deleted.
        rows = experiment.prepare(run.settings, session.workspace())
        model, kept = actions.final_model(run), actions.kept_answers(run)
        said = replay.answers(run, run.history[-1], model, rows, kept)
    done = job.results if job and not trying else []
    found = verdict(run, done[0] if done else causes.at_once(run), rows, said)
    offered = found.remedy and actions.is_current(run)  # Or it would undo what has been changed.
    note = st.warning if found.trouble else st.info
    note(f"**{show.plain(found.title)}.** {show.plain(found.sentence)}")
    if offered:
        label, more = f"Try {found.remedy_label}", (found.remedy,)
        st.button(label, "suggestion", on_click=actions.start, args=more)
    if found.id == "leak":
        return
    if job and trying:
        waiting = "Trying other settings and models on validation rows, to see what would help…"
        show.live(lambda: st.caption(job.waiting or waiting), lambda: job.running, True, LOOK)
    elif found.evidence:
        st.caption(show.plain(found.evidence))
    elif job and job.met_bug:
        st.error(show.plain(job.error))
    elif job and job.cancelled:
        st.button("Finish the diagnosis", on_click=trials.forget, type="tertiary")
    elif done:
        st.caption("No remedy was tried: this run has too few rows for that, or is too slow.")
