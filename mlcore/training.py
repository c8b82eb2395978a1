"""Training is one generator of immutable steps. `fit`, a live chart and a replay all consume it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, as_rows
from mlcore.data.splits import encode_labels, one_hot
from mlcore.optim import lbfgs
from mlcore.optim.optimizers import OPTIMIZERS
from mlcore.optim.plan import Plan
from mlcore.refusal import Refusal

if TYPE_CHECKING:
    from mlcore.classifier import Classifier

SMALL = 50_000  # Up to this many values, float64 costs nothing. Above, float32 is twice as fast.


class Diverged(Refusal):
    """The weights blew up. The model keeps its last finite ones."""


@dataclass(frozen=True, eq=False)
class Step:
    """Where training stands. Its loss and accuracy are computed only if someone looks."""

    epoch: float
    seconds: float  # Spent training so far, without the time spent by whoever is watching.
    theta: Array = field(repr=False)
    _training: tuple["Classifier", Array, Array] = field(repr=False)

    @cached_property
    def loss(self) -> float:
        """The cost J on all training rows."""
        model, X, y = self._training
        return model.cost(self.theta, X, one_hot(y, len(model.classes_)))

    @cached_property
    def accuracy(self) -> float:
        """The share of training rows that these parameters get right."""
        model, X, y = self._training
        return float(np.mean(model.scores(self.theta, X).argmax(axis=1) == y))


def train(
    model: "Classifier",
    X: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    epochs: float | None = None,
    glimpse: float = np.inf,
) -> Iterator[Step]:
    """Train `model`, yielding a step at the start (epoch 0) and after each epoch.

    The model always holds the latest step's parameters, so it is safe to stop at any one. `start`
    gives the first theta, and `epochs` (a fraction, or infinity) overrides the model's. With
    `glimpse`, a step also comes in mid-epoch after that many seconds, which does not alter the run.
    """
    resumed, seconds = perf_counter(), 0.0
    X = as_rows(X)
    plan = model.plan(len(X))
    classes, y = encode_labels(y, len(X))
    model.build(X.shape[1], classes)
    rng = np.random.default_rng(model.seed)
    Y = one_hot(y, len(classes), np.float64 if X.size <= SMALL else np.float32)
    theta = np.array(model.initial(rng) if start is None else start, dtype=Y.dtype).ravel()
    if theta.size != sum(units * width for units, width in model.shapes_):
        raise Refusal(f"The starting parameters do not fit layers of shapes {model.shapes_}.")

    route, last = _route(model, plan, theta, X, Y, rng), plan.epochs if epochs is None else epochs
    while (reached := _advance(route, last, resumed + glimpse)) is not None:
        epoch, theta = reached[0], reached[1].copy()
        # L-BFGS only ever lowers the cost, so its large weights just mean tiny features.
        if not np.abs(theta).max() < (np.inf if plan.optimizer == "lbfgs" else 1e12):
            raise Diverged(_why_diverged(model, plan, len(X), epoch))
        theta.flags.writeable = False
        model.theta_, seconds = theta, seconds + perf_counter() - resumed
        yield Step(epoch, seconds, theta, (model.at(theta), X, y))
        if epoch >= last:
            return
        resumed = perf_counter()


def _advance(
    route: Iterator[tuple[float, Array]], last: float, deadline: float
) -> tuple[float, Array] | None:
    """Follow the route to the end of an epoch or of the run, or to the deadline."""
    with np.errstate(all="ignore"):  # An overflow is reported once, as `Diverged`.
        for epoch, theta in route:
            if epoch % 1 == 0 or epoch >= last or perf_counter() > deadline:
                return (int(epoch) if epoch % 1 == 0 else epoch), theta
    return None


def _route(
    model: "Classifier", plan: Plan, theta: Array, X: Array, Y: Array, rng: np.random.Generator
) -> Iterator[tuple[float, Array]]:
    """Every point that the optimiser visits, with the epochs that it took to get there."""
    yield 0, theta
    if plan.optimizer == "lbfgs":
        yield from enumerate(lbfgs.minimize(model.problem(theta, X, Y), plan.tol), 1)
        return
    X, m = np.ascontiguousarray(X, Y.dtype), len(X)
    optimizer = OPTIMIZERS[plan.optimizer](theta)
    per_epoch = plan.passes * ceil(m / plan.batch_size)
    for t, batch in enumerate(_batches(X, Y, plan.batch_size, rng)):
        rate = plan.learning_rate / (1 + plan.decay * t)
        optimizer.step(model.gradient(theta, *batch, m), rate)
        yield (t + 1) / per_epoch, theta


def _batches(
    X: Array, Y: Array, size: int, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Rows of X and Y, a batch at a time, reshuffled for each pass through the data."""
    while size >= len(X):
        yield X, Y
    while True:
        order = rng.permutation(len(X))
        for start in range(0, len(X), size):
            rows = order[start : start + size]
            yield X.take(rows, axis=0), Y.T.take(rows, axis=1).T  # Y stays stored by class.


def _why_diverged(model: "Classifier", plan: Plan, m: int, epoch: float) -> str:
    cause = f"a learning rate of {plan.learning_rate:g} overshoots further with every step"
    if plan.learning_rate * model.lam / m > 2:
        cause = f"with λ = {model.lam:g}, {cause}; lower either one"
    else:
        cause += "; lower it, or standardise the features"
    return f"Training diverged in epoch {ceil(epoch)}: {cause}."
