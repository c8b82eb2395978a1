"""What is kept of a run beside its card: its model, its earlier steps, and its last answers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.runs.record import Point, Run
from classlab.runtime.caches import Cache
from classlab.workspace.cards import VERSION
from classlab.workspace.items import Workspace
from mlcore.arrays import Array
from mlcore.io import archive

REPLAY_BYTES, REPLAY_FRAMES = 12_000_000, 256
OPEN_BYTES = 4 * REPLAY_BYTES  # Of the replays that are kept open, for everyone together.
EXACT_BYTES = 100_000  # A larger frame is kept in single precision.


class Frames:
    """The frames of evenly spaced steps, thinned out whenever they outgrow their budget."""

    def __init__(self) -> None:
        self.by_step: dict[int, Array] = {}
        self._stride, self._count = 1, 0

    @property
    def size(self) -> int:
        return sum(frame.nbytes for frame in self.by_step.values())

    def add(self, step: mlcore.Step) -> None:
        if step.epoch % 1:
            return
        due, self._count = self._count % self._stride == 0, self._count + 1
        if due and (frame := step.model.frame()).size:
            frame = frame.astype(np.float32) if frame.nbytes > EXACT_BYTES else frame
            self.by_step[int(step.epoch)] = frame
            if len(self.by_step) > max(1, min(REPLAY_FRAMES, REPLAY_BYTES // frame.nbytes)):
                self._stride *= 2
                self.by_step = dict(list(self.by_step.items())[::2])


class Replay(NamedTuple):
    """A saved run's frames by step, up to its last, and what its last model answered."""

    frames: dict[int, Array]
    answers: Array | None


def save(
    workspace: Workspace, run: Run, model: mlcore.Pipeline, frames: Frames, answers: Array
) -> None:
    data = {item.id: item.details for item in workspace.items("data")}.get(run.settings.data, {})
    model.notes = data.get("notes", {}) | model.notes | {"settings": run.settings.as_text()}
    header = {"version": VERSION, "epochs": list(frames.by_step)}
    arrays = {"thetas": np.array([*frames.by_step.values()]), "answers": answers}
    workspace.put_model(run.item(), model, replay=archive.pack(header, arrays, compress=False))


_opened: Cache[Replay] = Cache(OPEN_BYTES)


def of(workspace: Workspace, run: Run) -> Replay:
    if not (replay := _opened.get(run)):
        replay = _read(content := workspace.part(run.id, "replay"), run)
        _opened.put(run, replay, len(content))
    return replay


def _read(content: bytes, run: Run) -> Replay:
    with archive.or_else("This run's replay is damaged."):
        header, arrays = archive.unpack(content, 20 * REPLAY_BYTES, VERSION)
        frames = zip(header["epochs"], arrays["thetas"], strict=True)
        earlier = {step: frame for step, frame in frames if step < run.history[-1].epoch}
    return Replay(earlier, arrays.get("answers"))


def model_at(workspace: Workspace, run: Run, step: float) -> mlcore.Pipeline:
    """A saved run's model as it was at one of the steps that have a frame."""
    last, rows = workspace.model(run.id), experiment.prepare(run.settings, workspace)
    frame = of(workspace, run).frames[int(step)]
    return replace(last, model=last.model.rewind(frame, rows.X, rows.y))


class Answers(NamedTuple):
    """A model's answers for the judged rows that its figures come from."""

    places: Array  # Among `Experiment.judged`.
    said: Array
    on: str  # Such as "1,000 held-out rows".


def answers(
    run: Run, point: Point, model: mlcore.Pipeline, rows: experiment.Experiment, kept: Array | None
) -> Answers:
    """`kept` are the answers from the run's own scoring, which may have taken a long time."""
    places, X = run.scope_of(point).judged_rows(rows), rows.judged[1]
    if kept is None or point is not run.history[-1] or kept.shape != places.shape:
        kept = model.model.predict(X[places])
    return Answers(
        places, kept, f"{len(places):,} of the " * (len(places) < X.shape[0]) + rows.judged_on
    )
