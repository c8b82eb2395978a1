"""Give each task its verdict, and put the blame on the function that holds the fault."""

import inspect
from contextlib import suppress
from dataclasses import replace

import numpy as np

from classlab.exercise import agreement, answers, finding, layouts, stand_ins, trials
from classlab.exercise.call_sites import call_sites
from classlab.exercise.conventions import Candidate
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import WORKING, Report, Status, Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Exercise, Task
from classlab.exercise.trials import Finding
from classlab.exercise.work import Work, home

WORST_FIRST = (Status.WRONG, Status.WAITING, Status.RIGHT, Status.SKIPPED)


def mark(exercise: Exercise, work: Work) -> Report:
    with np.errstate(all="ignore"):  # Wrong code gives answers that overflow.
        return _Marking(exercise, work).report()


class _Marking:
    def __init__(self, exercise: Exercise, work: Work) -> None:
        self.exercise, self.work = exercise, work
        self.candidates = {
            task.name: list(finding.candidates(exercise, task, work.functions()))
            for task in exercise.tasks
        }
        self.findings: list[Finding] = []

    def report(self) -> Report:
        for task in self.exercise.tasks:
            self._examine_task(task)
            self._require_penalty(task)
        for task in self.exercise.tasks:
            self._settle_for_likely(task)
        self._drop_other_readings()
        for i, found in enumerate(self.findings):
            calls = found.attempt.candidate.reach.functions
            later = [f for f in self.findings[i + 1 :] if id(f.attempt.candidate.function) in calls]
            if found.verdict.status == Status.WRONG and later and not found.stuck:
                self.findings[i] = self._examine(found.attempt.candidate)
        self._blame_scalar_code()
        self._reconcile()
        verdicts = {t.name: self._verdict(t) for t in self.exercise.tasks if not t.part_of}
        return Report(verdicts, "\n".join(self.work.errors), self._unchecked())

    def _of(self, task: str) -> list[Finding]:
        return [found for found in self.findings if found.attempt.candidate.task.name == task]

    def _named(self) -> list[Candidate]:
        return [c for found in self.candidates.values() for c in found if c.certain]

    def _examine_task(self, task: Task) -> None:
        certain = [c for c in self.candidates[task.name] if c.certain]
        # An unregularised cost in another file belongs to an earlier exercise.
        penalised = {id(home(c.function)) for c in certain if c.takes("lam")}
        for candidate in certain:
            belongs = not penalised or id(home(candidate.function)) in penalised
            if belongs and (not candidate.paired or _returns_both(candidate)):
                self.findings.append(self._examine(candidate))
        if not self._of(task.name):
            earlier = finding.candidates(self.exercise, task, reversed(self.work.replaced))
            self.candidates[task.name] += [replace(c, certain=False) for c in earlier]
            others = [c for c in self.candidates[task.name] if not c.certain and c.bindings]
            taken = {id(c.function) for c in self._named()}
            others = [c for c in others if id(c.function) not in taken]
            self.findings += _recognised([self._examine(c) for c in others])

    def _require_penalty(self, task: Task) -> None:
        """A cost with no lam is right as a helper, but is not the answer."""
        findings = self._of(task.name)
        if task.paired_with and not any(f.attempt.candidate.takes("lam") for f in findings):
            for found in findings:
                if found.verdict.status != Status.SKIPPED and not found.verdict.mistakes:
                    named = found.attempt.candidate.name == task.name
                    mistake = Mistake.SIGNATURE if named else Mistake.NO_PENALTY
                    found.verdict = Verdict(Status.WRONG, (mistake,))

    def _settle_for_likely(self, task: Task) -> None:
        """A task that is still open takes a function that no other has, if its name suggests it."""
        taken = {id(found.attempt.candidate.function) for found in self.findings}
        for candidate in self.candidates[task.name]:
            free = id(candidate.function) not in taken and not candidate.paired
            if free and not self._of(task.name) and self._is_meant(candidate):
                self.findings.append(self._examine(replace(candidate, certain=True)))
                pair = self.candidates.get(task.paired_with, [])
                both = [c for c in pair if c.function is candidate.function and _returns_both(c)]
                self.findings += [self._examine(c) for c in both]

    def _is_meant(self, candidate: Candidate) -> bool:
        if not candidate.bindings:  # It has the starter's name, but parameters for something else.
            return not any(
                other.function is candidate.function and other.bindings
                for others in self.candidates.values()
                for other in others
                if other.task.labels
            )
        for_all = "all" in " ".join([candidate.name, *candidate.bindings[0]]).lower()
        needs_training = candidate.task.name == "predict_one_vs_all" and not for_all
        return finding.is_likely(candidate) and (not needs_training or bool(self._of("one_vs_all")))

    def _drop_other_readings(self) -> None:
        """A `forward` that returns labels is a right predict, not a wrong feed_forward."""
        for i, found in enumerate(self.findings):
            candidate = found.attempt.candidate
            if found.verdict.status != Status.WRONG or candidate.as_in_starter:
                continue
            for task in self.exercise.tasks:
                alike = task.parameters == candidate.task.parameters
                if alike and task.labels != candidate.task.labels:
                    sites = self._evidence(candidate).sites
                    if task.labels or any("argmax" in site.script for site in sites):
                        other = self._examine(replace(candidate, task=task, certain=False))
                        self.findings[i] = other if other.verdict.status in WORKING else found

    def _evidence(self, candidate: Candidate) -> agreement.Evidence:
        working = [f.attempt for f in self.findings if f.verdict.status in WORKING]
        meant = [
            other
            for others in self.candidates.values()
            for other in others
            if other.bindings and (other.certain or finding.is_likely(other))
        ]
        if not candidate.bindings:
            return agreement.Evidence([], {}, set(), [])
        trainers = [c for c in meant if c.task.judge and candidate.task.paired_with]
        return agreement.Evidence(
            call_sites(self.work, candidate, {c.name for c in self._named()}),
            {attempt.candidate.task.name: attempt for attempt in working},
            {other.task.name for other in meant},
            [s for c in trainers for s in layouts.shapes_passed(self.work, c, candidate)],
        )

    def _examine(self, candidate: Candidate) -> Finding:
        faulty = [f for f in self.findings if f.verdict.status not in WORKING]
        return self._with_stand_ins(candidate, faulty) or self._alone(candidate)

    def _alone(self, candidate: Candidate) -> Finding:
        evidence = self._evidence(candidate)
        return trials.examine(candidate, lambda attempt: agreement.objections(attempt, evidence))

    def _with_stand_ins(self, candidate: Candidate, faulty: list[Finding]) -> Finding | None:
        chosen = stand_ins.for_calls_of(candidate, faulty, self.findings)
        return stand_ins.examine(self.work, chosen, lambda: self._alone(candidate))

    def _blame_scalar_code(self) -> None:
        """A sigmoid for one number is right only until their other functions pass it an array."""
        scalar = [f for f in self._of("sigmoid") if f.attempt.habits]
        for i, found in enumerate(self.findings):
            if scalar and found.verdict.status == Status.WRONG and found not in scalar:
                crashed = next(found.attempt.outcomes()).crash
                again = crashed and self._with_stand_ins(found.attempt.candidate, scalar)
                if again and not next(again.attempt.outcomes()).crash:
                    self.findings[i] = again
                    for culprit in scalar:
                        culprit.verdict = Verdict(
                            Status.WRONG, (Mistake.ONE_NUMBER,), [str(crashed)]
                        )

    def _reconcile(self) -> None:
        trainers, readers = self._of("one_vs_all"), self._of("predict_one_vs_all")
        if trainers and readers:
            pair = trainers[0], readers[0]
            layouts.reconcile(*pair, *(self._evidence(found.attempt.candidate) for found in pair))

    def _verdict(self, task: Task) -> Verdict:
        """The worst among the task's functions, since each may be the one that is used."""
        findings = [
            found
            for found in self.findings
            if task.name
            in (found.attempt.candidate.task.name, found.attempt.candidate.task.part_of)
        ]
        if not findings:
            return Verdict(Status.SKIPPED)
        worst = min(findings, key=_gravity)
        alike = [f for f in findings if f.verdict.status == worst.verdict.status]
        names = dict.fromkeys(f.attempt.candidate.name for f in alike)
        return replace(worst.verdict, functions=tuple(names))

    def _unchecked(self) -> list[str]:
        checked = {id(found.attempt.candidate.function) for found in self.findings}
        own = {names.get("__name__") for names in self.work.namespaces}
        found = [
            name
            for name, value in self.work.functions()
            if id(value) not in checked
            and (value.__module__ in own if inspect.isclass(value) else home(value))
        ]
        return list(dict.fromkeys(found))


