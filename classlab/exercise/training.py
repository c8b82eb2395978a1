"""Judge one_vs_all by what it has learnt, since no two optimisers stop at the same place."""

from collections.abc import Sequence

import numpy as np

import mlcore
from classlab.exercise import versions
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Task
from mlcore.arrays import Array

ENOUGH = 0.9  # The share of training rows to get right. The optimum gets them all.
PENALTIES = (M.BIAS_PENALISED, M.PENALTY_NO_MEAN, M.EXTRA_HALF, M.EXTRA_TWO, M.NO_PENALTY)


def judge(task: Task, answers: Sequence[Array | None]) -> Verdict:
    """`answers` are all_theta under a light penalty, and under a heavy one."""
    light, heavy = answers
    if light is None or heavy is None:
        return Verdict(Status.WRONG)
    X, y, K, lam = task.cases[1]
    shape = (K, X.shape[1] + 1)
    if light.shape != shape or heavy.shape != shape:
        known = {shape[::-1]: (M.TRANSPOSED,), (K, X.shape[1]): (M.NO_ONES,)}
        known |= {(K + extra, shape[1]): (M.OFF_BY_ONE,) for extra in (-1, 1)}
        detail = f"With {K} labels and X of shape {X.shape}, all_theta has shape {light.shape}"
        return Verdict(Status.WRONG, known.get(light.shape, ()), [f"{detail}, not {shape}."])
    if not np.isfinite([light, heavy]).all():
        return Verdict(Status.WRONG, (), ["all_theta holds NaN or infinity: training diverged."])
    if zero_first(task, light):
        light, heavy = np.roll(light, -1, axis=0), np.roll(heavy, -1, axis=0)

    if (accuracy := _accuracy(light, X, y)) <= ENOUGH:
        detail = f"It gets {accuracy:.0%} of an easy training set right, where 100% is possible."
        return Verdict(Status.WRONG, _why_inaccurate(light, X, y), [detail])
    if not light[:, 0].any():
        return Verdict(Status.WRONG, (M.NO_ONES,))
    best = mlcore.OneVsAll(lam).fit(X, y)
    too_large = np.linalg.norm(heavy[:, 1:]) > 2 * np.linalg.norm(best.coef_)
    if too_large or np.allclose(light, heavy, 1e-9, 1e-12):
        return Verdict(Status.WRONG, (M.NO_PENALTY,))
    ones, Y = np.insert(X, 0, 1, axis=1), mlcore.one_hot(y - 1)
    for mistake in PENALTIES:  # Has it come to rest at the bottom of the wrong cost?
        slopes = [versions.gradient(heavy[k], ones, Y[:, k], lam, [mistake]) for k in range(K)]
        if np.abs(slopes).max() < 1e-3:
            return Verdict(Status.WRONG, (mistake,))
    reached, least = (best.cost(theta.ravel(), X, Y) for theta in (heavy, best.theta_))
    note = f"It stops early, at a total cost of {reached:.3g} where {least:.3g} is possible."
    return Verdict(Status.RIGHT, (), [note] if reached > 1.1 * least else [])


def zero_first(task: Task, all_theta: Array) -> bool:
    """Whether row k is for the digit k, so that the label 10 is learnt in the first row."""
    X, y, K, _ = task.cases[0]
    fits = all_theta.shape == (K, X.shape[1] + 1)
    return (
        fits
        and _accuracy(np.roll(all_theta, -1, axis=0), X, y) > ENOUGH
        and _tells(all_theta[0], X, y == K)
    )


def _tells(theta: Array, X: Array, wanted: Array) -> bool:
    """Whether one classifier's highest scores all go to the wanted rows, by a clear margin."""
    scores = X @ theta[1:]
    return bool(scores[wanted].min() - scores[~wanted].max() > 0.1 * np.ptp(scores))


def _accuracy(all_theta: Array, X: Array, y: Array) -> float:
    return mlcore.accuracy(y, (X @ all_theta[:, 1:].T + all_theta[:, 0]).argmax(axis=1) + 1)


def _why_inaccurate(all_theta: Array, X: Array, y: Array) -> tuple[M, ...]:
    """The mistakes whose undoing makes nearly every row recognise its own label."""
    if all_theta.any() and np.allclose(all_theta, all_theta[0]):
        return (M.SAME_ROWS,)
    for shift in (-1, 1, 0):
        for ones_last in (False, True):
            for sign in (1, -1):
                undone = sign * np.roll(all_theta, (shift, int(ones_last)), axis=(0, 1))
                found = sum(_tells(theta, X, y == k) for k, theta in enumerate(undone, 1))
                made = {M.OFF_BY_ONE: shift, M.ONES_LAST: ones_last, M.BACKWARDS: sign < 0}
                if found >= len(undone) - 2 and any(made.values()):
                    return tuple(mistake for mistake in made if made[mistake])
    return () if all_theta.any(axis=1).all() else (M.UNTRAINED,)
