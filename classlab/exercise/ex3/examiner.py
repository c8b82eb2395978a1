"""How exercise 3's functions hang together: training calls the cost, and predicting reads it."""

import re
from dataclasses import replace

from classlab.exercise import finding, trials
from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.evidence import Evidence
from classlab.exercise.ex3 import agreement, layouts, top_level
from classlab.exercise.ex3.adapters import ForEachLabel, with_one_theta
from classlab.exercise.examiner import Examiner
from classlab.exercise.parameters import spelling
from classlab.exercise.report import WORKING, Status
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Exercise, Habit
from classlab.exercise.trials import Finding
from classlab.exercise.work import TOP_LEVEL, Function, Work

TRAINS = re.compile(r".*(fit|train|learn|descent|optimi[sz]e|regression).*")
SIGMOID = re.compile(r".*(sigmoid|expit)|exp", re.IGNORECASE)
SOFTMAX = re.compile(r".*softmax.*", re.IGNORECASE)


class Ex3Examiner(Examiner):
    """An examiner that compares one-vs-all's parts with each other, wherever they are written."""

    def __init__(self, exercise: Exercise, work: Work) -> None:
        super().__init__(exercise, work)
        self._slow: set[Candidate] = set()  # Trainers that took too long to reach the cost.

    def adapted(self, function: Function) -> Function:
        return with_one_theta(function, self.exercise.vocabulary)

    def objections(self, attempt: Attempt, evidence: Evidence) -> list[Habit]:
        return agreement.objections(attempt, evidence)

    def evidence(self, candidate: Candidate) -> Evidence:
        evidence = super().evidence(candidate)
        stuck = any(found.stuck for found in self.findings)  # Training may well call that one.
        for trainer in self.meant() if candidate.task.paired_with and candidate.bindings else []:
            if trainer.task.judge and trainer not in self._slow and not stuck:
                try:
                    evidence.passed += layouts.shapes_passed(self.work, trainer, candidate)
                except TooSlow:
                    self._slow.add(trainer)
        return evidence

    def is_telling(self, found: Finding) -> bool:
        candidate = found.candidate
        lifted = candidate.name == TOP_LEVEL and (candidate.task.labels or candidate.task.judge)
        if lifted or (candidate.task.judge and _trains(candidate)):
            return found.stuck or not any(trials.misfit(found.attempt))
        return super().is_telling(found) or _looks_like_an_answer(found)

    def is_plausible(self, candidate: Candidate) -> bool:
        for_all = "all" in " ".join([candidate.name, *candidate.bindings[0]]).lower()
        needs_training = candidate.task.name == "predict_one_vs_all" and not for_all
        return not needs_training or bool(self.of("one_vs_all"))

    def relies_on(self, candidate: Candidate, other: Candidate) -> bool:
        reads = (candidate.task.name, other.task.name) == ("predict_one_vs_all", "one_vs_all")
        return reads or super().relies_on(candidate, other)

    def examine_the_rest(self) -> None:
        if not self.of("one_vs_all"):
            self._top_level_loop()
            self._one_classifier()
        self.findings = [self._reread(found) for found in self.findings]

    def settle_blame(self) -> None:
        super().settle_blame()
        trainers, readers = self.of("one_vs_all"), self.of("predict_one_vs_all")
        if trainers and readers and not isinstance(trainers[0].candidate.function, ForEachLabel):
            pair = trainers[0], readers[0]
            if not any(found.stuck for found in pair):
                layouts.reconcile(*pair, *(self.evidence(found.candidate) for found in pair))

    def unchecked_work(self) -> dict[str, str]:
        done = {task for script in self.work.scripts for task in top_level.unchecked(script)}
        reason = "It is done outside any function, where it cannot be checked."
        return {
            task.name: f"{reason} {task.how_to_write}"
            for task in self.exercise.tasks
            if task.name in done and not self.of(task.name)
        }

    def _top_level_loop(self) -> None:
        """Where the loop over the labels is in no function, check it as the script has it."""
        task = next(task for task in self.exercise.tasks if task.name == "one_vs_all")
        loops = [(TOP_LEVEL, loop) for loop in self.work.loops]
        found = map(self.examine, finding.candidates(self.exercise, task, loops))
        self.findings += filter(self.is_telling, found)

    def _one_classifier(self) -> None:
        """Where the loop over the labels is in no function, check the training that it calls."""
        trainers = [c for c in self.candidates["one_vs_all"] if c.bindings and _trains(c)]
        penalised = [candidate for candidate in trainers if candidate.takes("lam")]
        for candidate in penalised or trainers:
            names = {role: name for name, role in candidate.bindings[0].items()}
            if {"X", "y"} <= set(names):
                looped = ForEachLabel(candidate.function, names["X"], names["y"])
                found = self.examine(replace(candidate, function=looped))
                self.findings += [found] * self.is_telling(found)

    def _reread(self, found: Finding) -> Finding:
        """A `forward` that returns labels is a right predict, not a wrong feed_forward."""
        candidate = found.candidate
        if found.verdict.status != Status.WRONG or candidate.as_in_starter or found.stuck:
            return found
        for task in self.exercise.tasks:
            if (
                task.parameters == candidate.task.parameters
                and task.labels != candidate.task.labels
            ):
                sites = self.evidence(candidate).sites
                if task.labels or any("argmax" in site.script for site in sites):
                    other = self.examine(replace(candidate, task=task, certain=False))
                    if other.verdict.status in WORKING:
                        return other
        return found


def _looks_like_an_answer(found: Finding) -> bool:
    """Whether it takes the weights and X by their names, and gives labels or outputs."""
    attempt, task = found.attempt, found.candidate.task
    roles = {found.candidate.roles[name] for name in attempt.binding}
    if found.stuck or None in roles or len(roles) < len(task.parameters):
        return False
    if (answer := attempt.first.answer) is None or trials.misfit(attempt)[1]:
        return False
    if task.labels:
        return len(set(answer)) > 2 and set(answer) <= set(range(task.labels + 1))
    return task.name == "feed_forward"


def _trains(candidate: Candidate) -> bool:
    """Whether its name and its calls are those of logistic regression's training."""
    logistic = candidate.reach.mentions(SIGMOID) and not candidate.reach.mentions(SOFTMAX)
    return logistic and bool(TRAINS.fullmatch(spelling(candidate.name)))
