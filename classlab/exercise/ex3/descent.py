"""Find out where a student's training would end, when it stops short of the optimum."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3 import reference
from classlab.exercise.mistakes import Mistake
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Values
from classlab.exercise.work import assigned
from mlcore.arrays import Array

MOST_STEPS, MOST_RATES = 5000, 4  # To retrace.
MOST_PROLONGED, LONGER = 8000, 4  # Steps for each label, which take a second or two in all.
# SciPy's optimisers that finish a problem of six unknowns in the course's 50 steps.
THOROUGH = re.compile(r"minimize|fmin_(cg|ncg|tnc|bfgs|l_bfgs_b)")
STOPS_ITSELF = re.compile(r"tol.*|eps.*|abs|norm|allclose|isclose", re.IGNORECASE)


def is_thorough(attempt: Attempt) -> bool:
    """Whether it leaves the work to an optimiser that finishes it."""
    reach = attempt.candidate.reach
    small = any(type(c) is int and 2 < c < 20 and c != 10 for c in reach.constants)
    few_steps = small and any(str(constant).startswith("max") for constant in reach.constants)
    slow = {"nelder-mead", "powell"} & {str(constant).lower() for constant in reach.constants}
    return reach.mentions(THOROUGH) and not few_steps and not slow


def retraced(
    attempt: Attempt, case: Values, theta: Array, mistakes: Sequence[Mistake]
) -> tuple[Mistake, ...] | None:
    """The mistakes, if any, with which plain descent from 0 ends at their first classifier.

    The rate and the number of steps are looked for among the numbers in their code.
    """
    numbers = attempt.candidate.reach.numbers()
    rates = sorted({n for n in numbers if 0 < n <= 3}, key=lambda n: (n in (1, 2), n))[:MOST_RATES]
    steps = {n for n in _counts(attempt, case) if n <= MOST_STEPS}
    X, y = np.insert(case["X"], 0, 1, axis=1), case["y"] == 1
    for made, rate in product([(), *((mistake,) for mistake in mistakes)], rates):
        ours = np.zeros_like(theta)
        for step in range(1, max(steps, default=0) + 1):
            ours -= rate * reference.gradient(ours, X, y, case["lam"], made)
            if step in steps and np.allclose(ours, theta, rtol=1e-6, atol=0):
                return made
            if not np.linalg.norm(ours) < 1.5 * np.linalg.norm(theta):  # It has gone past theirs.
                break
    return None


def resting_place(attempt: Attempt, case: Values, start: Array, best: Array) -> Array | None:
    """Where their own loop settles when it is made to go on. None if it is still on its way."""
    if attempt.candidate.reach.mentions(STOPS_ITSELF):
        return None
    last, last_move = start, 0.0
    with suppress(TooSlow):
        for further in prolonged(attempt, case):
            move, left = np.linalg.norm(further - last), np.linalg.norm(further - best)
            slowing = move < last_move / 2 and move < left / 4
            if left < 0.01 * np.linalg.norm(best):
                return further
            if slowing or move < 1e-3:
                return None if _swings(attempt, case) else further
            last, last_move = further, float(move)
    return None


def _swings(attempt: Attempt, case: Values) -> bool:
    """Steps that are too long jump to and fro, which after any even number looks like rest."""
    even, odd = (next(prolonged(attempt, case, extra), None) for extra in (0, 1))
    if even is None or odd is None:
        return False
    return bool(np.linalg.norm(odd - even) > 0.01 * np.linalg.norm(even))


def _counts(attempt: Attempt, case: Values) -> set[int]:
    """The numbers in their code that may count steps."""
    least = case["num_labels"] + 1
    numbers = attempt.candidate.reach.numbers()
    return {int(n) for n in numbers if least < n < np.inf and n == int(n) and n != len(case["y"])}


def prolonged(attempt: Attempt, case: Values, extra: int = 0) -> Iterator[Array]:
    """What it learns in ever more steps, and in `extra` ones.

    The rows change order each time, so that stochastic descent never seems to be at rest.
    """
    candidate, counts, times = attempt.candidate, _counts(attempt, case), LONGER
    told = candidate.takes("steps") and all(role != "steps" for *_, role in candidate.globals)
    taken = [case["steps"]] if told else []

    def repeating(*limits: int) -> Any:
        """A range of steps gives each number several times, so a history still has room."""
        usual = range(*limits)
        if told or counts.isdisjoint({len(usual), usual.stop}):
            return usual
        taken.append(len(usual))
        return [step for step in usual for _ in range(times)] + [*usual[-1:]] * extra

    homes = {id(names): names for names, _ in candidate.reach.names}.values()
    while times == LONGER or max(taken) * times <= MOST_PROLONGED:
        case = case | {"X": case["X"][::-1], "y": case["y"][::-1]}
        with assigned(
            [(names, name, repeating) for names in homes for name in ("range", "xrange")]
        ):
            further = attempt.call(case | {"steps": case["steps"] * times + extra}).answer
        if not taken or further is None:
            return
        yield further
        times *= LONGER
