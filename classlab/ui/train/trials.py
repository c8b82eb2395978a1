"""This tab's background trials, which find out what would help the run on show."""

from collections.abc import Iterator

import streamlit as st

from classlab import experiment
from classlab.diagnosis import causes
from classlab.diagnosis.causes import Finding
from classlab.runs.record import Run
from classlab.runtime.jobs import Job
from classlab.ui.common import session

GLANCE = 0.05  # Seconds. Trials that another run has made are there by then.


def keep_going(run: Run | None) -> bool:
    """Start this finished run's trials, in place of any others. Returns whether they go on."""
    if not (run and causes.needs_trials(run)):
        forget()
        return False
    if not (job := job_of(run)):
        forget()
        workspace = session.workspace()

        def work(job: Job[Finding]) -> Iterator[Finding]:
            train = experiment.prepare(run.settings, workspace).train
            yield causes.find_in_pool(job, run, train)

        job = Job(work, session.Presence(), session.visitor())
        st.session_state.trials = run.id, job
        job.wait(GLANCE)
    return job.running and not job.cancelled


def job_of(run: Run) -> Job[Finding] | None:
    id, job = st.session_state.get("trials", (None, None))
    return job if id == run.id else None


def cancel() -> None:
    if "trials" in st.session_state:
        st.session_state.trials[1].cancel()


def forget() -> None:
    cancel()
    st.session_state.pop("trials", None)
