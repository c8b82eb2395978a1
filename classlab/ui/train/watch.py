"""The run on show: its figures, curves and picture, live or replayed."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Final, TypeVar

import streamlit as st

import mlcore
from classlab import experiment
from classlab.experiment.presets import PRESETS
from classlab.figures import charts
from classlab.figures.boundary import plane
from classlab.figures.text import percent
from classlab.runs import record, views
from classlab.runs.diagnosis import diagnose
from classlab.runs.record import Point, Run
from classlab.ui.common import controls, session, show
from classlab.ui.train import actions
from classlab.workspace.items import model_bytes
from mlcore.refusal import Refusal

HEIGHT: Final = "stretch"  # figures.css sets it, to suit the screen.
LIVE_ROWS = 10
SPARING = 0.5  # Seconds.
T = TypeVar("T")


def show_run(running: bool) -> None:
    stage, below = st.container(key="stage"), st.container(key="verdict")
    latest, run = actions.training(), actions.shown()
    with below:
        if latest and latest.job.error and not running:
            st.error(show.plain(latest.job.error))
            if model := latest.model:
                show.download("Download the unsaved model", lambda: model_bytes(model), "model.npz")
        if run and not running:
            _verdict(run)
        elif latest and running and latest.job.cancelled:
            st.info("Stopped. Scoring it on every row…")
        if run and not actions.is_current(run):
            titles = session.workspace().data_titles()
            what = " on ".join(record.describe(n, run.settings, titles) for n in ("model", "data"))
            st.write(
                f"This is run #{run.number}, {show.plain(what)}. The settings above have changed "
                "since: press **Train** to use them."
            )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if run and not running:
                _replay(run)
            if not session.data().images and (
                not run or run.settings.data == session.settings().data
            ):
                controls.axes_control()
    with stage:
        show.live(_stage, actions.running, running)


def _stage() -> None:
    run, latest = actions.shown(), actions.training()
    point, model = None, None
    if run and latest and actions.running():
        point, model = (run.history[-1], latest.model) if run.history else (None, None)
    elif run:
        _, point, model = actions.view(run)
    run = run or Run("", 0, 0, session.settings())
    st.html(views.headline(run, point))

    loss, accuracy, picture = st.columns([5, 5, 4], gap="medium")
    mark = point.epoch if point and point is not run.history[-1] else None
    span = None if point else (0, run.settings.epochs)
    losses = views.curves(run, "loss")
    with loss:
        option = charts.lines(
            losses, "Epoch", views.loss_title(run), may_soar=True, mark=mark, x_range=span
        )
        show.chart(option, "loss", "Loss by epoch", HEIGHT)
    with accuracy:
        lines = views.curves(run, "accuracy")
        option = charts.lines(lines, "Epoch", "Accuracy", share=True, mark=mark, x_range=span)
        show.chart(option, "accuracy", "Accuracy by epoch", HEIGHT)
    with picture:
        show.figure(_picture(run, point, model), "picture")
    if actions.running():
        left, right = st.columns([3, 2], gap="large")
        left.html(_sparing("epochs", lambda: views.epochs(run.history[-LIVE_ROWS:], height=420)))
        if model and not run.images:
            right.html(views.weights(model)[1])


def _sparing(name: str, make: Callable[[], T]) -> T:
    """A figure, which is made afresh less often while the processor is busy training."""
    latest, key = actions.training(), f"sparing_{name}"
    if not (latest and latest.busy):
        return make()
    turn = latest.run.id, monotonic() // SPARING
    if st.session_state.get(key, [None])[0] != turn:
        st.session_state[key] = turn, make()
    return st.session_state[key][1]


def _picture(run: Run, point: Point | None, model: mlcore.Pipeline | None) -> str:
    if model and run.images:
        title, weights = _sparing("weights", lambda: views.weights(model))
        return f"<b>{title}</b>: orange +, blue −{weights}"
    if not model and (actions.running() or session.data().images):
        if actions.running():
            return "Preparing the rows…"
        return "Press <b>Train</b>, and the weights appear here as images while they form."
    rows = experiment.prepare(run.settings, session.workspace())
    area = plane(rows.train, rows.held, controls.axes(run.settings, rows))
    return (
        f'<div class="cl-small">{area.of(model) if model else area.figure()}{area.legend()}</div>'
    )


def _verdict(run: Run) -> None:
    for preset in PRESETS.values():
        if preset.settings == run.settings and run.outcome != "stopped":
            st.success(
                f"**{preset.title}: published {percent(preset.published)}, ours "
                f"{percent(run.history[-1].accuracy)}**, on the training rows. {preset.remark}"
            )
    found, titles = diagnose(run), session.workspace().data_titles()
    offered = found.change and actions.is_current(run)  # Or it would undo what has been changed.
    words, *beside = st.columns([4, 1] if offered else 1, vertical_alignment="center")
    note = words.info if found.verdict in ("Converged", "Still improving") else words.warning
    stopped = "Stopped. " * (run.outcome == "stopped")
    note(f"{stopped}**{found.verdict}.** {show.plain(found.sentence)}")
    if offered:
        better = run.settings.but(**found.change)
        label = f"Try {record.describe(next(iter(found.change)), better, titles)}"
        beside[0].button(
            label, "suggestion", on_click=actions.start, args=(better,), width="stretch"
        )


def _replay(run: Run) -> None:
    with suppress(Refusal):  # A run that could not be saved has no replay.
        epochs = list(record.frames(session.workspace(), run))
        if len(epochs) > 1:
            st.select_slider(
                f"Replay run #{run.number} by epoch",
                epochs,
                epochs[-1],
                format_func=lambda epoch: f"{round(epoch, 3):g}",
                key=actions.replay_key(run),
                help="The picture, the figures and the confusion matrix follow this slider.",
            )
