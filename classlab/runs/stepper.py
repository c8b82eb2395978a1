"""The thread that trains, as fast as a script would, and the steps that wait to be shown."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from time import monotonic

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.runtime.jobs import Job
from classlab.runtime.turns import Turn
from mlcore.arrays import Array, bytes_of
from mlcore.training import Stopped

GLIMPSE = 0.06  # Seconds between steps within a long epoch, so that every paint has a new one.
PATIENCE = 0.3  # Seconds that a step may go on after Stop. Giving it up makes Continue retrace.
AHEAD_BYTES, AHEAD_STEPS = 16_000_000, 3  # It waits for the watcher once it is ahead by both.


class Stepper:
    """One model's training. It runs ahead of whoever watches, and can pause and go on."""

    def __init__(self, settings: Settings, rows: experiment.Experiment) -> None:
        self.model = settings.make_model()
        rows.check_room(self.model)
        self.reached = -1.0  # The last step trained, which may be ahead of the one on show.
        self._waited = 0.0  # Seconds in mid-step that were other people's turns.
        self.ended = False  # Whether the steps have run out, by themselves or by diverging.
        self.failure = ""
        self._job: Job[None] | None = None
        self._ahead: deque[tuple[mlcore.Step, int]] = deque()  # Each with the bytes that it adds.
        self._bytes_added, self._bytes_taken = 0, 0  # Each is written by one thread only.
        self._arrays: list[Array] = []
        self._give_up_at = inf
        # Whole epochs always come as steps. Any other end must be asked for, and is then final.
        self._last = inf if settings.kind.by_gradient and settings.end % 1 == 0 else settings.end
        self._steps: Iterator[mlcore.Step] | None = mlcore.train(
            self.model,
            rows.X,
            rows.y,
            start=experiment.start(settings),
            epochs=self._last,
            glimpse=GLIMPSE,
            stop=self._gives_up,
        )

    @property
    def running(self) -> bool:
        return bool(self._job and self._job.running)

    @property
    def can_go_on(self) -> bool:
        return self._steps is not None and self._last == inf

    @property
    def waiting(self) -> int:
        """How many steps have been trained and not yet taken."""
        return len(self._ahead)

    @property
    def bytes_ahead(self) -> int:
        return self._bytes_added - self._bytes_taken

    def peek(self) -> mlcore.Step:
        return self._ahead[0][0]

    def take(self) -> None:
        self._bytes_taken += self._ahead.popleft()[1]

    def start(self, target: float, turn: Turn) -> Job[None]:
        """Train until this step."""

        def work(job: Job[None]) -> None:
            with turn:
                self._train(job, target)

        self._give_up_at, self._turn = inf, turn
        self._job = Job(work)
        return self._job

    def pause(self) -> None:
        if self._job:
            self._job.cancel()
        self._give_up_at = min(self._give_up_at, monotonic() + PATIENCE)

    def close(self) -> None:
        """Let go of the training's arrays now, and not when Python next looks for cycles."""
        self._steps = None

    def wait(self, seconds: float | None = None) -> None:
        if self._job:
            self._job.wait(seconds)

    def _gives_up(self) -> bool:
        began = monotonic()
        self._turn.stop()
        self._waited += monotonic() - began
        return monotonic() > self._give_up_at

    def _train(self, job: Job[None], target: float) -> None:
        while (steps := self._steps) and self.reached < target and not self.ended:
            self._turn.stop()
            if job.cancelled and self.reached >= 0:
                return
            if self.bytes_ahead > AHEAD_BYTES and self.waiting >= AHEAD_STEPS:
                with self._turn.away():
                    job.sleep(0.01)
                continue
            try:
                step = next(steps, None)
            except Stopped:
                self._steps = None
                return
            except mlcore.Diverged as error:
                self.ended, self.failure = True, str(error)
                return
            except Exception:
                self._steps = None
                raise
            if step:
                self._add(replace(step, seconds=max(0, step.seconds - self._waited)))
            self.ended = step is None

    def _add(self, step: mlcore.Step) -> None:
        """Steps may share arrays, as a forest's do, and then those count only once."""
        known, arrays = set(map(id, self._arrays)), list(step.model.state().values())
        size = sum(bytes_of(array) for array in arrays if id(array) not in known)
        self.reached, self._arrays = step.epoch, arrays
        self._bytes_added += size
        self._ahead.append((step, size))
