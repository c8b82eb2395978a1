"""This tab's run, and what the buttons do to it."""

from math import inf
from typing import NamedTuple
from weakref import WeakSet

import streamlit as st

import mlcore
from classlab import experiment
from classlab.catalog.gradient import MOST_EPOCHS
from classlab.experiment.settings import Settings
from classlab.runs import record, replay
from classlab.runs.live import Training
from classlab.runs.record import Point, Run
from classlab.ui.common import session
from classlab.ui.train import trials
from mlcore.arrays import Array
from mlcore.refusal import Refusal

STOPPING = 0.07  # Seconds that a run has to end in, so that the next one can have its memory.


class Trainings(WeakSet[Training]):
    """The trainings that the tabs of one workspace still hold."""

    latest: Training | None = None  # It outlasts its tab, in case it could not be saved.


def _trainings() -> Trainings:
    return session.workspace().in_memory(Trainings)


def training() -> Training | None:
    """This tab's latest training. After a reload, that is the one left behind."""
    if "training" not in st.session_state:
        st.session_state.training = None
        for other in list(_trainings()):
            presence = other.job.wanted
            left = isinstance(presence, session.Presence) and not presence.connected
            unsaved = other is _trainings().latest and other.job.error and other.model
            if left and (other.job.running or unsaved):
                other.job.wanted, st.session_state.training = session.Presence(), other
                break
    return st.session_state.training


def running() -> bool:
    return bool((latest := training()) and latest.job.running)


def shown() -> Run | None:
    """The run on show: the one in training, or else the one last chosen or made."""
    latest, state = training(), st.session_state
    if latest and latest.job.running:
        return latest.run
    runs = record.saved(session.workspace())
    if latest and state.get("announced") is not latest.job:
        state.announced = latest.job
        if latest.run.history:
            state.shown = latest.run.id
    ids = [run.id for run in runs]
    if "shown" not in state:  # A reload finds the run that its address names, or else describes.
        linked = record.followed(st.query_params.get("run"), ids)
        named = [run for run in runs if run.id == linked]
        alike = [run for run in runs if run.settings_to_repeat == session.settings()]
        state.shown = next((run.id for run in named + alike), None)
        if linked and not state.shown:
            st.toast("That run is not in this workspace. Press Train to make it again.")
    state.shown = record.followed(state.shown, ids)
    if state.setdefault("shown_for", data := session.settings().data) != data:
        state.shown_for = data  # New data starts with a clear stage. Its runs stay under Runs.
        state.shown = next(
            (r.id for r in runs if (r.id, r.settings.data) == (state.shown, data)), None
        )
    unsaved = [latest.run] if latest and latest.job.error and latest.model else []
    return next((run for run in unsaved + runs if run.id == state.shown), None)


class View(NamedTuple):
    """A finished run, at the step on the replay slider."""

    run: Run
    point: Point
    model: mlcore.Pipeline

    @property
    def rows(self) -> experiment.Experiment:
        return experiment.prepare(self.run.settings, session.workspace())


def final_model(run: Run) -> mlcore.Pipeline:
    latest = training()
    if latest and latest.run is run and latest.model:
        return latest.model
    return session.workspace().model(run.id)


def replay_key(run: Run) -> str:
    return f"replay_{run.id}_{run.history[-1].epoch}"


def view(run: Run) -> View:
    state = st.session_state
    point = next((p for p in run.history[:-1] if p.epoch == state.get(replay_key(run))), None)
    if point is None:
        state.pop("rewound", None)
        return View(run, run.history[-1], final_model(run))
    if state.get("rewound", [None])[0] != (run.id, point):
        state.rewound = (run.id, point), replay.model_at(session.workspace(), run, point.epoch)
    return View(run, point, state.rewound[1])


def kept_answers(run: Run) -> Array | None:
    """What the run's last model answered when it was scored. An unsaved run has none."""
    try:
        return replay.of(session.workspace(), run).answers
    except Refusal:
        return None


def start(settings: Settings | None = None) -> None:
    """Train with these settings, or with those in place."""

    def begin() -> None:
        session.use(settings or session.settings())
        latest = training()
        under_way = latest and latest.job.running and not latest.job.cancelled
        if not (latest and under_way and latest.run.settings == session.settings()):
            _launch(session.settings())  # A second click would only repeat the same run.

    if settings or "notice" not in st.session_state:  # Not if a typed value was just refused.
        session.attempt(begin)


def _launch(settings: Settings, earlier: Run | None = None) -> None:
    stop()
    if latest := training():
        latest.job.wait(STOPPING)
    for other in list(_trainings()):
        other.make_room()
    paced = not st.session_state.get("full_speed")
    new = Training(
        settings, session.workspace(), paced, session.Presence(), earlier, session.visitor()
    )
    st.session_state.training = _trainings().latest = new
    _trainings().add(new)
    new.job.wait(0.02)  # A refusal, or the first step, is usually there by now.


def stop() -> None:
    trials.cancel()
    if latest := training():
        latest.job.cancel()


def pace() -> None:
    if latest := training():
        latest.paced = not st.session_state.full_speed
        latest.job.wake()


def has_data(run: Run) -> bool:
    """Whether the data set that it was trained on is still there."""
    return run.settings.data in session.workspace().data_titles()


def is_current(run: Run) -> bool:
    """Whether nothing has changed since this run, but where to end it."""
    return run.settings.same_apart_from(session.settings(), "epochs", "last_step")


def continue_to() -> float | None:
    """The step at which Continue would end, or None if the run on show cannot go on."""
    run, epochs = shown(), session.settings().epochs
    if not run or run.outcome not in ("stopped", "finished") or running() or not is_current(run):
        return None
    if not run.settings.kind.by_gradient:
        return inf if run.outcome == "stopped" else None
    reached = run.history[-1].epoch
    if run.outcome == "finished":
        target = min(reached + epochs, MOST_EPOCHS)
    else:  # Epochs is the new end, unless the run is past it, as after an earlier Continue.
        target = epochs if epochs > reached else run.settings.epochs
    return target if target > reached else None


def resume() -> None:
    run, latest, target = shown(), training(), continue_to()
    if not (run and target):
        return
    session.use(session.settings().but(last_step=inf))
    if latest and latest.run.id == run.id and latest.resumable:
        latest.resume(target)
    else:  # The same seed retraces the same steps.
        session.attempt(lambda: _launch(run.settings.until(target), earlier=run))
