"""Sweeps: accuracy against one setting."""

from typing import NamedTuple

import streamlit as st

from classlab import experiment
from classlab.experiment import waiting
from classlab.experiment.settings import Settings
from classlab.figures import charts
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT, TRAINING
from classlab.figures.text import percent
from classlab.runs import record, sweeps
from classlab.runtime.jobs import Job
from classlab.ui.common import controls, session, show
from classlab.ui.train import actions


class Sweep(NamedTuple):
    what: str
    settings: Settings
    planned: int  # How many values it will try.
    job: Job[sweeps.Trial]


def tab() -> None:
    settings, latest = session.settings(), st.session_state.get("sweep")
    running = bool(latest and latest.job.running)
    st.write(
        "Try several values with the settings above. A quarter of the training rows is set aside "
        "to validate each, so the held-out rows have no say in the choice."
    )
    titles = {what: record.mid_sentence(title) for what, title in sweeps.titles(settings).items()}
    with st.container(horizontal=True):
        for what, title in titles.items():
            off = what in settings.ignored()
            st.button(f"Sweep {title}", on_click=_start, args=(what,), disabled=off)
        if latest and running:
            st.button("Cancel", on_click=latest.job.cancel)
    shape = experiment.training_shape(settings, session.workspace())
    for what in (what for what in titles if what not in settings.ignored()):
        if wait := waiting.warning(sweeps.seconds(what, settings, *shape)):
            st.caption(f"A sweep of {titles[what]} {wait}, and can be cancelled.")
    if latest:
        show.live(lambda: _chart(latest), lambda: latest.job.running, running)
        if not running:
            _conclusion(latest)


def _start(what: str) -> None:
    if latest := st.session_state.get("sweep"):
        latest.job.cancel()
    settings, workspace = session.settings(), session.workspace()
    m, _, K = experiment.training_shape(settings, workspace)
    job: Job[sweeps.Trial] = Job(
        lambda job: sweeps.sweep(
            what, settings, experiment.prepare(settings, workspace).train, lambda: job.cancelled
        ),
        session.Presence(),
    )
    st.session_state.sweep = Sweep(what, settings, len(sweeps.values_of(what, settings, m, K)), job)


def _applies(sweep: Sweep) -> bool:
    """Whether the sweep is about the settings that are in place now."""
    return sweep.settings.same_apart_from(session.settings(), sweep.what, "last_step")


def _apply(sweep: Sweep, value: float, choice: str) -> None:
    if _applies(sweep):  # The click may have come together with a change.
        controls.change(sweep.what, value)
        actions.start(session.settings())
        st.session_state.notice = f"Training with {choice}, at the top of the page."


def _chart(sweep: Sweep) -> None:
    trials, title = sorted(sweep.job.results), sweeps.titles(sweep.settings)[sweep.what]
    values, train, validation = zip(*trials, strict=True) if trials else ((), (), ())
    lines = [
        Line("Training", values, train, TRAINING, dashed=True, dots=True),
        Line("Validation", values, validation, HELD_OUT, dots=True),
    ]
    best = sweeps.best(sweep.job.results)
    mark = best.value if best and sweep.what != sweeps.ROWS and not sweep.job.error else None
    option = charts.lines(lines, title, "Accuracy", log_x=True, share=True, mark=mark)
    show.chart(option, "sweep_chart", f"Accuracy against {title}")
    if sweep.job.running:
        count = max(sweep.planned, len(trials))
        st.progress(len(trials) / count, f"{len(trials)} of {count} values tried")


def _conclusion(sweep: Sweep) -> None:
    trials, titles = sweep.job.results, session.workspace().data_titles()
    subject = " on ".join(record.describe(n, sweep.settings, titles) for n in ("model", "data"))
    if sweep.job.error:
        st.warning(show.plain(sweep.job.error))
        return
    if diverged := [f"{trial.value:g}" for trial in trials if trial.accuracy != trial.accuracy]:
        st.caption(f"It diverged at {', '.join(diverged)}.")
    if not (best := sweeps.best(trials)):
        return
    if sweep.what == sweeps.ROWS:
        st.write(f"{show.plain(subject)}: {sweeps.outlook(trials)}")
        return
    better = sweep.settings.but(**{sweep.what: best.value})
    choice = record.describe(sweep.what, better, titles)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(
            f"{show.plain(subject)}: the best is **{choice}**, "
            f"with {percent(best.validation_accuracy)} on the validation rows."
        )
        if _applies(sweep):
            st.button(f"Apply {choice}", on_click=_apply, args=(sweep, best.value, choice))
        else:
            st.caption("The settings have changed since. Sweep again to find the best for them.")
