"""Training as a generator of immutable steps, for a live chart, a replay or a script to watch."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data.examples import Examples
from mlcore.model import Model
from mlcore.schedule import Schedule, Stopped

__all__ = ["Step", "Stopped", "train"]


@dataclass(frozen=True, eq=False)
class Step:
    """Where training stands. Its loss and accuracy are computed only if someone looks."""

    epoch: float  # Steps made so far: epochs, or whatever else the model's `step_name` says.
    seconds: float  # Spent training so far, without the time spent by whoever is watching.
    model: Model = field(repr=False)  # A copy, which later steps leave as it is.
    examples: Examples = field(repr=False)  # The training rows, which every step shares.

    @property
    def theta(self) -> Array:
        """A gradient-trained model's parameters."""
        return self.model.state()["theta"]

    @cached_property
    def loss(self) -> float:
        """The cost J on all training rows or, for a model without one, their log loss."""
        return self.model.training_cost(self.examples)

    @cached_property
    def accuracy(self) -> float:
        """The share of training rows that the model gets right at this step."""
        X, y, _ = self.examples
        return float(np.mean(self.model.scores(X).argmax(axis=1) == y))


def train(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    start: ArrayLike | None = None,
    epochs: float | None = None,
    glimpse: float = np.inf,
    stop: Callable[[], bool] = bool,
) -> Iterator[Step]:
    """Train `model`, yielding each step: an epoch, a level of a tree, another tree, and so on.

    The model always holds the latest step, so it is safe to leave at any one. `start` gives the
    first theta, and `epochs` (a fraction, or infinity) is the step to end at. With `glimpse`, a
    step also comes in mid-epoch after that many seconds, which does not alter the run. Once
    `stop()` is true, a long step is given up and `Stopped` is raised.
    """
    schedule, seconds = Schedule(start, epochs, glimpse=glimpse, stop=stop), 0.0
    schedule.resumed = perf_counter()
    examples = model.begin(X, y, sample_weight)
    for progress in model.learn(examples, schedule):
        seconds += perf_counter() - schedule.resumed
        yield Step(progress, seconds, copy(model), examples)
        if epochs is not None and progress >= epochs:
            return
        schedule.resumed = perf_counter()
