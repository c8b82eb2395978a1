"""Choose, by their names and then by their answers, the functions that count for each task."""

from contextlib import suppress
from dataclasses import replace

from classlab.exercise import answers, finding, trials
from classlab.exercise.conventions import Candidate
from classlab.exercise.examiner import Examiner
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Task
from classlab.exercise.trials import Finding
from classlab.exercise.work import home, is_stub


def examine_all(examiner: Examiner) -> None:
    """Give the examiner a finding for each function that counts."""
    tasks = examiner.exercise.tasks
    for task in tasks:
        _by_name(examiner, task)
        if not examiner.of(task.name):
            _by_answers(examiner, task)
        _require_penalty(examiner.of(task.name), task)
    for task in tasks:
        _by_likely_name(examiner, task)
    examiner.examine_the_rest()


def _by_name(examiner: Examiner, task: Task) -> None:
    certain = [c for c in examiner.candidates[task.name] if c.certain]
    certain = [c for c in certain if home(c.function)] or certain  # Theirs may wrap a library's.
    if any(not c.paired and not is_stub(c.function) for c in certain):
        certain = [c for c in certain if not (c.paired and _is_the_starters_other(c))]
    # An unregularised cost in another file belongs to an earlier exercise.
    penalised = {id(home(c.function)) for c in certain if c.takes("lam")}
    # Beside the starter's own function, if that is right, others are helpers or experiments.
    asked = [c for c in certain if c.as_in_starter]
    if len(asked) < len(certain) and any(examiner.examine(c).verdict.works for c in asked):
        certain = asked
    for candidate in certain:
        belongs = not penalised or id(home(candidate.function)) in penalised
        if belongs and (not candidate.paired or _returns_both(candidate)):
            examiner.findings.append(examiner.examine(candidate))


def _is_the_starters_other(candidate: Candidate) -> bool:
    """Whether it is the starter's function for the paired task, which is asked for that alone."""
    task = candidate.task
    return (candidate.name, tuple(candidate.parameters)) == (task.paired_with, task.parameters)


def _by_answers(examiner: Examiner, task: Task) -> None:
    """Functions with other names count if they are right, or else wrong in a telling way."""
    earlier = finding.candidates(examiner.exercise, task, examiner.work.replaced[::-1])
    examiner.candidates[task.name] += [replace(c, certain=False) for c in earlier]
    taken = {id(c.function) for c in examiner.named()}
    taken |= {id(found.candidate.function) for found in examiner.findings if _has_one_job(found)}
    others = [c for c in examiner.candidates[task.name] if not c.certain and c.bindings]
    findings: list[Finding] = []
    # Callers go first, since the helpers of right training are slow to try and add nothing.
    for other in sorted(others, key=lambda c: -len(c.reach.functions) if task.judge else 0):
        helps = any(f.verdict.works and f.candidate.reach.calls(other.function) for f in findings)
        if id(other.function) not in taken and not (task.judge and helps):
            findings.append(examiner.examine(other))
    right = [found for found in findings if found.verdict.works]
    counted = right or list(filter(examiner.is_telling, findings))
    examiner.findings += counted
    examiner.passed_over += [] if counted else findings


def _has_one_job(found: Finding) -> bool:
    """Whether it is right for its task, and returns nothing that could answer another."""
    return found.verdict.works and len(list(answers.parts(found.attempt.first.result))) == 1


def _require_penalty(findings: list[Finding], task: Task) -> None:
    """A cost with no lam is right as a helper, but is not the answer."""
    if task.paired_with and not any(found.candidate.takes("lam") for found in findings):
        for found in findings:
            if found.verdict.status != Status.SKIPPED and not found.verdict.mistakes:
                named = found.candidate.name == task.name
                mistake = Mistake.SIGNATURE if named else Mistake.NO_PENALTY
                found.verdict = Verdict(Status.WRONG, (mistake,))


def _by_likely_name(examiner: Examiner, task: Task) -> None:
    """A task that is still open takes a function that no other has, if its name suggests it."""
    taken = {id(found.candidate.function) for found in examiner.findings}
    for candidate in examiner.candidates[task.name]:
        free = id(candidate.function) not in taken and not candidate.paired
        if free and not examiner.of(task.name) and _is_meant(examiner, candidate):
            examiner.findings.append(examiner.examine(replace(candidate, certain=True)))
            pair = examiner.candidates.get(task.paired_with, [])
            both = [c for c in pair if c.function is candidate.function and _returns_both(c)]
            examiner.findings += [examiner.examine(c) for c in both]


def _is_meant(examiner: Examiner, candidate: Candidate) -> bool:
    if not candidate.bindings:  # It has the starter's name, but parameters for something else.
        return not any(
            other.function is candidate.function and other.bindings and other.task.labels
            for other in examiner.all_candidates()
        )
    return finding.is_likely(candidate) and examiner.is_plausible(candidate)


def _returns_both(candidate: Candidate) -> bool:
    """Whether it returns a number and a vector together, as the course's cost function does."""
    with suppress(TooSlow):
        for attempt in trials.attempts(candidate, trials.has_course_sizes(candidate)):
            if not attempt.first.crash:
                result = attempt.first.result
                several = isinstance(result, tuple | list | dict) and len(result) < 5
                return several and len({part.ndim > 0 for part in answers.parts(result)}) == 2
    return False
