"""Sweeps: a score against one setting."""

from typing import NamedTuple

import streamlit as st

from classlab import experiment
from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES
from classlab.experiment import notes, waiting
from classlab.experiment.settings import Settings
from classlab.figures import charts
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT, TRAINING
from classlab.figures.text import percent
from classlab.runs import naming, sweeps
from classlab.runtime.jobs import Job, Viewers
from classlab.ui.common import controls, session, show
from classlab.ui.train import actions

WIDE_RANGE = 50  # Values that span this factor get a logarithmic axis.


class Sweep(NamedTuple):
    """A sweep of one setting, under way or done."""

    what: str
    settings: Settings
    planned: int  # How many values it will try.
    job: Job[sweeps.Trial]
    viewers: Viewers


class _Latest:
    """A workspace's last sweep."""

    sweep: Sweep | None = None


def resume() -> None:
    """After a reload, take up the last sweep again, if it is about the settings in place."""
    sweep = session.workspace().in_memory(_Latest).sweep
    if "sweep" not in st.session_state and sweep and _applies(sweep):
        sweep.viewers.join(session.Presence())
        st.session_state.sweep = sweep


def tab() -> None:
    settings, latest = session.settings(), st.session_state.get("sweep")
    running = bool(latest and latest.job.running)
    st.write(
        "Try several values with the settings above. A quarter of the training rows is set aside "
        "to validate each, so the held-out rows have no say in the choice."
    )
    titles = {
        what: title.lower() if what == sweeps.ROWS else settings.offered[what].brief
        for what, title in sweeps.titles(settings).items()
    }
    with st.container(horizontal=True):
        for what, title in titles.items():
            off = what in settings.ignored()
            st.button(f"Sweep {title}", on_click=_start, args=(what,), disabled=off)
        if latest and running:
            st.button("Cancel", on_click=latest.job.cancel)
    measure = st.radio(
        "Judge by",
        list(MEASURES),
        list(MEASURES).index(session.remembered("sweep_measure", DEFAULT_MEASURE)),
        format_func=lambda name: MEASURES[name].title,
        key="sweep_measure",
        horizontal=True,
        help="\n\n".join(f"**{one.title}.** {one.help}" for one in MEASURES.values()),
    )
    shape = experiment.training_shape(settings, session.workspace())
    for what in (what for what in titles if what not in settings.ignored()):
        if wait := waiting.warning(sweeps.seconds(what, settings, *shape)):
            st.caption(f"A sweep of {titles[what]} {wait}, and can be cancelled.")
    if latest:
        show.live(lambda: _chart(latest, measure), lambda: latest.job.running, running)
        if not running:
            _conclusion(latest, measure)


def _start(what: str) -> None:
    if latest := st.session_state.get("sweep"):
        latest.job.cancel()
    settings, workspace = session.settings(), session.workspace()
    shape = experiment.training_shape(settings, workspace)
    planned = len(sweeps.values_of(what, settings, shape.m, shape.K))

    def work(job: Job[sweeps.Trial]) -> None:
        sweeps.in_pool(job, what, settings, experiment.prepare(settings, workspace), planned)

    viewers = Viewers()
    viewers.join(session.Presence())
    job = Job(work, viewers.wanted, session.visitor())
    sweep = Sweep(what, settings, planned, job, viewers)
    st.session_state.sweep = workspace.in_memory(_Latest).sweep = sweep


def _applies(sweep: Sweep) -> bool:
    """Whether the sweep is about the settings that are in place now."""
    return sweep.settings.same_apart_from(session.settings(), sweep.what, "last_step")


def _apply(sweep: Sweep, value: float, choice: str) -> None:
    if _applies(sweep):  # The click may have come together with a change.
        controls.change(sweep.what, value)
        actions.start(session.settings())
        st.session_state.notice = f"Training with {choice}, at the top of the page."


def _chart(sweep: Sweep, measure: str) -> None:
    trials = sorted(sweep.job.results, key=lambda trial: trial.value)
    title, score = sweeps.titles(sweep.settings)[sweep.what], MEASURES[measure].title
    values = [trial.value for trial in trials]
    training = [trial.training[measure] for trial in trials]
    validation = [trial.validation[measure] for trial in trials]
    lines = [
        Line("Training", values, training, TRAINING, dashed=True, dots=True),
        Line("Validation", values, validation, HELD_OUT, dots=True),
        *charts.baseline(values, trials[0].baseline[measure] if trials else None),
    ]
    best = sweeps.recommended(sweep.job.results, measure)
    chosen = sweep.what != sweeps.ROWS and not sweep.job.error
    mark = best.value if best and chosen else None
    usual = () if sweep.what == sweeps.ROWS else sweep.settings.offered[sweep.what].sweep
    log = not usual or max(usual) >= WIDE_RANGE * min(usual)
    option = charts.lines(lines, title, score, log_x=log, share=True, mark=mark)
    show.chart(option, "sweep_chart", f"{score} against {title}")
    if sweep.job.running:
        count = max(sweep.planned, len(trials))
        st.progress(
            len(trials) / count, sweep.job.waiting or f"{len(trials)} of {count} values tried"
        )


def _conclusion(sweep: Sweep, measure: str) -> None:
    trials, titles = sweep.job.results, session.workspace().data_titles()
    subject = " on ".join(naming.describe(n, sweep.settings, titles) for n in ("model", "data"))
    if sweep.job.error:
        st.warning(show.plain(sweep.job.error))
        return
    if diverged := [f"{trial.value:g}" for trial in trials if trial.diverged]:
        st.caption(f"It diverged at {', '.join(diverged)}.")
    if not (highest := sweeps.best(trials, measure)):
        return
    best = sweeps.recommended(trials, measure) or highest
    if sweep.what == sweeps.ROWS:
        outvoted = notes.outvoted(sweep.settings, int(max(trial.value for trial in trials)))
        st.write(f"{show.plain(subject)}: {sweeps.outlook(trials, measure)} {outvoted}")
        return
    score, guess = percent(best.validation[measure]), percent(best.baseline[measure])
    figures = (
        f"{score} {MEASURES[measure].noun} on the validation rows, against {guess} for the baseline"
    )
    if best.misses:
        advice = " **Weight classes equally**, under More settings, may help."
        missed = f"Even the best value has trouble. {show.plain(best.misses)}"
        st.warning(missed + advice * (not sweep.settings.balanced))
    if not sweeps.beats_guessing(best, measure):
        st.write(
            f"{show.plain(subject)}: no value is recommended, since even the best answers little "
            f"better than always naming the commonest class. It has {figures}."
        )
        return
    better = sweep.settings.but(**{sweep.what: best.value})
    choice = naming.describe(sweep.what, better, titles)
    with st.container(horizontal=True, vertical_alignment="center"):
        among = " of those that answer better than guessing" * (best is not highest)
        st.write(f"{show.plain(subject)}: the best{among} is **{choice}**, with {figures}.")
        if better == session.settings():
            st.caption("That is the value in place.")
        elif _applies(sweep):
            st.button(f"Apply {choice}", on_click=_apply, args=(sweep, best.value, choice))
        else:
            st.caption("The settings have changed since. Sweep again to find the best for them.")
