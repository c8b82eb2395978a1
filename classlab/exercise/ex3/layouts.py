"""Compare what a student's one_vs_all hands on with what their other functions take."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from classlab.exercise import trials
from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.evidence import RELABELS, Evidence
from classlab.exercise.ex3 import habits as H
from classlab.exercise.ex3.agreement import LAYOUTS, objections
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Habit, Values
from classlab.exercise.trials import Finding
from classlab.exercise.work import TOP_LEVEL, Work

UNSEEN_ORDER = (
    "It counts from 0, which is right only if one_vs_all puts the digit 0 first. That cannot be "
    "seen until one_vs_all is right."
)


def shapes_passed(work: Work, trainer: Candidate, called: Candidate) -> list[set[Habit]]:
    """How their training calls the cost or gradient, for each way that data may reach it.

    Raises TooSlow if it does not get as far as that call.
    """
    seen: list[set[Habit]] = []

    def spy(*arguments: Any, **named: Any) -> None:
        seen.append(_shapes_of(Attempt(called, called.bindings[0]).values_of(arguments, named)))
        raise SystemExit  # One call tells all.

    if trainer.reach.calls(called.function) and len(called.bindings) == 1:
        tables = [H.TABLES] * trainer.reach.mentions(H.TABLES.shown_by)
        forms = product([None, H.Y_COLUMN], [None, H.GIVEN_ONES], [None, *tables])
        large = trials.has_course_sizes(trainer)
        with work.swapped({id(called.function): spy}):
            for form in [()] if trainer.as_in_starter else forms:
                habits = tuple(filter(None, form))
                attempt = Attempt(trainer, trainer.bindings[0], habits, large)
                attempt.call(attempt.cases[0], briefly=True)
    return seen


def _shapes_of(values: Values) -> set[Habit]:
    """The habits that one of their own calls to the cost or gradient asks of it."""
    theta, X, y = (values[role] for role in ("theta", "X", "y"))
    found = {H.MATRICES} if isinstance(X, np.matrix) else set()
    found |= {H.TABLES} if hasattr(X, "iloc") else set()
    for vector, column, row in ((theta, H.THETA_COLUMN, H.THETA_ROW), (y, H.Y_COLUMN, H.Y_ROW)):
        if np.ndim(vector) == 2:
            found.add(column if np.shape(vector)[1] == 1 else row)
    return found | ({H.ADDS_ONES} if np.shape(X)[-1] < np.size(theta) else set())


def reconcile(trainer: Finding, reader: Finding, evidence: Evidence, readers: Evidence) -> None:
    """Training may lay out all_theta in any way that predicting reads. Otherwise one is wrong."""
    scripted = bool(evidence.sites or readers.sites) or trainer.candidate.name == TOP_LEVEL
    faults = _disagreements(trainer.attempt, reader.attempt, scripted)
    working = [found for found in (trainer, reader) if found.verdict.works]
    if not faults or not working or trainer.verdict.blocked or reader.verdict.blocked:
        return

    def against(attempt: Attempt) -> list[Habit]:
        found = _disagreements(attempt, reader.attempt, scripted).values()
        return objections(attempt, evidence) + [habit for habits in found for habit in habits]

    if len(working) == 2:
        again = trials.examine(trainer.candidate, against)
        if again.verdict.status == Status.RIGHT:
            trainer.verdict = again.verdict
            return
        if evidence.script("y", RELABELS):  # Their script says which of the two is meant.
            faults = {"predict_one_vs_all": [h for habits in faults.values() for h in habits]}
    for found in (trainer, reader):
        made = tuple(habit.mistake for habit in faults.get(found.candidate.task.name, []))
        misread = H.READS_ZERO_FIRST in faults.get(found.candidate.task.name, [])
        first = _first_label(trainer) if misread and working == [reader] else 0
        if first is None and not evidence.script("y", RELABELS):
            found.verdict = Verdict(Status.WAITING, (), [UNSEEN_ORDER], blocked=True)
        elif made and (len(working) == 2 or first == 1):
            detail = "Training and predicting do not agree about this."
            found.verdict = Verdict(Status.WRONG, made, [detail])
        elif found.verdict.mistakes:
            found.verdict.mistakes = tuple(dict.fromkeys(found.verdict.mistakes + made))


def _first_label(trainer: Finding) -> int | None:
    """The label, 0 or 1, that row 0 is for, if that shows in spite of the training's faults."""
    case, all_theta = trainer.attempt.cases[0], trainer.attempt.first.answer
    X, y, K = case["X"], case["y"], case["num_labels"]
    if all_theta is None or all_theta.shape != (K, X.shape[1] + 1):
        return None
    rows = np.flatnonzero(all_theta.any(axis=1))
    scores = np.array([X[y == k + 1].mean(axis=0) for k in range(K)]) @ all_theta[rows, 1:].T
    for first, labels in product((1, 0), (scores.argmax(axis=0), scores.argmin(axis=0))):
        if np.sum(labels == (rows + first - 1) % K) > len(rows) / 2:  # The sign may be flipped.
            return first
    return None


def _disagreements(trainer: Attempt, reader: Attempt, scripted: bool) -> dict[str, list[Habit]]:
    """Habits that only one of one_vs_all and predict_one_vs_all has, by the task that has them."""
    pairs = LAYOUTS if scripted else LAYOUTS | {H.GIVEN_ONES: H.GIVEN_ONES}
    if reader.candidate.takes("classes"):  # It is told which label each row is for.
        pairs = {written: read for written, read in pairs.items() if read is not H.READS_ZERO_FIRST}
    found: dict[str, list[Habit]] = {}
    for written, read in pairs.items():
        if (written in trainer.habits) != (read in reader.habits):
            owner, habit = (trainer, written) if written in trainer.habits else (reader, read)
            found.setdefault(owner.candidate.task.name, []).append(habit)
    dicts = [habit for habit in H.READS_DICT if habit in reader.habits]
    if dicts and not isinstance(trainer.first.result, Mapping | tuple):
        found.setdefault(reader.candidate.task.name, []).extend(dicts)
    return found
