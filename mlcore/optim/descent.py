"""Gradient descent: take a batch, measure the slope there, step downhill, and again."""

from collections.abc import Iterator
from itertools import count
from math import ceil
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.optim.objective import Objective
from mlcore.optim.optimizers import OPTIMIZERS
from mlcore.optim.plan import Plan
from mlcore.refusal import Refusal
from mlcore.schedule import Schedule

LARGEST_WEIGHT = 1e12  # Descent that gets this far has blown up.


class Diverged(Refusal):
    """The weights blew up. The model keeps its last finite ones."""


class Waypoint(NamedTuple):
    """A point on the way down."""

    epoch: float
    theta: Array


def descend(
    objective: Objective, theta: Array, plan: Plan, rng: np.random.Generator
) -> Iterator[Array]:
    """θ ← θ − α·∇J(θ) on one batch after another, or the optimiser's variant of that step."""
    optimizer = OPTIMIZERS[plan.optimizer](theta)
    for t, batch in enumerate(batches(len(objective.Y), plan.batch_size, rng)):
        rate = plan.learning_rate / (1 + plan.decay * t)
        optimizer.step(objective.gradient(theta, batch), rate)
        yield theta


def batches(m: int, size: int, rng: np.random.Generator) -> Iterator[Array | None]:
    """Row numbers, a batch at a time, reshuffled for each pass. None stands for all the rows."""
    while size >= m:
        yield None
    while True:
        order = rng.permutation(m)
        yield from (order[piece] for piece in pieces(m, size))


def follow_the_gradient(
    objective: Objective, theta: Array, plan: Plan, schedule: Schedule, rng: np.random.Generator
) -> Iterator[Waypoint]:
    """A frozen copy of theta at the start, after each epoch, and whenever the schedule asks."""
    last = plan.epochs if schedule.last is None else schedule.last
    # L-BFGS only ever lowers the cost, so its large weights just mean tiny features.
    limit = np.inf if plan.optimizer == "lbfgs" else LARGEST_WEIGHT
    way = _every_point(objective, theta, plan, rng)
    wanted = (p for p in way if p.epoch % 1 == 0 or p.epoch >= last or schedule.due(p.epoch))
    while True:
        with np.errstate(all="ignore"):  # An overflow is reported once, as `Diverged`.
            point = next(wanted, None)
        if point is None:
            return
        if not np.abs(point.theta).max() < limit:
            raise Diverged(_why_diverged(objective, plan, point.epoch))
        frozen = point.theta.copy()
        frozen.flags.writeable = False
        yield point._replace(theta=frozen)
        if point.epoch >= last:
            return


def _every_point(
    objective: Objective, theta: Array, plan: Plan, rng: np.random.Generator
) -> Iterator[Waypoint]:
    yield Waypoint(0, theta)
    if plan.optimizer == "lbfgs":  # Each of its steps sees all the rows, so it counts as an epoch.
        steps = objective.model.problem(theta, objective).descend(plan.tol)
        for epoch in count(1):
            try:
                theta = next(steps)
            except StopIteration as end:
                objective.converged = end.value
                return
            yield Waypoint(epoch, theta)
    per_epoch = plan.passes * ceil(len(objective.Y) / plan.batch_size)
    for t, moved in enumerate(descend(objective, theta, plan, rng), 1):
        yield Waypoint(t / per_epoch if t % per_epoch else t // per_epoch, moved)


def _why_diverged(objective: Objective, plan: Plan, epoch: float) -> str:
    lam = objective.model.lam
    cause = f"a learning rate of {plan.learning_rate:g} overshoots further with every step"
    if plan.learning_rate * lam / objective.m > 2:
        cause = f"with λ = {lam:g}, {cause}; lower either one"
    else:
        cause += "; lower it, or standardise the features"
    return f"Training diverged in epoch {ceil(epoch)}: {cause}."
