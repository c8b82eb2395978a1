"""Faults of training that show only under a small penalty, on many rows, or in mini-batches."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

import mlcore
from classlab.exercise import slices
from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3 import descent, probes
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Status, Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Values
from mlcore.activations import sigmoid
from mlcore.arrays import Array

OTHER_SMALL_LAMBDA = 0.4  # It rounds to 0, as the first case's does.
COPIES = 6  # Of the uneven groups, so that a batch of 200 rows is not all of them.
MOST_FACTOR = 1.5  # Between the lam that is given and the one that training acts on.
SETTLED = 1.1  # Stochastic descent stays within this factor of the least cost.
STEADY = 0.2  # The share by which noise may move the lam that it acts on.


def first_fault(*checks: Callable[[], Verdict | None]) -> Verdict | None:
    for check in checks:
        with suppress(TooSlow):
            if fault := check():
                return fault
    return None


def ignores_small_lambda(attempt: Attempt, light: Array, best: Array) -> Verdict | None:
    """`light` is what it learnt in the first case, where `best` is the optimum."""
    size = np.linalg.norm(light) / np.linalg.norm(best)
    if abs(size - 1) < 0.01:
        return None
    ignored = (size > MOST_FACTOR and descent.is_thorough(attempt)) or _repeats(attempt, light)
    return Verdict(Status.WRONG, (M.SMALL_LAMBDA,), nearly_right=True) if ignored else None


def _repeats(attempt: Attempt, light: Array) -> bool:
    """Whether another small lam gives the same classifier. Two labels are quicker than all."""
    case = attempt.cases[0] | {"lam": OTHER_SMALL_LAMBDA}
    for labels in (2, len(light)):
        other = attempt.call(case | {"num_labels": labels}).answer
        if other is not None and other.size and other.shape[1:] == light.shape[1:]:
            return bool((other[:, None] == light).all(axis=2).any())
    return False


def leaves_rows_out(attempt: Attempt) -> Verdict | None:
    """Two labels occur only in the last rows. Without those, they get the same classifier."""
    m, n = attempt.cases[0]["X"].shape
    fewest = probes.COURSE_PIXELS + 2 if attempt.course_sized else m  # Below that, it cuts columns.
    if not (limit := slices.row_limit(attempt.candidate.reach, fewest)):
        return None
    case = probes.late_labels(m if attempt.course_sized else limit * 3 // 2, n)
    all_theta = attempt.call(case, briefly=not attempt.course_sized).answer
    if all_theta is None or all_theta.shape != (case["num_labels"], n + 1):
        return None
    one, other = (all_theta[label - 1, 1:] for label in probes.LATE_LABELS)
    typical = np.linalg.norm(all_theta[0, 1:])
    if np.linalg.norm(one - other) < 0.1 * typical:
        detail = f"Of {len(case['y']):,} rows, it learns nothing from the last ones."
        return Verdict(Status.WRONG, (M.ROWS_LEFT_OUT,), [detail], nearly_right=True)
    return None


def misscales_batches(attempt: Attempt, uneven: Array) -> Verdict | None:
    """Whether it settles, and stays, where another lam has its optimum."""
    reach, case = attempt.candidate.reach, attempt.cases[2]
    if not slices.takes_batches(reach) or descent.is_thorough(attempt):
        return None
    rows, learnt = len(case["y"]), uneven
    if not _is_misscaled(uneven, case) and any(
        rows / 2 < n < rows * COPIES for n in reach.numbers()
    ):
        copies = {role: np.concatenate([case[role]] * COPIES) for role in ("X", "y")}
        case = case | copies | {"lam": case["lam"] * COPIES}
        again = attempt.call(case, briefly=True).answer
        if again is None or again.shape != uneven.shape:
            return None
        learnt = again
    if not _is_misscaled(learnt, case):
        return None
    further, lam = next(descent.prolonged(attempt, case), None), _acted_on(learnt, case)
    if further is None or abs(_acted_on(further, case) / lam - 1) > STEADY:
        return None
    detail = f"Given lam = {case['lam']:g}, it settles where a lam of about {lam:.2g} would."
    return Verdict(Status.WRONG, (M.BATCH_PENALTY,), [detail], nearly_right=True)


def _acted_on(all_theta: Array, case: Values) -> float:
    """The lam whose pull on these weights balances that of the errors."""
    scores = case["X"] @ all_theta[:, 1:].T
    errors = sigmoid(scores + all_theta[:, 0]) - mlcore.one_hot(case["y"] - 1)
    return float(-np.sum(errors * scores) / np.sum(all_theta[:, 1:] ** 2))


def _is_misscaled(all_theta: Array, case: Values) -> bool:
    lam, given = _acted_on(all_theta, case), case["lam"]
    if not 0 < lam < np.inf or given / MOST_FACTOR < lam < given * MOST_FACTOR:
        return False
    X, Y = case["X"], mlcore.one_hot(case["y"] - 1)
    best = mlcore.OneVsAll(lam).fit(X, case["y"])
    theirs, least = best.cost(all_theta.ravel(), X, Y), best.cost(best.theta_, X, Y)
    # Noise swells the weights, so the penalty seems weaker by up to this much.
    by_noise = 2 * (theirs - least) * len(X) / np.sum(all_theta[:, 1:] ** 2)
    return bool(theirs < SETTLED * least and (lam > given or lam + by_noise < given / MOST_FACTOR))
