"""Where training starts and ends, and how closely it is watched."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from time import perf_counter

from numpy.typing import ArrayLike


class Stopped(Exception):
    """Training was given up in the middle of a step. The model keeps its last whole one."""


@dataclass(eq=False)
class Schedule:
    """What a model's `learn` is told besides its examples. A quick model may ignore it."""

    start: ArrayLike | None = None  # The first parameters of a gradient-trained model.
    last: float | None = None  # The step to end at, in place of the model's own choice.
    watched: bool = True  # If not, only the final step will be used.
    glimpse: float = inf  # Seconds after which the watcher would like to see a step.
    stop: Callable[[], bool] = bool
    resumed: float = field(default_factory=perf_counter)  # When the watcher last saw one.

    def due(self, progress: float) -> bool:
        """Whether a step is wanted now, although the model would not pause here by itself."""
        late = perf_counter() > self.resumed + self.glimpse
        return late or (self.last is not None and progress >= self.last)

    def check_stop(self) -> None:
        """Long work calls this several times a second."""
        if self.stop():
            raise Stopped