def _gravity(found: Finding) -> tuple[bool, bool, int]:
    verdict = found.verdict
    return verdict.status != Status.WRONG, not verdict.blocked, WORST_FIRST.index(verdict.status)


def _returns_both(candidate: Candidate) -> bool:
    """Whether it returns a number and a vector together, as the course's cost function does."""
    with suppress(TooSlow):
        for attempt in trials.attempts(candidate, trials.has_course_sizes(candidate)):
            if not (outcome := next(attempt.outcomes())).crash:
                several = (
                    isinstance(outcome.result, tuple | list | dict) and len(outcome.result) < 4
                )
                return several and len({p.ndim > 0 for p in answers.parts(outcome.result)}) == 2
    return False


def _recognised(findings: list[Finding]) -> list[Finding]:
    """Of functions with other names, those whose answers show that they are meant for the task."""
    if right := [found for found in findings if found.verdict.status == Status.RIGHT]:
        return right
    shapeless = {
        Mistake.NO_RETURN,
        Mistake.NO_SIGMOID,
        Mistake.MAX_NOT_ARGMAX,
        Mistake.NO_OUTPUT_SIGMOID,
    }
    return [
        found
        for found in findings
        if len(found.verdict.mistakes) == 1
        and not shapeless & set(found.verdict.mistakes)
        and not next(found.attempt.outcomes()).crash
    ]
