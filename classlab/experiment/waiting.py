"""The time and memory that a run will take, as far as that is known before it starts."""

from collections.abc import Callable, Iterable
from math import prod
from typing import Any

import mlcore
from classlab.catalog import Setting, gradient
from classlab.experiment.rows import Experiment
from classlab.experiment.settings import Settings

LONG = 60  # Seconds.
NUMBER_BYTES = 8
USUAL_LBFGS_COPIES, USUAL_DESCENT_COPIES = 15, 5  # Of the weights, in the optimiser and the steps.


def seconds(settings: Settings, m: int, n: int, K: int, flags: int = 0) -> float:
    """A laptop's time to train on m rows of n features and K classes, within a factor of 3."""
    kind, model = settings.kind, settings.make_model()
    usual = kind.seconds(m, n, K)
    if isinstance(model, mlcore.Classifier):
        return usual * gradient.work(model, m, n, K) / gradient.work(type(model)(), m, n, K)
    if kind.per_level:
        usual += kind.per_level * m * extra_levels(flags, settings.value("max_depth"))
    return usual * slowdown(kind.settings, settings.value)


def extra_levels(flags: int, max_depth: int | None) -> int:
    """How much deeper a tree grows for these flags, of which a question sets aside only one."""
    return min(flags, max_depth or flags)


def slowdown(settings: Iterable[Setting], value_of: Callable[[str], Any]) -> float:
    """How many times longer a model takes with these values than with its defaults."""
    return prod(value_of(one.keyword) / one.default for one in settings if one.scales_time)


def memory(settings: Settings, m: int, n: int, K: int, stored: int | None = None) -> int:
    """Roughly the bytes that training needs, besides its rows. Sparse ones store fewer cells.

    This is the usual need, by which a run is given a lane. A model's `training_bytes` is the most
    that it may need, by which a run is refused.
    """
    width = n if stored is None else stored // m
    if not isinstance(model := settings.make_model(), mlcore.Classifier):
        return NUMBER_BYTES * m * width
    plan, shapes = model.plan(m), model.shapes(n, K)
    copies = USUAL_LBFGS_COPIES if plan.optimizer == "lbfgs" else USUAL_DESCENT_COPIES
    weights = copies * model.count_parameters(n, K)
    at_once = m if plan.optimizer == "lbfgs" else min(m, plan.batch_size)
    return NUMBER_BYTES * (weights + at_once * (width + sum(units for units, _ in shapes)))


def memory_on(settings: Settings, rows: Experiment) -> int:
    m, n = rows.X.shape
    return memory(settings, m, n, len(rows.train.class_names), rows.X.size)


def warning(seconds: float) -> str:
    """The start of a sentence for work that takes this long, or nothing if that is not long."""
    if seconds < LONG:
        return ""
    count, unit = (seconds / 60, "minute") if seconds < 5400 else (seconds / 3600, "hour")
    count = round(float(f"{count:.1g}" if count < 10 else f"{count:.2g}"))
    return f"will take roughly {f'{count:,} {unit}s' if count > 1 else f'a {unit}'}"
