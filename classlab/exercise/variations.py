"""Further inputs for a function whose ordinary answers are right.

Only a wrong answer counts against it. A crash may just show that it was not written for these,
unless it has the starter's name and parameters, and the starter asks for them.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from classlab.exercise import slices
from classlab.exercise.answers import expected, same
from classlab.exercise.conventions import Attempt
from classlab.exercise.matching import contrast
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Values

SMALL_LAMBDA = 0.04
MANY_FEATURES = 110  # More than the hundred at which a shortcut might stop.
# A score at which h is 0.0003. An epsilon of 0.0001 takes 3% off its cost, and a clip at 0.001 14%.
SURE, SURE_LEEWAY = 8.0, 0.05


@dataclass(frozen=True)
class Variation:
    """A change to a task's first case, and the mistake that a wrong answer to it shows."""

    mistake: Mistake
    change: Callable[[Values, Attempt], Values | None]  # None where it does not apply.
    leeway: float = 0  # The share of the right answer that theirs may be out by, if more is fair.
    asked_for: bool = False  # By the starter.

    def try_on(self, attempt: Attempt, verdict: Verdict) -> None:
        task, first = attempt.candidate.task, attempt.cases[0]
        if changes := self.change(first, attempt):
            case = first | changes
            with suppress(TooSlow):
                outcome = attempt.call(case)
                if outcome.crash and self.asked_for and attempt.candidate.as_in_starter:
                    verdict.refute(self.mistake, str(outcome.crash))
                theirs = outcome.answer
                rights = [expected(task, case, by=reference) for reference in task.references]
                if self.leeway:
                    task = replace(task, leeway=self.leeway * float(np.max(rights)))
                if theirs is not None and not any(same(task, theirs, ours) for ours in rights):
                    verdict.refute(self.mistake, contrast(task, case, theirs))


def _small_lambda(case: Values, attempt: Attempt) -> Values | None:
    return {"lam": SMALL_LAMBDA} if case["lam"] and not attempt.course_sized else None


SMALL_PENALTY = Variation(Mistake.SMALL_LAMBDA, _small_lambda)


def whole_numbers(role: str) -> Variation:
    return Variation(Mistake.TRUNCATED, lambda case, _: {role: case[role].astype(int)})


def more_rows(*roles: str, counts: tuple[str, ...] = ()) -> Variation:
    """Each row many times, for code that may stop at some row. The `counts` grow with them."""

    def repeated(case: Values, attempt: Attempt) -> Values | None:
        rows = len(case[roles[0]])
        if attempt.course_sized or not (limit := slices.row_limit(attempt.candidate.reach, rows)):
            return None
        times = 3 * limit // rows + 1
        grown = {role: case[role] * times for role in counts}
        return grown | {role: np.repeat(case[role], times, axis=0) for role in roles}

    return Variation(Mistake.ROWS_LEFT_OUT, repeated)
