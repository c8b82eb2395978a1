"""Examine a student's functions one by one, and blame only the one that holds a fault."""

from collections.abc import Iterator

from classlab.exercise import agreement, doubts, finding, layouts, stand_ins, trials
from classlab.exercise.adapters import ForEachLabel, adapted
from classlab.exercise.call_sites import call_sites
from classlab.exercise.conventions import Candidate
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import WORKING, Status, Verdict
from classlab.exercise.tasks import Exercise
from classlab.exercise.trials import Finding
from classlab.exercise.work import Work


class Examiner:
    """One student's work, the functions that may answer each task, and the findings so far."""

    def __init__(self, exercise: Exercise, work: Work) -> None:
        self.exercise, self.work = exercise, work
        self.functions = list(adapted(work, exercise.vocabulary))
        self.candidates = {
            task.name: list(finding.candidates(exercise, task, self.functions))
            for task in exercise.tasks
        }
        self.findings: list[Finding] = []

    def of(self, task: str) -> list[Finding]:
        return [found for found in self.findings if found.candidate.task.name == task]

    def all_candidates(self) -> Iterator[Candidate]:
        return (candidate for found in self.candidates.values() for candidate in found)

    def named(self) -> list[Candidate]:
        return [candidate for candidate in self.all_candidates() if candidate.certain]

    def examine(self, candidate: Candidate) -> Finding:
        faulty = [found for found in self.findings if found.verdict.status not in WORKING]
        return self._with_stand_ins(candidate, faulty) or self._alone(candidate)

    def settle_blame(self) -> None:
        """Look again at what was called wrong, now that every function has been seen."""
        for i, found in enumerate(self.findings):
            calls = found.candidate.reach.calls
            later = any(calls(other.candidate.function) for other in self.findings[i + 1 :])
            if found.verdict.status == Status.WRONG and later and not found.stuck:
                self.findings[i] = self.examine(found.candidate)
        self._blame_scalar_code()
        trainers, readers = self.of("one_vs_all"), self.of("predict_one_vs_all")
        if trainers and readers and not isinstance(trainers[0].candidate.function, ForEachLabel):
            pair = trainers[0], readers[0]
            layouts.reconcile(*pair, *(self.evidence(found.candidate) for found in pair))

    def withdraw_guesses(self) -> None:
        """Skip each function that only seems wrong because it was not understood."""
        for found in self.findings:
            candidate = found.candidate
            reads = self.of("one_vs_all") if candidate.task.name == "predict_one_vs_all" else []
            unknown = [
                other
                for other in self.findings
                if other.verdict.blocked and other.candidate.function is not candidate.function
                if other in reads or candidate.reach.calls(other.candidate.function)
            ]
            if found.verdict.status == Status.WRONG:
                found.verdict = doubts.reviewed(found, self.evidence(candidate), unknown)

    def evidence(self, candidate: Candidate) -> agreement.Evidence:
        if not candidate.bindings:
            return agreement.Evidence([], {}, set(), [])
        working = [found.attempt for found in self.findings if found.verdict.works]
        bound = [other for other in self.all_candidates() if other.bindings]
        meant = [other for other in bound if other.certain or finding.is_likely(other)]
        trainers = [other for other in meant if other.task.judge and candidate.task.paired_with]
        return agreement.Evidence(
            call_sites(self.work, candidate, {other.name for other in self.named()}),
            {attempt.candidate.task.name: attempt for attempt in working},
            {other.task.name for other in meant},
            [s for other in trainers for s in layouts.shapes_passed(self.work, other, candidate)],
        )

    def _alone(self, candidate: Candidate) -> Finding:
        evidence = self.evidence(candidate)
        return trials.examine(candidate, lambda attempt: agreement.objections(attempt, evidence))

    def _with_stand_ins(self, candidate: Candidate, faulty: list[Finding]) -> Finding | None:
        chosen = stand_ins.for_calls_of(candidate, faulty, self.findings)
        return stand_ins.examine(self.work, chosen, lambda: self._alone(candidate))

    def _blame_scalar_code(self) -> None:
        """A sigmoid for one number is right only until their other functions pass it an array."""
        scalar = [found for found in self.of("sigmoid") if found.attempt.habits]
        for i, found in enumerate(self.findings):
            if scalar and found.verdict.status == Status.WRONG and found not in scalar:
                crashed = found.attempt.first.crash
                again = crashed and self._with_stand_ins(found.candidate, scalar)
                if again and not again.attempt.first.crash:
                    self.findings[i] = again
                    verdict = Verdict(Status.WRONG, (Mistake.ONE_NUMBER,), [str(crashed)])
                    for culprit in scalar:
                        culprit.verdict = verdict
