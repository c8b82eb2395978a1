"""A run in progress.

One thread trains, as fast as a script would. Another scores each step and, if asked, holds it back
long enough to be seen. Stop ends the run at the step on show, and Continue goes on from there.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from time import monotonic, time
from typing import cast

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.runs import record
from classlab.runs.record import Outcome, Point, Replay, Run
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace, new_id
from mlcore.refusal import Refusal
from mlcore.training import Stopped

PACE = 4.0  # Seconds that a quick run is spread over.
GLIMPSE = 0.085  # Seconds between steps within a long epoch.
GLIMPSE_ROWS = 200  # The most rows a side that are scored in mid-epoch.
PATIENCE = 0.3  # Seconds that a step may go on after Stop. Giving it up makes Continue retrace.
AHEAD_BYTES = 64_000_000
LARGE_BYTES = 50_000_000


class Training:
    """Trains in the background and saves the run. With `earlier`, it is that run made longer."""

    _reached: float  # The last epoch that was trained, which may be ahead of the one on show.
    _ended: bool  # Whether the steps have run out, at the optimum or by diverging.
    _model_bytes: int

    def __init__(
        self,
        settings: Settings,
        workspace: Workspace,
        paced: bool,
        wanted: Callable[[], bool],
        earlier: Run | None = None,
    ) -> None:
        number = earlier.number if earlier else record.next_number(workspace)
        self.run = Run(new_id("runs"), number, earlier.created if earlier else time(), settings)
        self.workspace, self.paced, self._earlier = workspace, paced, earlier
        record.reserve_data(workspace, settings.data)
        self.model: mlcore.Pipeline | None = None  # With the parameters of the step on show.
        self._steps: Iterator[mlcore.Step] | None = None  # None if they must begin again.
        self._ahead: deque[mlcore.Step] = deque()  # Trained, and not yet shown.
        self._trainer: Job[None] | None = None
        self._give_up_at = inf
        self.job: Job[None] = Job(self._watch, wanted)

    @property
    def target(self) -> float:
        return self.run.settings.epochs

    @property
    def resumable(self) -> bool:
        """Whether it can go on from where it is, with no need to retrace its steps."""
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

    def resume(self, target: float) -> None:
        """Go on until this epoch."""
        # Under a new id, so that the run as saved stays whole until the longer one is.
        settings = self.run.settings.but(epochs=target)
        self.run = replace(self.run, id=new_id("runs"), outcome="running", settings=settings)
        self.job = Job(self._watch, self.job.wanted)

    def _train(self, job: Job[None]) -> None:
        while (steps := self._steps) and self._reached < self.target:
            if self._ended or job.cancelled:
                return
            if self._model_bytes * len(self._ahead) > AHEAD_BYTES:
                job.sleep(0.01)
                continue
            try:
                step = next(steps, None)
            except Stopped:
                self._steps = None
                return
            except Exception:  # It has diverged, or run out of memory.
                self._ended = True
                raise
            if step:
                self._reached, self._model_bytes = step.epoch, step.theta.nbytes
                self._ahead.append(step)
            self._ended = step is None

    def _begin(self) -> None:
        settings = self.run.settings
        self.model, self._ahead, self._replay = None, deque(), Replay()
        self._reached, self._ended, self._model_bytes, self._failure = -1.0, False, 0, ""
        self._rows = rows = experiment.prepare(settings, self.workspace)
        self._steps = mlcore.train(
            settings.make_model(),
            rows.X,
            rows.y,
            start=experiment.start(settings),
            epochs=self.target if self.target % 1 else inf,  # Whole epochs always come as steps.
            glimpse=GLIMPSE,
            stop=lambda: monotonic() > self._give_up_at,
        )
        self.run = replace(
            self.run,
            history=(),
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
        self._give_up_at = inf
        if not self._steps or self.target % 1:
            self._begin()
        self._trainer = trainer = Job(self._train)
        began, first = monotonic(), self.run.history[-1].epoch if self.run.history else 0
        try:
            while (trainer.running or self._ahead) and not (job.cancelled and self.model):
                if not self._ahead:
                    trainer.wait(0.02)
                    continue
                if self.run.history and self.run.history[-1].epoch >= self.target:
                    break  # Steps were trained ahead for a target that has since been lowered.
                last = self.target if trainer.running else min(self._reached, self.target)
                share = (self._ahead[0].epoch - first) / max(last - first, 1e-9)
                # Early epochs change the most, so they get more of the time.
                if self.paced and (early := began + PACE * share**0.6 - monotonic()) > 0:
                    job.sleep(min(early, 0.02))
                elif (step := self._ahead.popleft()).epoch % 1 == 0 or not self._ahead:
                    self._show(step, self.run.curve_rows if step.epoch % 1 == 0 else GLIMPSE_ROWS)
        finally:
            trainer.cancel()
            self._give_up_at = monotonic() + PATIENCE
        if not self.model:
            raise Refusal(trainer.error)
        self._finish(trainer)

    def _show(self, step: mlcore.Step, most_rows: float) -> None:
        self._step, model, rows = step, cast(mlcore.Classifier, step.model), self._rows
        point = Point(step.epoch, step.seconds, *experiment.measure(model, rows, most_rows))
        # Mid-epoch points give way to the epoch's own, which is measured on more rows.
        kept, whole = self.run.history, step.epoch % 1 == 0
        while kept and (kept[-1].epoch == step.epoch or (whole and kept[-1].epoch % 1)):
            kept = kept[:-1]
        self._replay.add(step)
        self.model, self.run = rows.pipeline(model), replace(self.run, history=(*kept, point))

    def _finish(self, trainer: Job[None]) -> None:
        outcome = self._outcome(trainer)
        earlier, failure = self._earlier, self._failure or trainer.error
        if self.target % 1:  # These steps end at the fraction.
            self._steps = None
        if earlier and outcome == "stopped" and self._step.epoch < earlier.history[-1].epoch:
            # It was stopped while it retraced its steps, so the run as saved is the longer one.
            self._steps, self.run, self.model = None, earlier, self.workspace.model(earlier.id)
            return
        self._show(self._step, inf)
        names = {run.id: run.name for run in record.saved(self.workspace)}
        self.run = replace(
            self.run,
            outcome=outcome,
            message=failure if outcome == "diverged" else "",
            name=names.get(earlier.id, "") if earlier else "",
        )
        assert self.model
        record.save(self.workspace, self.run, self.model, self._replay)
        self._earlier = self.run
        if earlier:
            self.workspace.delete(earlier.id)
        if trainer.met_bug:
            raise Refusal(trainer.error)

    def _outcome(self, trainer: Job[None]) -> Outcome:
        if self._step.epoch >= self.target:
            return "finished"
        if trainer.running or self._ahead or not self._ended or trainer.met_bug:
            return "stopped"
        return "diverged" if self._failure or trainer.error else "optimum"
