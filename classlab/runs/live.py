"""A run in progress.

One thread trains. Another scores each step and, if asked, holds it back long enough to be seen.
Stop ends the run at the step on show, and Continue goes on from there.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import monotonic, time

import numpy as np

import mlcore
from classlab import experiment
from classlab.experiment.measuring import examine
from classlab.experiment.settings import Settings
from classlab.runs import record, replay
from classlab.runs.record import Outcome, Point, Run
from classlab.runs.stepper import Stepper
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace, new_id
from mlcore.arrays import bytes_of
from mlcore.refusal import Refusal
from mlcore.training import Stopped

PACE = 4.0  # Seconds that a quick run is spread over.
FEW_STEPS, USUAL_STEPS = 8, 40  # Fewer take less of that time. Until it is known, expect the usual.
EVERY_STEP, GROWTH = 25, 1.1  # Beyond so many steps, only those that add a tenth must be scored.
SCORING_SHARE = 0.5  # Of the time, at most, for steps that need not be scored.
LAST_LOOK = 0.4  # Seconds that scoring may go on after Stop.
LARGE_BYTES = 50_000_000


class Training:
    """Trains in the background and saves the run. With `earlier`, it is that run made longer."""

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
        self.model: mlcore.Pipeline | None = None  # As it is at the step on show.
        self.scoring = False  # Whether the steps have ended, and the last is being measured.
        self._stepper: Stepper | None = None
        self.job: Job[None] = Job(self._watch, wanted)

    @property
    def target(self) -> float:
        return self.run.settings.end

    @property
    def resumable(self) -> bool:
        """Whether it can go on from where it is, with no need to retrace its steps."""
        sound = self.run.outcome in ("stopped", "finished") and not self.job.error
        return sound and bool(self._stepper and self._stepper.can_go_on)

    @property
    def busy(self) -> bool:
        """Whether steps are being computed, rather than only shown at a pace."""
        return self.job.running and bool(self._stepper and self._stepper.running)

    def make_room(self) -> None:
        """Once a run on large data is saved, let go of all that it holds."""
        idle = self._stepper and not (self.job.running or self._stepper.running or self.job.error)
        if idle and bytes_of(self._rows.X) > LARGE_BYTES:
            self._stepper, self.model = None, None
            del self._rows, self._step, self._frames

    def resume(self, target: float) -> None:
        """Go on until this step."""
        # Under a new id, so that the run as saved stays whole until the longer one is.
        settings = self.run.settings.until(target)
        self.run = replace(self.run, id=new_id("runs"), outcome="running", settings=settings)
        self.job = Job(self._watch, self.job.wanted)

    def _begin(self) -> Stepper:
        self.model, self._frames = None, replay.Frames()
        self._rows = rows = experiment.prepare(self.run.settings, self.workspace)
        self.run = replace(
            self.run,
            history=(),
            rows=len(rows.train.y),
            held_rows=len(rows.held.y),
            features=rows.train.X.shape[1],
            images=rows.train.images,
            digits=rows.train.holds == "digits",
            text=bool(rows.train.messages),
            classes=len(np.unique(rows.y)),
            baseline=rows.baseline,
        )
        return Stepper(self.run.settings, rows)

    def _watch(self, job: Job[None]) -> None:
        stepper, self.scoring = self._stepper, False
        if stepper:
            stepper.wait()
        if not (stepper and stepper.can_go_on) or 0 < self.target % 1 < 1:
            stepper = self._stepper = self._begin()
        trainer = stepper.start(self.target)
        try:
            with suppress(Stopped):
                self._follow(job, stepper)
        finally:
            stepper.pause()
        if self.model:
            self._finish(job, stepper)
        else:
            self._stepper = None
        if trainer.error or not self.model:
            stopped = "It was stopped before its first step, so there is no run to keep."
            raise Refusal(trainer.error or stepper.failure or stopped)

    def _follow(self, job: Job[None], stepper: Stepper) -> None:
        """Show the steps as they come, until they end or the job is cancelled."""
        began, first, taken, rested = monotonic(), self._on_show, 0, 0.0
        while (stepper.running or stepper.waiting) and not (self.model and job.cancelled):
            if not stepper.waiting:
                if job.cancelled:  # Before the first step, which it now has a moment to finish.
                    stepper.pause()
                stepper.wait(0.02)
                continue
            if self.model and self._on_show >= self.target:
                return  # Steps were trained ahead for a target that has since been lowered.
            step, share = stepper.peek(), self._share_of_time(stepper, first, taken)
            if self.paced and (early := began + PACE * share - monotonic()) > 0:
                job.sleep(min(early, 0.02))
                continue
            optional = self._may_skip(step)
            if not optional or stepper.waiting == 1:
                if optional and stepper.running and monotonic() < rested:
                    job.sleep(0.01)  # A later step may come meanwhile, and take its place.
                    continue
                looked, most = monotonic(), self.run.rows_at(step.epoch)
                self._score(step, most, lambda: bool(self.model) and job.cancelled)
                self._frames.add(step)
                if optional:
                    rested = looked + (monotonic() - looked) / SCORING_SHARE
            stepper.take()
            taken += 1

    @property
    def _on_show(self) -> float:
        return self.run.history[-1].epoch if self.run.history else 0

    def _share_of_time(self, stepper: Stepper, first: float, taken: int) -> float:
        """How far through a paced run the next step belongs."""
        if not self.run.settings.kind.by_gradient:
            return taken / max(
                taken + stepper.waiting, USUAL_STEPS if stepper.running else FEW_STEPS
            )
        last = self.target if stepper.running else min(stepper.reached, self.target)
        # Early epochs change the most, so they get more of the time.
        return ((stepper.peek().epoch - first) / max(last - first, 1e-9)) ** 0.6

    def _may_skip(self, step: mlcore.Step) -> bool:
        """A step of a model without epochs can cost more to score than to train, as a tree does."""
        if self.run.settings.kind.by_gradient:
            return step.epoch % 1 > 0
        return EVERY_STEP < step.epoch < GROWTH * self._on_show

    def _score(self, step: mlcore.Step, most: float, stop: Callable[[], bool]) -> None:
        """Put a step on show, with its figures on at most so many rows a side."""
        scope = self.run.scope(step.epoch, most)
        figures, self._answers = examine(step.model, self._rows, scope, stop)
        # Mid-epoch points give way to the epoch's own, which is measured on more rows.
        kept, whole = self.run.history, step.epoch % 1 == 0
        while kept and (kept[-1].epoch == step.epoch or (whole and kept[-1].epoch % 1)):
            kept = kept[:-1]
        history = (*kept, Point(step.epoch, step.seconds, *figures))
        sample = 0 if most >= max(self.run.rows, self.run.held_rows) else int(most)
        self._step, self.model = step, self._rows.pipeline(step.model)
        self.run = replace(self.run, history=history, sample=sample)

    def _score_fully(self, job: Job[None]) -> None:
        """Measure the last step on all rows or, after Stop, on as many as there is time for."""
        deadline = inf

        def late() -> bool:
            nonlocal deadline
            if job.cancelled:
                deadline = min(deadline, monotonic() + LAST_LOOK)
            return monotonic() > deadline

        self.scoring = True
        with suppress(Stopped):
            for most in (self.run.curve_rows, inf):
                if 0 < self.run.sample < most:
                    self._score(self._step, most, late)

    def _finish(self, job: Job[None], stepper: Stepper) -> None:
        outcome, earlier = self._outcome(stepper), self._earlier
        if earlier and outcome == "stopped" and self._on_show < earlier.history[-1].epoch:
            # It was stopped while it retraced its steps, so the run as saved is the longer one.
            self._stepper, self.run, self.model = None, earlier, self.workspace.model(earlier.id)
            return
        self._score_fully(job)
        names = {run.id: run.name for run in record.saved(self.workspace)}
        self.run = replace(
            self.run,
            outcome=outcome,
            message=stepper.failure if outcome == "diverged" else "",
            name=names.get(earlier.id, "") if earlier else "",
        )
        assert self.model
        replay.save(self.workspace, self.run, self.model, self._frames, self._answers)
        self._earlier = self.run
        if earlier:
            self.workspace.delete(earlier.id)

    def _outcome(self, stepper: Stepper) -> Outcome:
        kind = self.run.settings.kind
        if self._on_show >= self.target:
            return "finished" if kind.by_gradient else "stopped"
        if stepper.waiting or not stepper.ended:
            return "stopped"
        if stepper.failure:
            return "diverged"
        if not hasattr(stepper.model, "converged_"):
            return "finished"
        if not stepper.model.converged_:
            return "stalled"
        return "optimum" if kind.one_minimum else "settled"
