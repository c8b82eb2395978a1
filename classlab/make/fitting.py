"""The sums behind a project's model and score. Those that take a while are done in the pool."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import mlcore
from classlab.experiment.settings import Settings
from classlab.make import score
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.runtime.turns import Turn
from mlcore.arrays import Array
from mlcore.pictures.why import Likeness
from mlcore.schedule import Schedule

T = TypeVar("T")
Stop = Callable[[], bool]
# One fit to so many takes about a tenth of a second, which is less than a worker may take to start.
FEW_PICTURES, FEW_LETTERS = 400, 200_000
COPIES = 3  # Of its rows, that a fit holds at once.


class Fitted(NamedTuple):
    """A model of all the examples, and what else was found out about them."""

    groups: Array | None
    model: mlcore.Pipeline
    reach: float | None  # Of pictures and doodles, as `Likeness` has it.
    counts: Any  # Of texts: their words.


def run(job: Job[Any], function: Callable[..., T], data: mlcore.Dataset, *more: Any) -> T:
    """`function(stop, data, *more)`: in the job's own thread if that is quick, else in the pool."""
    letters = sum(len(text) for name in data.messages for text in data.categories[name])
    if letters > FEW_LETTERS or (data.pictured and len(data.y) > FEW_PICTURES):
        return in_pool(job, function, data, *more)
    return function(lambda: job.cancelled, data, *more)


def in_pool(job: Job[Any], function: Callable[..., T], data: mlcore.Dataset, *more: Any) -> T:
    lane, numbers = pool.lane_for(COPIES * data.X.nbytes), replace(data, pictures=None)
    return pool.shared().run(job, lane, _in_turns, function, numbers, *more)


def _in_turns(turn: Turn, function: Callable[..., T], *arguments: Any) -> T:
    return function(turn.stop, *arguments)


def fit(
    stop: Stop, data: mlcore.Dataset, settings: Settings, near: mlcore.Pipeline | None = None
) -> mlcore.Pipeline:
    """The cost is a single bowl, so starting `near` the end changes only the time taken."""
    features = mlcore.Features(learnt=data.pictured and settings.learnt_features)
    model, X, start = settings.make_model(), features.fit(data).transform(data), None
    if near and near.model.coef_.shape == (len(set(data.y)), X.shape[1]):
        start = near.model.theta_
    schedule = Schedule(start, watched=False, stop=stop)
    schedule.check_stop()
    *_, model.epochs_ = model.learn(model.begin(X, data.y, None), schedule)
    return mlcore.Pipeline(features, model, data.class_names, holds=data.holds)


def fit_all(
    stop: Stop,
    data: mlcore.Dataset,
    recordings: Sequence[str],
    settings: Settings,
    near: mlcore.Pipeline | None,
) -> Fitted:
    data = score.grouped(data, recordings)
    model = fit(stop, data, settings, near)
    if data.pictured:
        return Fitted(data.groups, model, Likeness.of(model, data).reach, None)
    return Fitted(data.groups, model, None, model.prepare(data))


def validate(stop: Stop, data: mlcore.Dataset, settings: Settings) -> score.Score:
    """Each fold starts from zero, since any earlier model has seen the examples held out."""
    return score.cross_validate(data, partial(fit, stop, settings=settings))
