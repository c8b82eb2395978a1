"""Judge one_vs_all by what it has learnt, since no two optimisers stop at the same place."""

from functools import cache, partial

import numpy as np

import mlcore
from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3 import descent, hidden_faults, reference
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Task, Values
from mlcore.arrays import Array

ENOUGH = 0.9  # The share of training rows to get right. The optimum gets them all.
NEAR = 1.002  # A cost within this factor of the least is at the optimum.
SLOPES = (
    M.BIAS_PENALISED, M.PENALTY_NO_MEAN, M.EXTRA_HALF, M.EXTRA_TWO, M.NO_PENALTY, M.WEIGHT_SKIPPED,
    M.PENALTY_TIMES_M, M.PENALTY_TWO_MEANS, M.NO_SIGMOID, M.BIAS_FROZEN, M.EXTRA_SLOPE,
    M.PENALTY_SIGN, M.PENALTY_SUMMED, M.BIAS_ERASED,
)  # fmt: skip


def judge(attempt: Attempt) -> Verdict:
    """The cases are easy groups under a light and a heavy penalty, and then uneven groups."""
    learnt = []
    for case, outcome in zip(attempt.cases, attempt.outcomes(), strict=True):
        if outcome.answer is None:
            return Verdict(Status.WRONG, (), [str(outcome.crash or "It returns no all_theta.")])
        learnt.append(outcome.answer)
        if fault := _malformed(outcome.answer, case):
            reread = any(habit.take for habit in attempt.habits)  # Then the shape is not theirs.
            return Verdict(Status.WRONG) if reread and M.TRANSPOSED in fault.mistakes else fault
        if len(learnt) == 1 and (fault := _not_learnt(outcome.answer, case)):
            undoes_habit = any(habit.mistake in fault.mistakes for habit in attempt.habits)
            return Verdict(Status.WRONG) if undoes_habit else fault  # Then the habit is not theirs.
    verdict = _by_penalty(attempt, learnt)
    if verdict.status != Status.RIGHT:
        return verdict
    checks = [partial(hidden_faults.leaves_rows_out, attempt)]
    if attempt.candidate.takes("lam") and not attempt.course_sized:
        best = _best(attempt.candidate.task, 0).theta_
        checks.append(partial(hidden_faults.ignores_small_lambda, attempt, learnt[0], best))
        checks.append(partial(hidden_faults.misscales_batches, attempt, learnt[2]))
    return hidden_faults.first_fault(*checks) or verdict


def _by_penalty(attempt: Attempt, learnt: list[Array]) -> Verdict:
    if not attempt.candidate.takes("lam"):
        return Verdict(Status.RIGHT, (), ["It takes no lam, so its penalty was not checked."])
    if attempt.course_sized:
        ignored = np.allclose(learnt[0], learnt[1], 1e-9, 1e-12)
        return Verdict(Status.WRONG, (M.NO_PENALTY,)) if ignored else Verdict(Status.RIGHT)
    light, heavy, uneven = learnt
    best = _best(attempt.candidate.task, 1)
    if np.allclose(light, heavy, 1e-9, 1e-12):
        one_step = _is_first_step(heavy, attempt.cases[1])
        return Verdict(Status.WRONG, (M.ONE_STEP if one_step else M.NO_PENALTY,))
    if np.linalg.norm(heavy[:, 1:]) > 2 * np.linalg.norm(best.coef_):
        return Verdict(Status.WRONG, (M.WEAK_PENALTY,))
    return _against_optimum(attempt, heavy, uneven)


def _malformed(all_theta: Array, case: Values) -> Verdict | None:
    X, K = case["X"], case["num_labels"]
    shape = (K, X.shape[1] + 1)
    if all_theta.shape != shape:
        known = {shape[::-1]: (M.TRANSPOSED,), (K, X.shape[1]): (M.NO_ONES,)}
        known |= {(K - 1, shape[1]): (M.ONE_UNTRAINED,), (K + 1, shape[1]): (M.OFF_BY_ONE,)}
        detail = f"With {K} labels and X of shape {X.shape}, all_theta has shape {all_theta.shape}"
        return Verdict(Status.WRONG, known.get(all_theta.shape, ()), [f"{detail}, not {shape}."])
    if not np.isfinite(all_theta).all():
        return Verdict(Status.WRONG, (), ["all_theta holds NaN or infinity: training diverged."])
    if np.ptp(all_theta[:, 1:]) > 1 and not np.any(all_theta % 1):
        detail = "all_theta holds only whole numbers. Make it with dtype=float."
        return Verdict(Status.WRONG, (), [detail])
    return None


def _not_learnt(all_theta: Array, case: Values) -> Verdict | None:
    X, y = case["X"], case["y"]
    unrecognised = len(all_theta) - _recognised(all_theta, X, y)
    # An empty row's label can still win, when all others say no.
    if np.sum(~all_theta.any(axis=1)) == 1 or unrecognised == 1:
        return Verdict(Status.WRONG, (M.ONE_UNTRAINED,))
    if (accuracy := _accuracy(all_theta, X, y)) <= ENOUGH:
        detail = f"It gets {accuracy:.0%} of an easy training set right, where 100% is possible."
        return Verdict(Status.WRONG, _why_inaccurate(all_theta, X, y), [detail])
    if unrecognised:
        return Verdict(Status.WRONG, (M.ONE_UNTRAINED,))
    return None if all_theta[:, 0].any() else Verdict(Status.WRONG, (M.NO_ONES,))


