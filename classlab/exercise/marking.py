"""Give each task its verdict, and put the blame on the function that holds the fault."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from classlab.exercise import agreement, answers, finding, trials
from classlab.exercise.call_sites import call_sites
from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Report, Status, Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.stand_ins import StandIn
from classlab.exercise.tasks import Exercise, Habit, Task
from classlab.exercise.trials import Finding
from classlab.exercise.work import Work, home

WORST_FIRST = (Status.WRONG, Status.WAITING, Status.RIGHT, Status.SKIPPED)


def mark(exercise: Exercise, work: Work) -> Report:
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
        for task in self.exercise.tasks:
            self._settle_for_likely(task)
        self._drop_other_readings()
        for i, found in enumerate(self.findings):
            calls = found.attempt.candidate.reach.functions
            later = [f for f in self.findings[i + 1 :] if id(f.attempt.candidate.function) in calls]
            if found.verdict.status == Status.WRONG and later and not found.stuck:
                self.findings[i] = self._with_stand_ins(found.attempt.candidate) or found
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
            if not penalised or id(home(candidate.function)) in penalised:
                if not candidate.paired or _returns_both(candidate):
                    self.findings.append(self._examine(candidate))
        if not self._of(task.name):
            earlier = finding.candidates(self.exercise, task, reversed(self.work.replaced))
            self.candidates[task.name] += [replace(c, certain=False) for c in earlier]
            others = [c for c in self.candidates[task.name] if not c.certain and c.bindings]
            taken = {id(c.function) for c in self._named()}
            others = [c for c in others if id(c.function) not in taken]
            self.findings += _recognised([self._examine(c) for c in others])
        for found in self._of(task.name):
            takes_lam = any(f.attempt.candidate.takes("lam") for f in self._of(task.name))
            if "lam" in task.parameters and task.references and not takes_lam:
                if found.verdict.status != Status.SKIPPED and not found.verdict.mistakes:
                    named = found.attempt.candidate.name == task.name
                    found.verdict = Verdict(
                        Status.WRONG, (Mistake.SIGNATURE if named else Mistake.NO_PENALTY,)
                    )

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
        needs_training = candidate.task.name == "predict_one_vs_all"
        return finding.is_likely(candidate) and (not needs_training or bool(self._of("one_vs_all")))

    def _drop_other_readings(self) -> None:
        """A `forward` that returns labels is a right predict, not a wrong feed_forward."""
        for found in list(self.findings):
            candidate = found.attempt.candidate
            if found.verdict.status == Status.WRONG and not candidate.as_in_starter:
                for task in self.exercise.tasks:
                    sibling = task is not candidate.task and not task.paired_with
                    if sibling and task.parameters == candidate.task.parameters:
                        other = self._examine(replace(candidate, task=task))
                        if other.verdict.status == Status.RIGHT and candidate.name != "predict":
                            self.findings[self.findings.index(found)] = other

    def _evidence(self, candidate: Candidate) -> agreement.Evidence:
        right = [f.attempt for f in self.findings if f.verdict.status in WORST_FIRST[1:3]]
        return agreement.Evidence(
            call_sites(self.work, candidate, {c.name for c in self._named()}),
            {attempt.candidate.task.name: attempt for attempt in right},
            {
                task
                for task, found in self.candidates.items()
                if any(c.certain or finding.is_likely(c) for c in found)
            },
            list(self._shapes_passed(candidate)) if candidate.task.paired_with else [],
        )

    def _examine(self, candidate: Candidate) -> Finding:
        return self._with_stand_ins(candidate) or self._alone(candidate)

    def _alone(self, candidate: Candidate) -> Finding:
        if not candidate.bindings:
            return trials.examine(candidate, lambda attempt: [])
        evidence = self._evidence(candidate)
        return trials.examine(candidate, lambda attempt: agreement.objections(attempt, evidence))

    def _shapes_passed(self, candidate: Candidate) -> Iterator[set[Habit]]:
        """How their training calls this function, for each way that y may reach their training."""
        seen: list[set[Habit]] = []

        def spy(*arguments: Any, **named: Any) -> None:
            values = Attempt(candidate, candidate.bindings[0]).values_of(arguments, named)
            seen.append(agreement.shapes_of(values))
            raise SystemExit  # One call tells all.

        for trainer in (c for found in self.candidates.values() for c in found if c.task.judge):
            meant = trainer.bindings and (trainer.certain or finding.is_likely(trainer))
            if meant and id(candidate.function) in trainer.reach.functions:
                forms = [(), trainer.task.habits[0]][: 1 if trainer.as_in_starter else 2]
                with suppress(TooSlow), self.work.swapped({id(candidate.function): spy}):
                    for habits, ones in [(h, o) for h in forms for o in self._ones(trainer)]:
                        Attempt(trainer, trainer.bindings[0], (*habits, *ones)).call(
                            trainer.task.cases[0]
                        )
        if len(candidate.bindings) == 1:
            yield from seen

    @staticmethod
    def _ones(trainer: Candidate) -> list[tuple[Habit, ...]]:
        return [()] if trainer.as_in_starter else [(), tuple(trainer.task.habits[1])]

    def _with_stand_ins(
        self, candidate: Candidate, faulty: list[Finding] | None = None
    ) -> Finding | None:
        """The finding when right versions replace the faulty ones. None if it calls none of them."""
        if faulty is None:
            faulty = [
                f for f in self.findings if f.verdict.status in (Status.WRONG, Status.SKIPPED)
            ]
        stand_ins: dict[int, StandIn] = {}
        for found in faulty:
            other = found.attempt.candidate
            called = id(other.function) in candidate.reach.functions
            if called and other.function is not candidate.function and other.task.references:
                mates = [f.attempt.candidate for f in self.findings]
                tasks = [c.task for c in mates if c.function is other.function]
                stand_ins[id(other.function)] = StandIn(found.attempt, tasks, found.stuck)
        if not stand_ins:
            return None
        with self.work.swapped(stand_ins):
            found = self._alone(candidate)
        used = [stand_in for stand_in in stand_ins.values() if stand_in.used]
        names = " and ".join(stand_in.attempt.candidate.name for stand_in in used)
        if used and found.verdict.status == Status.RIGHT:
            found.verdict = Verdict(Status.WAITING, (), [f"It needs only a right {names}."])
        elif any(s.failed for s in used) and next(found.attempt.outcomes()).crash:
            if any(f.verdict.status == Status.WRONG for f in faulty) or not found.verdict.mistakes:
                detail = f"It cannot be checked until {names} is right."
                found.verdict = Verdict(Status.WAITING, (), [detail])
        return found if used else None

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
        """Training may lay out all_theta in any way that predicting reads."""
        pair = [
            next((f for f in self._of(task) if f.verdict.status in WORST_FIRST[1:3]), None)
            for task in ("one_vs_all", "predict_one_vs_all")
        ]
        trainer, reader = pair
        if not trainer or not reader:
            return
        evidence = self._evidence(trainer.attempt.candidate)
        scripted = bool(evidence.sites or self._evidence(reader.attempt.candidate).sites)

        def objections(attempt: Attempt) -> list[Habit]:
            found = agreement.disagreements(attempt, reader.attempt, scripted).values()
            return agreement.objections(attempt, evidence) + [h for hs in found for h in hs]

        if faults := agreement.disagreements(trainer.attempt, reader.attempt, scripted):
            again = trials.examine(trainer.attempt.candidate, objections)
            if again.verdict.status == Status.RIGHT:
                trainer.verdict = again.verdict
                return
            if evidence.script("y", agreement.RELABELS):  # Their script says which one is meant.
                faults = {"predict_one_vs_all": [h for hs in faults.values() for h in hs]}
            for found in (trainer, reader):
                if habits := faults.get(found.attempt.candidate.task.name):
                    detail = "Training and predicting do not agree about this."
                    found.verdict = Verdict(
                        Status.WRONG, tuple(h.mistake for h in habits), [detail]
                    )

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
        worst = min(
            findings, key=lambda f: (not f.verdict.blocked, WORST_FIRST.index(f.verdict.status))
        )
        wrong = [f for f in findings if f.verdict.status == Status.WRONG]
        worst = wrong[0] if wrong else worst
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
