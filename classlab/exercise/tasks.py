"""The functions to write: the inputs that each is tried on, and the mistakes to look for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from classlab.exercise import versions
from classlab.exercise.mistakes import Mistake as M

Arguments = tuple[Any, ...]
K = 10  # As in the course, so that the label 10 can stand for the digit 0.


@dataclass(frozen=True)
class Task:
    name: str
    parameters: tuple[str, ...]
    versions: Sequence[Callable[..., Any]]  # Right ways to write it, in which mistakes can be made.
    cases: Sequence[Arguments]
    mistakes: Sequence[M] = ()
    huge: Arguments = ()  # Scores that overflow a careless exponential.
    misfit: M = M.NO_ONES  # What it means when a product's sizes differ by one.
    labels: bool = False


def _tasks() -> list[Task]:
    """Sizes are far apart, so that sizes which differ by one can only mean a column of ones."""
    rng = np.random.default_rng(3)

    def logistic(m: int, theta: list[float], lam: float) -> Arguments:
        X = np.column_stack([np.ones(m), rng.uniform(-0.6, 0.8, (m, len(theta) - 1)).round(1)])
        return np.array(theta), X, (np.arange(m) % 3 == 0).astype(int), lam

    regression = [
        logistic(7, [-0.9, 1.2, -0.5, 0.8], 3.0),
        logistic(7, [0.6, -1.0, 0.7, 1.1], 0.0),
        logistic(12, [1.1, 0.8, -1.3, -0.4, -0.6], 10.0),
    ]
    shared = [
        M.BIAS_PENALISED, M.NO_MEAN, M.NO_PENALTY, M.PENALTY_NO_MEAN, M.PENALTY_SIGN,
        M.WEIGHT_SKIPPED, M.WRONG_COUNT, M.HALVED_MEAN, M.PENALTY_TWO_MEANS, M.BIAS_ERASED,
        M.NO_SIGMOID,
    ]  # fmt: skip
    of_cost = [
        M.NO_HALF, M.COST_SIGN, M.TERM_SIGN, M.FIRST_TERM_SIGN, M.ONE_TERM, M.TERMS_SWAPPED,
        M.PENALTY_TIMES_M, M.NOT_SQUARED, M.SQUARED_SUM, M.LOG_10, M.LOG_2, M.SQUARED_ERROR,
        M.NOT_SUMMED, M.BROADCAST,
    ]  # fmt: skip
    of_gradient = [
        M.ERROR_SIGN, M.EXTRA_HALF, M.EXTRA_TWO, M.PENALTY_SUMMED, M.BIAS_FROZEN, M.BIAS_DROPPED,
        M.EXTRA_SLOPE,
    ]  # fmt: skip
    of_softmax = [
        M.SOFTMAX_AXIS, M.SOFTMAX_WHOLE, M.NO_KEEPDIMS, M.SHIFT_AXIS, M.SHIFT_NO_KEEPDIMS,
        M.EXPONENT_SIGN, M.NO_EXP, M.NOT_NORMALISED,
    ]  # fmt: skip
    of_labels = [M.OFF_BY_ONE, M.NO_ONES, M.ONES_LAST, M.ARGMIN, M.ARGMAX_AXIS, M.MAX_NOT_ARGMAX]
    of_layers = [M.NO_HIDDEN_ONES, M.HIDDEN_ONES_LAST, M.ONES_SQUASHED, M.NO_HIDDEN_SIGMOID]
    of_outputs = [M.NO_ONES, M.ONES_LAST, M.NO_OUTPUT_SIGMOID, M.SOFTMAX_OUTPUT, M.TRANSPOSED]

    X = rng.normal(0, 1, (200, 5))
    all_theta, Theta1, Theta2 = (rng.normal(0, 1, shape) for shape in [(K, 6), (14, 6), (K, 15)])
    Theta2[:, 0] = -Theta2[:, 1:].sum(axis=1) / 2  # Every label then wins for some rows.
    network, weights = [(Theta1, Theta2, X)], ("Theta1", "Theta2", "X")

    # Ten tight groups around the origin, which even a few steps of any optimiser tell apart.
    y = rng.permutation(np.arange(4 * K) % K)
    groups = np.vstack([np.eye(5), -np.eye(5)])[y] * 2.5 + rng.normal(0, 0.15, (len(y), 5))

    z = np.array([[-2.0, 0.0, 0.5], [1.0, 3.0, -6.0]])
    scores = [(rng.uniform(-2, 3, shape).round(1),) for shape in [(3, 3), (2, 5)]]
    fit = ("theta", "X", "y", "lam")
    return [
        Task(
            "sigmoid",
            ("z",),
            [versions.sigmoid],
            [(z,)],
            [M.EXPONENT_SIGN, M.DENOMINATOR_SIGN, M.NO_BRACKETS],
            huge=(np.array([[-700.0, 1000.0], [-50.0, 50.0]]),),
        ),
        Task(
            "cost",
            fit,
            [versions.cost, partial(versions.cost, by_mean=True)],
            regression,
            shared + of_cost,
            misfit=M.EXTRA_ONES,
        ),
        Task(
            "gradient",
            fit,
            [versions.gradient],
            regression,
            shared + of_gradient,
            misfit=M.EXTRA_ONES,
        ),
        Task(
            "one_vs_all",
            ("X", "y", "num_labels", "lam"),
            [],  # Optimisers differ, so `training` judges this one by what it has learnt.
            [(groups, y + 1, K, lam) for lam in (0.1, 4.0)],
        ),
        Task(
            "predict_one_vs_all",
            ("all_theta", "X"),
            [versions.predict_one_vs_all],
            [(all_theta, X)],
            of_labels,
            labels=True,
        ),
        Task("feed_forward", weights, [versions.feed_forward], network, of_outputs + of_layers),
        Task("predict", weights, [versions.predict], network, of_labels + of_layers, labels=True),
        Task(
            "softmax",
            ("Z",),
            [versions.softmax, partial(versions.softmax, shift=False)],
            scores,
            of_softmax,
            huge=(np.array([[1000.0, 999.0, -1000.0], [997.0, 1000.0, 998.0]]),),
        ),
    ]


TASKS = {task.name: task for task in _tasks()}
