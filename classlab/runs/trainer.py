"""A run in progress, in its worker.

One thread trains. Another scores each step and, if asked, holds it back long enough to be seen.
Stop ends the run at the step on show, and Continue goes on from there.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import monotonic, sleep
from typing import NamedTuple

import numpy as np

import mlcore
from classlab.experiment import Experiment
from classlab.experiment.measuring import examine
from classlab.runs.record import Outcome, Point, Run
from classlab.runs.replay import Frames
from classlab.runs.stepper import Stepper
from classlab.runtime.caches import Cache
from classlab.runtime.pool import LARGE_BYTES
from classlab.runtime.turns import Turn
from mlcore.arrays import Array
from mlcore.training import Stopped

PACE = 4.0  # Seconds that a quick run is spread over.
FEW_STEPS, USUAL_STEPS = 8, 40  # Fewer take less of that time. Until it is known, expect the usual.
EVERY_STEP, GROWTH = 25, 1.1  # Beyond so many steps, only those that add a tenth must be scored.
SCORING_SHARE = 0.5  # Of the time, at most, for steps that need not be scored.
LAST_LOOK = 0.4  # Seconds that scoring may go on after Stop.
NEWS_EVERY, NEWS_RATE = 0.04, 10_000_000  # Seconds, and bytes a second, which the dashboard reads.


class News(NamedTuple):
    """What the run is doing and, if another step is on show, its model and the new points."""

    busy: bool
    scoring: bool
    model: mlcore.Model | None = None
    unchanged: int = 0  # How many of the points that were sent before still stand.
    points: tuple[Point, ...] = ()
    sample: int = 0


class Ending(NamedTuple):
    """How a run ended. It has no frames unless its last step was measured, to be saved."""

    outcome: Outcome = "stopped"
    message: str = ""
    error: str = ""
    frames: Frames | None = None
    answers: Array = np.zeros(0, int)


_paused: Cache["Trainer"] = Cache(2 * LARGE_BYTES)  # For Continue, by the run's id.


def train(
    turn: Turn, run: Run, rows: Experiment, size: int, paused: str, saved_step: float
) -> Ending:
    """Train to the run's end, at a pace if `turn.orders`. It needs about `size` bytes.

    It goes on from the run with the id `paused`, if this worker still has that. Otherwise it starts
    afresh, and has nothing to save before `saved_step`.
    """
    trainer = _paused.pop(paused)
    _paused.drop_large()
    if trainer:
        with turn.away():
            trainer.stepper.wait()
    if not (trainer and trainer.stepper.can_go_on) or 0 < run.settings.end % 1 < 1:
        trainer = Trainer(run, rows)
    ending = trainer.go_on(turn, run, saved_step)
    has_more = ending.outcome == "finished" and run.settings.kind.by_gradient
    if ending.frames and (has_more or ending.outcome == "stopped"):
        _paused.put(run.id, trainer, size + trainer.stepper.bytes_ahead + ending.frames.size)
    else:
        trainer.stepper.close()
    return ending


class Trainer:
    """One model's steps, as they are put on show."""

    def __init__(self, run: Run, rows: Experiment) -> None:
        self.run, self._rows, self._frames = run, rows, Frames()
        self.stepper = Stepper(run.settings, rows)
        self._told: tuple[Point, ...] = ()  # The history, as the dashboard has it.
        self._told_busy, self._quiet_until = True, 0.0

    @property
    def target(self) -> float:
        return self.run.settings.end

    def go_on(self, turn: Turn, run: Run, saved_step: float) -> Ending:
        self._turn, stepper = turn, self.stepper
        self.run = replace(self.run, settings=run.settings)
        training = stepper.start(self.target, turn)
        try:
            with suppress(Stopped):
                self._follow(turn, stepper)
        finally:
            stepper.pause()
        if not self.run.history:
            return Ending(error=training.error or stepper.failure)
        outcome = self._outcome(stepper)
        self._tell(scoring=True)
        if outcome == "stopped" and self._on_show < saved_step:  # While it retraced its steps.
            return Ending(error=training.error)
        self._score_fully(turn)
        self._tell(scoring=True)
        message = stepper.failure if outcome == "diverged" else ""
        return Ending(outcome, message, training.error, self._frames, self._answers)

    def _follow(self, turn: Turn, stepper: Stepper) -> None:
        """Show the steps as they come, until they end or the run is stopped."""
        began, first, taken, rested = monotonic(), self._on_show, 0, 0.0

        def stop() -> bool:
            return turn.stop() and bool(self.run.history)

        while (stepper.running or stepper.waiting) and not stop():
            self._tell()
            if not stepper.waiting:
                if turn.cancelled:  # Before the first step, which it now has a moment to finish.
                    stepper.pause()
                with turn.away():
                    stepper.wait(0.02)
                continue
            if self.run.history and self._on_show >= self.target:
                return  # Steps were trained ahead for a target that has since been lowered.
            step, share = stepper.peek(), self._share_of_time(stepper, first, taken)
            if turn.orders and (early := began + PACE * share - monotonic()) > 0:
                self._sleep(min(early, 0.02))
                continue
            optional = self._may_skip(step)
            if not optional or stepper.waiting == 1:
                if optional and stepper.running and monotonic() < rested:
                    self._sleep(0.01)  # A later step may come meanwhile, and take its place.
                    continue
                looked = monotonic()
                self._score(step, self.run.rows_at(step.epoch), stop)
                self._frames.add(step)
                if optional:
                    rested = looked + (monotonic() - looked) / SCORING_SHARE
            stepper.take()
            taken += 1

    def _sleep(self, seconds: float) -> None:
        with self._turn.away():
            sleep(seconds)

    def _tell(self, scoring: bool = False) -> None:
        """Send the dashboard what is new, if it is time. The last step is always sent."""
        history, news = self.run.history, News(self.stepper.running, scoring)
        fresh = history is not self._told or news.busy != self._told_busy
        if not (scoring or (fresh and monotonic() > self._quiet_until)):
            return
        if history is not self._told:
            same = min(len(history), len(self._told))
            while same and history[same - 1] is not self._told[same - 1]:
                same -= 1
            news = News(news.busy, scoring, self._step.model, same, history[same:], self.run.sample)
        size = self._turn.say(news)
        self._told, self._told_busy = history, news.busy
        self._quiet_until = monotonic() + max(NEWS_EVERY, size / NEWS_RATE)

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
        self._step = step
        self.run = replace(self.run, history=history, sample=sample)

    def _score_fully(self, turn: Turn) -> None:
        """Measure the last step on all rows or, after Stop, on as many as there is time for."""
        deadline = inf

        def late() -> bool:
            nonlocal deadline
            if turn.stop():
                deadline = min(deadline, monotonic() + LAST_LOOK)
            return monotonic() > deadline

        with suppress(Stopped):
            for most in (self.run.curve_rows, inf):
                if 0 < self.run.sample < most:
                    self._score(self._step, most, late)

    def _outcome(self, stepper: Stepper) -> Outcome:
        kind = self.run.settings.kind
        if self._on_show >= self.target:
            return "finished" if kind.by_gradient else "stopped"
        if stepper.waiting or not stepper.ended:
            return "stopped"
        return "diverged" if stepper.failure else kind.ending(stepper.model)
