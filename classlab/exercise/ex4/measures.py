"""Precision and recall: right versions in which mistakes can be switched on, and their probes."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from classlab.exercise import answers
from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3.reference import Made
from classlab.exercise.ex4.corners import try_corners
from classlab.exercise.matching import brief
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Task, Values
from classlab.exercise.variations import more_rows
from mlcore.arrays import Array

NAMES = ("precision", "recall")  # In the order in which one function returns both.
NUMPYS_ERRORS = "FloatingPointError|(Runtime)?Warning"
NEEDS_SETTING = (
    "For 0 / 0 it relies on how NumPy's errors are set up outside the function, and such lines are "
    "not run. Test the divisor with an if."
)
_DOES = "(compute|calc|calculate|get|my)?"
_BOTH = "precision(and)?recall(and)?(f1?|fscore)?"


def precision(y: Array, predicted: Array, made: Made = ()) -> float:
    if M.IS_RECALL in made or M.IS_PRECISION in made:
        y, predicted = predicted, y
    if M.NEGATIVE_CLASS in made:
        y, predicted = 1 - y, 1 - predicted
    agreed = M.ALL_AGREEMENTS in made or M.IS_ACCURACY in made
    hits, alarms = np.sum(y == predicted if agreed else y & predicted), np.sum(predicted > y)
    total = len(y) if M.OVER_ALL_ROWS in made or M.IS_ACCURACY in made else np.sum(predicted)
    share = hits / (alarms if M.HITS_NOT_IN_TOTAL in made else max(total, 1))
    return float(1 + alarms if M.RATIO_BRACKETS in made else share) * 100 ** (M.PERCENTAGE in made)


def recall(y: Array, predicted: Array, made: Made = ()) -> float:
    """The precision, with truth and prediction exchanged."""
    return precision(predicted, y, made)


def _probe(*counts: int) -> Values:
    """From the numbers of true positives, false positives, false negatives and true negatives."""
    pairs = np.repeat([(1, 1), (0, 1), (1, 0), (0, 0)], counts, axis=0)
    y, predicted = np.random.default_rng(0).permutation(pairs).T
    return {"y": y, "predicted": predicted}


def _measure_in(name: str, result: Any, given: Values) -> Array | None:
    if isinstance(result, Mapping):
        named = [value for key, value in result.items() if str(key).lower().startswith(name[0])]
        return answers.numbers(named[0]) if named else None
    found = answers.numbers(result)
    both = found is not None and found.shape in ((2,), (3,))  # The third would be F1.
    return np.asarray(found[NAMES.index(name)]) if found is not None and both else found


def _try_nothing(case: Values, attempt: Attempt, verdict: Verdict) -> None:
    """Only the starter says what 0 / 0 is to be."""
    if verdict.status == Status.RIGHT and attempt.candidate.as_in_starter:
        outcome = attempt.call(case)
        if not np.array_equal(outcome.answer, 0):  # type: ignore[arg-type]
            inputs = f"With y = {case['y'].tolist()}, predicted = {case['predicted'].tolist()}"
            given = "nothing" if outcome.answer is None else brief(outcome.answer)
            if attempt.candidate.reach.mentions(NUMPYS_ERRORS):
                verdict.status, verdict.blocked = Status.SKIPPED, True
                verdict.details.append(NEEDS_SETTING)
            else:
                detail = outcome.crash or f"{inputs}, it gives {given}."
                verdict.refute(M.DIVIDES_BY_ZERO, str(detail))


def _review(reference: Any, nothing: Values, attempt: Attempt, verdict: Verdict) -> None:
    def is_right(case: Values, answer: Array) -> bool:
        return answers.same(attempt.candidate.task, answer, np.asarray(reference(**case)))

    _try_nothing(nothing, attempt, verdict)
    every_few = (_probe(*counts) for counts in product(range(3), repeat=4) if sum(counts) > 1)
    try_corners(attempt, verdict, every_few, is_right)


def _task(name: str, reference: Any, confusion: M, nothing: Values) -> Task:
    return Task(
        name,
        ("y", "predicted"),
        [reference],
        [_probe(3, 1, 4, 2), _probe(5, 7, 2, 13), _probe(11, 3, 8, 1)],
        names=f"{_DOES}({name}|{_BOTH})(score)?",
        mistakes=[
            confusion, M.IS_ACCURACY, M.NEGATIVE_CLASS, M.ALL_AGREEMENTS, M.OVER_ALL_ROWS,
            M.HITS_NOT_IN_TOTAL, M.RATIO_BRACKETS, M.PERCENTAGE,
        ],
        misfit=lambda message: None,
        read=partial(_measure_in, name),
        review=partial(_review, reference, nothing),
        variations=[more_rows("y", "predicted")],
        most_at_once=2,
    )  # fmt: skip


PRECISION = _task("precision", precision, M.IS_RECALL, _probe(0, 0, 2, 3))
RECALL = _task("recall", recall, M.IS_PRECISION, _probe(0, 2, 0, 3))
