"""A run in progress.

One thread trains, as fast as a script would. Another scores each step and, if asked, holds it back
long enough to be seen. Stop ends the run at the step on show, and Continue goes on from there.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import inf
from time import monotonic, time

import numpy as np

import mlcore
from classlab import experiment
from classlab.experiment.settings import RANGES, Settings
from classlab.runs import record
from classlab.runs.record import Point, Replay, Run
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace, new_id
from mlcore.arrays import Array
from mlcore.refusal import Refusal

PACE = 4.0  # Seconds that a quick run is spread over.
GLIMPSE = 0.085  # Seconds between steps within a long epoch.
GLIMPSE_ROWS = 200  # The most rows a side that are scored in mid-epoch.
AHEAD_BYTES = 64_000_000
LARGE_BYTES = 50_000_000


class Training:
    def __init__(
        self, settings: Settings, workspace: Workspace, paced: bool, wanted: Callable[[], bool]
    ) -> None:
        self.run = Run(new_id("runs"), record.next_number(workspace), time(), settings)
        self.workspace, self.paced, self.target = workspace, paced, settings.epochs
        self.model: mlcore.Pipeline | None = None  # With the parameters of the step on show.
        self._steps: Iterator[mlcore.Step] | None = None
        self._ahead: deque[mlcore.Step] = deque()  # Trained, and not yet shown.
        self._reached, self._ended, self._replay = -1.0, False, Replay()
        self._model_bytes, self._failure, self._saved = 0, "", self.run.id
        self._trainer: Job[None] | None = None
        self.job: Job[None] = Job(self._watch, wanted)

    @property
    def resumable(self) -> bool:
        sound = self.run.outcome in ("stopped", "finished") and not self.job.error
        return sound and self._steps is not None

    @property
    def busy(self) -> bool:
        """Whether steps are being computed, rather than only shown at a pace."""
        return self.job.running and bool(self._trainer and self._trainer.running)

    def make_room(self) -> None:
        """Once a run on large data has ended, let go of all that only `resume` would need."""
        idle = self.model and self._trainer and not (self.job.running or self._trainer.running)
        if idle and self._steps and self._rows.X.nbytes > LARGE_BYTES:
            self._steps, self._ahead = None, deque()
            del self._rows, self._step

    def resume(self, epochs: int) -> None:
        """Finish a stopped run, or give a finished one this many more epochs."""
        if self.run.outcome == "finished":
            self.target = min(self.target + epochs, int(RANGES["epochs"][1]))
        # Under a new id, so that the run as saved stays whole until the longer one is.
        self.run = replace(self.run, id=new_id("runs"), outcome="running")
        self.job = Job(self._watch, self.job.wanted)

    def _train(self, job: Job[None]) -> None:
        assert self._steps
        while self._reached < self.target and not self._ended and not job.cancelled:
            if self._model_bytes * len(self._ahead) > AHEAD_BYTES:
                job.sleep(0.01)
                continue
            try:
                step = next(self._steps, None)
            except Exception:  # It has diverged, or run out of memory.
                self._ended = True
                raise
            if step:
                self._reached, self._model_bytes = step.epoch, step.theta.nbytes
                self._ahead.append(step)
            self._ended = step is None

    def _begin(self) -> None:
        settings = self.run.settings
        self._rows = rows = experiment.prepare(settings, self.workspace)
        self._learner = settings.make_model()
        start = experiment.start(settings)
        self._steps = mlcore.train(
            self._learner, rows.X, rows.y, start=start, epochs=inf, glimpse=GLIMPSE
        )
        self.run = replace(
            self.run,
            rows=len(rows.train.y),
            held_rows=len(rows.held.y),
            features=rows.train.X.shape[1],
            images=rows.train.images,
            digits=experiment.is_digits(rows.train),
        )

    def _watch(self, job: Job[None]) -> None:
        if self._trainer:
            self._trainer.wait()
            self._failure = self._failure or self._trainer.error
        else:
            self._begin()
        self._trainer = trainer = Job(self._train)
        began, first = monotonic(), self.run.history[-1].epoch if self.run.history else 0
        try:
            while (trainer.running or self._ahead) and not (job.cancelled and self.model):
                if not self._ahead:
                    trainer.wait(0.02)
                    continue
                last = self.target if trainer.running else self._reached
                share = (self._ahead[0].epoch - first) / max(last - first, 1e-9)
                # Early epochs change the most, so they get more of the time.
                if self.paced and (early := began + PACE * share**0.6 - monotonic()) > 0:
                    job.sleep(min(early, 0.02))
                elif (step := self._ahead.popleft()).epoch % 1 == 0 or not self._ahead:
                    self._show(step, self.run.curve_rows if step.epoch % 1 == 0 else GLIMPSE_ROWS)
        finally:
            trainer.cancel()
        if not self.model:
            raise Refusal(trainer.error)
        self._finish(trainer)

    def _show(self, step: mlcore.Step, most_rows: float) -> None:
        self._step, model, rows = step, self._learner.at(step.theta), self._rows
        loss, accuracy = _score(model, rows.X_train, rows.train.y, most_rows)
        held = _score(model, rows.X_held, rows.held.y, most_rows) if self.run.held_rows else None
        cost = loss + model.penalty(step.theta, len(rows.y))
        point = Point(step.epoch, step.seconds, cost, loss, accuracy, *(held or (None, None)))
        # Mid-epoch points give way to the epoch's own, which is measured on more rows.
        kept, whole = self.run.history, step.epoch % 1 == 0
        while kept and (kept[-1].epoch == step.epoch or (whole and kept[-1].epoch % 1)):
            kept = kept[:-1]
        self._replay.add(step)
        self.model, self.run = rows.pipeline(model), replace(self.run, history=(*kept, point))

    def _finish(self, trainer: Job[None]) -> None:
        self._show(self._step, inf)
        spent = not (trainer.running or self._ahead) and self._ended
        epoch, outcome, failure = self._step.epoch, "stopped", self._failure or trainer.error
        if epoch >= self.target:
            outcome = "finished"
        elif spent:
            outcome = "diverged" if failure else "optimum"
        self.run = replace(
            self.run,
            outcome=outcome,
            message=failure if outcome == "diverged" else "",
            settings=self.run.settings.but(epochs=self.target),
            name=next((r.name for r in record.saved(self.workspace) if r.id == self._saved), ""),
        )
        assert self.model
        record.save(self.workspace, self.run, self.model, self._replay)
        if self._saved != self.run.id:
            self.workspace.delete(self._saved)
            self._saved = self.run.id


def _score(model: mlcore.Classifier, X: Array, y: Array, most: float) -> tuple[float, float]:
    """The mean loss and the accuracy, on at most this many rows."""
    rows = experiment.sample(len(y), most)
    X, right = X[rows], np.searchsorted(model.classes_, y[rows])
    if len(X) < 2 * model.piece or most < inf:
        Z = model.class_scores(X)
    else:  # The run has ended, so its core is free to score half of the rows.
        with ThreadPoolExecutor(2) as pool:
            Z = np.concatenate([*pool.map(model.class_scores, np.array_split(X, 2))])
    with np.errstate(all="ignore"):
        loss = model.loss.value(Z, mlcore.one_hot(right, Z.shape[1], Z.dtype)).mean(dtype=float)
    return float(np.nan_to_num(loss, nan=1e300)), float(np.mean(Z.argmax(axis=1) == right))
