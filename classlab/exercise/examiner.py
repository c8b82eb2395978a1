"""Examine a student's functions one by one, and blame only the one that holds a fault."""

from collections.abc import Iterator

import numpy as np

from classlab.exercise import adapters, doubts, finding, stand_ins, trials
from classlab.exercise.call_sites import call_sites
from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.evidence import Evidence
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import WORKING, Status, Verdict
from classlab.exercise.tasks import Exercise, Habit
from classlab.exercise.trials import Finding
from classlab.exercise.work import Function, Work, assigned

# Any helper might give the answers that these mistakes give.
UNTELLING = {
    Mistake.NO_RETURN, Mistake.NO_SIGMOID, Mistake.MAX_NOT_ARGMAX, Mistake.NO_OUTPUT_SIGMOID,
}  # fmt: skip


class Examiner:
    """One student's work, the functions that may answer each task, and the findings so far.

    Each exercise has a subclass, for the rules that hold only there.
    """

    def __init__(self, exercise: Exercise, work: Work) -> None:
        self.exercise, self.work = exercise, work
        theirs = [*work.functions(), *adapters.methods(work, exercise.vocabulary)]
        self.functions = [(name, self.adapted(function)) for name, function in theirs]
        self.candidates = {
            task.name: list(finding.candidates(exercise, task, self.functions))
            for task in exercise.tasks
        }
        self.findings: list[Finding] = []
        self.passed_over: list[Finding] = []  # Tried for a task, but not shown to be meant for it.

    def of(self, task: str) -> list[Finding]:
        return [found for found in self.findings if found.candidate.task.name == task]

    def faulty(self) -> list[Finding]:
        return [found for found in self.findings if found.verdict.status not in WORKING]

    def all_candidates(self) -> Iterator[Candidate]:
        return (candidate for found in self.candidates.values() for candidate in found)

    def named(self) -> list[Candidate]:
        return [candidate for candidate in self.all_candidates() if candidate.certain]

    def meant(self) -> list[Candidate]:
        bound = [other for other in self.all_candidates() if other.bindings]
        return [other for other in bound if other.certain or finding.is_likely(other)]

    def adapted(self, function: Function) -> Function:
        """Their function, ready to be called by its parameters."""
        return function

    def objections(self, attempt: Attempt, evidence: Evidence) -> list[Habit]:
        """The habits that count as mistakes here. The starter's functions were told its rules."""
        return list(attempt.habits) if attempt.candidate.as_in_starter else []

    def is_telling(self, found: Finding) -> bool:
        """Whether a function with another name is wrong in a way that shows what it is for."""
        made = found.verdict.mistakes
        known = len(made) == 1 and made[0] not in UNTELLING and not found.attempt.first.crash
        return known or found.verdict.nearly_right

    def is_plausible(self, candidate: Candidate) -> bool:
        """Whether a function with a likely name fits the rest of the work."""
        return True

    def relies_on(self, candidate: Candidate, other: Candidate) -> bool:
        return candidate.reach.calls(other.function)

    def examine_the_rest(self) -> None:
        """Look for work on the open tasks that is in no function of its own."""

    def unchecked_work(self) -> dict[str, str]:
        """For tasks that the work seems to do where it could not be checked, the reason."""
        return {}

    def examine(self, candidate: Candidate) -> Finding:
        """A script may use a function and then set a name anew, so earlier values count too."""
        found = self._at_any_size(candidate, self._with_its_helpers(candidate))
        for names, name, value in self.work.earlier_values(candidate.reach):
            if found.verdict.status == Status.WRONG and not found.stuck:
                with assigned([(names, name, value)]):
                    again = self._with_its_helpers(candidate)
                if again.verdict.works:
                    again.verdict.details.append(f"It fails once your script has changed {name}.")
                    return again
        return found

    def _at_any_size(self, candidate: Candidate, found: Finding) -> Finding:
        """A helper that is right only at the course's sizes spoils a trial on the small ones."""
        sized = [f for f in self.findings if f.verdict.works and f.attempt.course_sized]
        if found.verdict.status != Status.WRONG or found.stuck or not sized:
            return found
        faulty = self.faulty()
        again = self._with_stand_ins(candidate, faulty + sized)
        if not (again and again.verdict.works):
            return found
        if not any(candidate.reach.calls(other.candidate.function) for other in faulty):
            again.verdict = Verdict(Status.RIGHT, (), [trials.COURSE_SIZED])
        return again

    def _with_its_helpers(self, candidate: Candidate) -> Finding:
        """With right versions of its faulty helpers, unless it is written to suit their faults."""
        faulty = self.faulty()
        if not (found := self._with_stand_ins(candidate, faulty)):
            return self._alone(candidate)
        helpers = [other for other in faulty if candidate.reach.calls(other.candidate.function)]
        if found.verdict.status == Status.WRONG and not any(f.stuck for f in [found, *helpers]):
            again = self._with_stand_ins(candidate, faulty, in_own_form=False)
            if again and again.verdict.works:  # The helper's fault is the shape of its result.
                return again
            alone = self._alone(candidate)
            if alone.verdict.status == Status.RIGHT:
                names = " and ".join(dict.fromkeys(other.candidate.name for other in helpers))
                detail = f"It is right with your {names}, and must change along with that."
                return Finding(alone.attempt, Verdict(Status.WAITING, (), [detail]))
        return found

    def settle_blame(self) -> None:
        """Look again at what was called wrong or unwritten, now that all has been seen."""
        for i, found in enumerate(self.findings):
            calls = found.candidate.reach.calls
            later = any(calls(other.candidate.function) for other in self.findings[i + 1 :])
            if found.verdict.status not in WORKING and later and not found.stuck:
                self.findings[i] = self.examine(found.candidate)
        self._blame_scalar_code()
        self._blame_odd_results()

    def withdraw_guesses(self) -> None:
        """Skip each function that only seems wrong because it was not understood."""
        for found in self.findings:
            candidate = found.candidate
            unknown = [
                other
                for other in self.findings
                if other.verdict.blocked and other.candidate.function is not candidate.function
                if self.relies_on(candidate, other.candidate)
            ]
            if found.verdict.status == Status.WRONG:
                found.verdict = doubts.reviewed(found, self.evidence(candidate), unknown)

    def evidence(self, candidate: Candidate) -> Evidence:
        if not candidate.bindings:
            return Evidence([], {}, set())
        working = [found.attempt for found in self.findings if found.verdict.works]
        return Evidence(
            call_sites(self.work, candidate, {other.name for other in self.named()}),
            {attempt.candidate.task.name: attempt for attempt in working},
            {other.task.name for other in self.meant()},
        )

    def _alone(self, candidate: Candidate) -> Finding:
        evidence = self.evidence(candidate)
        return trials.examine(candidate, lambda attempt: self.objections(attempt, evidence))

    def _with_stand_ins(
        self, candidate: Candidate, faulty: list[Finding], in_own_form: bool = True
    ) -> Finding | None:
        chosen = stand_ins.for_calls_of(candidate, faulty, self.findings, in_own_form)
        return stand_ins.examine(self.work, chosen, lambda: self._alone(candidate))

    def _blame_odd_results(self) -> None:
        """Right numbers in a list or a pair will do only until a caller takes them for an array."""
        odd = [
            found
            for found in self.findings
            if found.verdict.works and found.candidate.as_in_starter
            if isinstance(found.attempt.first.result, list | tuple | np.matrix)
        ]
        for i, found in enumerate(self.findings):
            culprits = [
                o for o in odd if o is not found and self.relies_on(found.candidate, o.candidate)
            ]
            if culprits and found.verdict.status == Status.WRONG and not found.stuck:
                again = self._with_stand_ins(found.candidate, culprits + self.faulty(), False)
                if again and again.verdict.works:
                    self.findings[i] = again
                    kind = type(culprits[0].attempt.first.result).__name__
                    detail = f"It returns a {kind}, which your {found.candidate.name} cannot use."
                    culprits[0].verdict = Verdict(Status.WRONG, (), [detail])

    def _blame_scalar_code(self) -> None:
        """A sigmoid for one number is right only until their other functions pass it an array."""
        scalar = [found for found in self.of("sigmoid") if found.attempt.habits]
        faulty = self.faulty()
        for i, found in enumerate(self.findings):
            wrong = found.verdict.status == Status.WRONG and not found.stuck
            if scalar and wrong and found not in scalar:
                crashed = found.attempt.first.crash
                again = crashed and self._with_stand_ins(found.candidate, scalar + faulty)
                if again and not again.attempt.first.crash:
                    self.findings[i] = again
                    verdict = Verdict(Status.WRONG, (Mistake.ONE_NUMBER,), [str(crashed)])
                    for culprit in scalar:
                        culprit.verdict = verdict