def _accuracy(all_theta: Array, X: Array, y: Array) -> float:
    return mlcore.accuracy(y, (X @ all_theta[:, 1:].T + all_theta[:, 0]).argmax(axis=1) + 1)


def _against_optimum(attempt: Attempt, heavy: Array, uneven: Array) -> Verdict:
    """Stopping early is allowed. Coming to rest anywhere but at the optimum is not."""
    case = attempt.cases[2]
    best, Y = _best(attempt.candidate.task, 2), mlcore.one_hot(case["y"] - 1)

    def cost(all_theta: Array) -> float:
        return best.cost(all_theta.ravel(), case["X"], Y)

    def beside_least(all_theta: Array) -> str:
        return f"a total cost of {cost(all_theta):.4g} where {least:.4g} is possible."

    least = cost(best.theta_)
    if cost(uneven) <= NEAR * least:
        return Verdict(Status.RIGHT)
    if np.abs(uneven.sum(axis=0)).max() < 1e-3 * np.abs(uneven).max():  # As only softmax's do.
        return Verdict(Status.WRONG, (M.MULTINOMIAL,), nearly_right=True)
    rests = _at_rest(heavy, attempt.cases[1]) or _at_rest(uneven, case)
    if made := rests or descent.retraced(attempt, case, uneven[0], SLOPES):
        return Verdict(Status.WRONG, made, nearly_right=True)
    if made is None:  # It is not plain descent, right or wrong in a known way.
        finished, optimum = descent.is_thorough(attempt), best.theta_.reshape(uneven.shape)
        end = uneven if finished else descent.resting_place(attempt, case, uneven, optimum)
        if end is not None and not cost(end) <= NEAR * least:
            detail = f"It minimises some other cost: it comes to rest at {beside_least(end)}"
            return Verdict(Status.WRONG, _at_rest(end, case), [detail], nearly_right=True)
    far = cost(uneven) > 1.1 * least
    return Verdict(Status.RIGHT, (), [f"It stops early, at {beside_least(uneven)}"] * far)


@cache
def _best(task: Task, number: int) -> mlcore.OneVsAll:
    case = task.cases[number]
    return mlcore.OneVsAll(case["lam"]).fit(case["X"], case["y"])


def _at_rest(all_theta: Array, case: Values) -> tuple[M, ...]:
    """The mistake, if there is one, that makes every slope 0 here."""
    ones = np.insert(case["X"], 0, 1, axis=1)
    for made in [(), *((mistake,) for mistake in SLOPES)]:
        slopes = [
            reference.gradient(theta, ones, case["y"] == label, case["lam"], made)
            for label, theta in enumerate(all_theta, 1)
        ]
        if np.abs(slopes).max() < 1e-3:
            return made
    return ()


def _is_first_step(all_theta: Array, case: Values) -> bool:
    """Whether the first classifier lies straight down the slope from 0, where lam has no effect."""
    theta, ones = all_theta[0], np.insert(case["X"], 0, 1, axis=1)
    slope = reference.gradient(0 * theta, ones, case["y"] == 1, 0)
    return bool(np.allclose(theta / np.linalg.norm(theta), -slope / np.linalg.norm(slope)))


def _recognised(all_theta: Array, X: Array, y: Array) -> int:
    """How many classifiers give their highest scores to their own label, by a clear margin."""
    all_scores = all_theta[:, 1:] @ X.T
    usual = np.median(np.ptp(all_scores, axis=1))
    return sum(
        scores[y == label].min() - scores[y != label].max() > 0.05 * max(np.ptp(scores), usual)
        for label, scores in enumerate(all_scores, 1)
    )


def _why_inaccurate(all_theta: Array, X: Array, y: Array) -> tuple[M, ...]:
    """The mistakes whose undoing makes nearly every row recognise its own label."""
    if all_theta.any() and np.allclose(all_theta, all_theta[0]):
        return (M.SAME_ROWS,)
    for shift in (-1, 1, 0):
        for ones_last in (False, True):
            for sign in (1, -1):
                undone = sign * np.roll(all_theta, (shift, int(ones_last)), axis=(0, 1))
                # Climbing the cost never ends, while learning the opposite labels does.
                flipped = M.ASCENT if _climbs(all_theta, X) else M.BACKWARDS
                made = {M.OFF_BY_ONE: shift, M.ONES_LAST: ones_last, flipped: sign < 0}
                fits = _recognised(undone, X, y) >= len(undone) - 2
                if fits and any(made.values()) and (sign < 0 or _accuracy(undone, X, y) > 0.5):
                    return tuple(mistake for mistake in made if made[mistake])
    if not all_theta.any(axis=1).all():
        return (M.UNTRAINED,)
    return (M.ASCENT,) if _climbs(all_theta, X) else ()


def _climbs(all_theta: Array, X: Array) -> bool:
    """Gradient ascent says yes ever more surely to the many rows of other labels.

    Its weights stay small beside its bias, since those rows lie all around the origin.
    """
    bias, weights = all_theta[:, 0], np.abs(all_theta[:, 1:] @ X.T).max(axis=1)
    return bool(np.all(bias > 0) and (np.all(bias > weights) or np.all(bias > 12)))
