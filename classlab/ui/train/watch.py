"""The run on show: its figures, curves and picture, live or replayed."""

from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Final

import streamlit as st

from classlab import experiment
from classlab.experiment import waiting
from classlab.experiment.presets import PRESETS
from classlab.figures import charts
from classlab.figures.text import percent
from classlab.runs import naming, record, replay, views
from classlab.runs.record import Run
from classlab.runtime import pool
from classlab.ui.common import controls, session, show, warm
from classlab.ui.common.axes import axes_control
from classlab.ui.train import actions, picture, verdict
from classlab.workspace.items import model_bytes
from mlcore.refusal import Refusal

HEIGHT: Final = "stretch"  # train.css sets it, to suit the screen.
FRAME = 1 / 12  # Seconds. Some paints find nothing new, as while a ConvNet's epoch is scored.
FULL_SPEED_FRAME = 1 / 4  # A browser with no graphics card takes a whole core to paint faster.
LIVE_ROWS = 10
SPARING = 0.5  # Seconds.


def show_run(running: bool, trying: bool, follower: Callable[[], object]) -> None:
    """Its parts are placed by their keys, in train.css. `follower` is redrawn with the replay."""
    stage, below = st.container(key="stage"), st.container(key="verdict", gap="xsmall")
    latest, run = actions.training(), actions.shown()
    with below:
        if latest and latest.job.error and not running:
            st.error(show.plain(latest.job.error))
            if model := latest.model:
                show.download("Download the unsaved model", lambda: model_bytes(model), "model.npz")
        if latest and latest.job.remark and run and run.id == latest.run.id:
            st.info(latest.job.remark)
        if run and not running:
            _verdict(run, trying)
        elif latest and running and latest.job.cancelled:
            st.info("Stopped. Saving the run…")
        if run and not actions.is_current(run):
            titles = session.workspace().data_titles()
            what = " on ".join(naming.describe(n, run.settings, titles) for n in ("model", "data"))
            st.write(
                f"This is run #{run.number}, {show.plain(what)}. The settings above have changed "
                "since: press **Train** to use them."
            )
        if not (run or running):
            summary = session.settings().kind.summary
            st.markdown(f"{summary} Press **Train** to watch it learn.")
        with show.sentences():
            _forewarn()
        controls.split_notes(session.data())
    with st.container(key="replay", horizontal=True, vertical_alignment="center"):
        slider = st.container() if run and not running else None
        if session.data().holds == "table" and (
            not run or run.settings.data == session.settings().data
        ):
            axes_control(folded=True)

    @st.fragment
    def replayed() -> None:
        if run and slider:
            with slider:
                _replay(run)
        every = FULL_SPEED_FRAME if st.session_state.get("full_speed") else FRAME
        show.live(_stage, actions.running, running, every)
        follower()

    with stage:
        replayed()


def _stage() -> None:
    run, latest = actions.shown(), actions.training()
    point, model = None, None
    if run and latest and actions.running():
        point, model = (run.history[-1], latest.model) if run.history else (None, None)
    elif run:
        _, point, model = actions.view(run)
    run = record.with_baseline(run or Run("", 0, 0, session.settings()), session.workspace())
    with st.container(key="portrait"):
        if latest and latest.job.waiting:
            st.info(latest.job.waiting)
        else:
            show.figure(picture.html(run, model), "picture")
    st.container(key="numbers").html(views.headline(run, point))

    figures, axis = views.charted(run), views.step_axis(run)
    curves = st.container(key="curves", gap="xsmall")
    keys = views.curves(run, "accuracy")
    curves.html(views.legend(keys, [line.name for line in keys]))
    beside = curves.container(horizontal=True, gap="xsmall")
    mark = point.epoch if point and point is not run.history[-1] else None
    empty = (1, 1000) if axis.log else (0, run.settings.epochs if len(figures) > 1 else 10)
    for figure, title in figures.items():
        share = figure == "accuracy"
        option = charts.lines(
            views.curves(run, figure),
            axis.title,
            title,
            legend=False,
            compact=len(figures) > 1,
            log_x=axis.log,
            share=share,
            may_soar=not share,
            mark=mark,
            x_range=None if point else empty,
        )
        with beside:
            show.chart(option, figure, f"{title} by {run.step_name}", HEIGHT)
    if latest and actions.running():
        if latest.scoring and not latest.job.cancelled:
            curves.caption("Measuring the last step, and saving the run…")
        recent = run.history[-LIVE_ROWS:]
        curves.html(_sparing("steps", lambda: views.step_table(run, recent, height=420)))


def _sparing(name: str, make: Callable[[], str]) -> str:
    """A figure, which is made afresh less often while the processor is busy training."""
    latest, key = actions.training(), f"sparing_{name}"
    if not (latest and latest.busy):
        return make()
    turn = latest.run.id, monotonic() // SPARING
    if st.session_state.get(key, [None])[0] != turn:
        st.session_state[key] = turn, make()
    return st.session_state[key][1]


def _verdict(run: Run, trying: bool) -> None:
    for preset in PRESETS.values():
        if preset.settings == run.settings and run.outcome != "stopped":
            st.success(
                f"**{preset.title}: published {percent(preset.published)}, ours "
                f"{percent(run.history[-1].accuracy)}**, on the training rows. {preset.remark}"
            )
    verdict.show_for(run, trying)
    if run.sample:
        st.caption(
            f"Stop left no time to score every row, so these figures are from a sample of up to "
            f"{run.sample:,} training and {run.sample:,} held-out rows."
        )


def _replay(run: Run) -> None:
    with suppress(Refusal):  # A run that could not be saved, or has lost its data, has no replay.
        experiment.load(run.settings, session.workspace())
        if earlier := list(replay.of(session.workspace(), run).frames):
            last = run.history[-1].epoch
            st.select_slider(
                f"Replay run #{run.number} by {run.step_name}",
                [*earlier, last],
                last,
                format_func=lambda step: f"{round(step, 3):g}",
                key=actions.replay_key(run),
                help="The picture and the figures follow this slider.",
            )


def _forewarn() -> None:
    """Say what Train is about to do, where that would otherwise come as a surprise."""
    settings = session.settings()
    shape = experiment.training_shape(settings, session.workspace())
    size = waiting.memory(settings, shape.m, shape.n, shape.K)
    pool.shared().warm_up(pool.lane_for(size), *warm.FOR_WORKERS)
    if settings.last_step < inf:
        reached = naming.describe("last_step", settings, {})
        st.caption(f"These settings are a stopped run's, so Train ends after {reached}.")
    elif wait := waiting.warning(waiting.seconds(settings, *shape)):
        st.info(f"With these settings, training {wait}. **Stop** ends it at any time.")
