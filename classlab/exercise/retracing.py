"""Retrace a student's own gradient descent, to find a mistake in one that stops early."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from classlab.exercise import reference
from classlab.exercise.conventions import Attempt
from classlab.exercise.mistakes import Mistake
from classlab.exercise.tasks import Values
from mlcore.arrays import Array

MOST_STEPS, MOST_RATES = 5000, 4


def mistake_in(
    attempt: Attempt, case: Values, theta: Array, mistakes: Sequence[Mistake]
) -> Mistake | None:
    """The mistake with which plain descent from 0 ends exactly at theta, their first classifier.

    The rate and the number of steps are looked for among the numbers in their code.
    """
    numbers = attempt.candidate.reach.numbers()
    rates = sorted({n for n in numbers if 0 < n <= 3}, key=lambda n: (n in (1, 2), n))[:MOST_RATES]
    steps = {n for n in numbers if type(n) is int and 10 < n <= MOST_STEPS}
    X, y = np.insert(case["X"], 0, 1, axis=1), case["y"] == 1
    for made, rate in product([[], *([mistake] for mistake in mistakes)], rates):
        ours = np.zeros_like(theta)
        for step in range(1, max(steps, default=0) + 1):
            with np.errstate(all="ignore"):
                ours -= rate * reference.gradient(ours, X, y, case["lam"], made)
            if step in steps and np.allclose(ours, theta, rtol=1e-6, atol=0):
                return made[0] if made else None
            if not np.linalg.norm(ours) < 1.5 * np.linalg.norm(theta):  # It has gone past theirs.
                break
    return None
