"""Give each task its verdict, from the findings on a student's functions."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from classlab.exercise import choosing, leftovers
from classlab.exercise.borrowing import borrowed_by
from classlab.exercise.report import Report, Status, Verdict
from classlab.exercise.tasks import Exercise, Task
from classlab.exercise.trials import Finding
from classlab.exercise.work import Work, home, is_stub

WORST_FIRST = (Status.WRONG, Status.WAITING, Status.RIGHT, Status.SKIPPED)


def mark(exercise: Exercise, work: Work) -> Report:
    examiner = exercise.examiner(exercise, work)
    with np.errstate(all="ignore"):  # Wrong code gives answers that overflow.
        choosing.examine_all(examiner)
        examiner.settle_blame()
        examiner.withdraw_guesses()
    verdicts = {t.name: _verdict(t, examiner.findings) for t in exercise.tasks if not t.part_of}
    for name, reason in (leftovers.reasons(examiner) | examiner.unchecked_work()).items():
        verdicts[name] = Verdict(Status.SKIPPED, (), [reason], blocked=True)
    redefined = {n for n, f in work.replaced if home(f).get(n, f) is not f and not is_stub(f)}
    for name in sorted(redefined & {*verdicts}):
        if verdicts[name].status == Status.WRONG:
            work.notes.append(f"{name} is defined more than once, and the last one counts.")
    work.notes += filter(None, (_on_two_versions(name, examiner.of(name)) for name in verdicts))
    trouble = "\n".join(work.errors)
    unchecked, strays = list(leftovers.unchecked(examiner)), list(leftovers.strays(examiner))
    report = Report(
        verdicts,
        trouble,
        unchecked,
        list(dict.fromkeys(work.notes)),
        exercise.number,
        strays=strays,
    )
    for found in examiner.findings:
        task = found.candidate.task.part_of or found.candidate.task.name
        if verdicts[task].works and (calls := borrowed_by(found.candidate)):
            report.borrowed[task] = sorted(calls.union(report.borrowed.get(task, ())))
    return report


def _verdict(task: Task, findings: list[Finding]) -> Verdict:
    """The worst among the task's functions, since each may be the one that is used."""
    own = [f for f in findings if task.name in (f.candidate.task.name, f.candidate.task.part_of)]
    if not own:
        return Verdict(Status.SKIPPED)
    worst = min(own, key=_gravity).verdict
    names = dict.fromkeys(f.candidate.name for f in own if f.verdict.status == worst.status)
    files = [str(home(f.candidate.function).get("__file__", "")) for f in own]
    faulty = {_file_of(found) for found in own if found.verdict is worst}
    where = [f"This is the one in {name}." for name in faulty if name and len(set(files)) > 1]
    details = worst.details + where * (worst.status == Status.WRONG)
    return replace(worst, details=details, functions=tuple(names))


def _file_of(found: Finding) -> str:
    return Path(home(found.candidate.function).get("__file__", "")).name


def _on_two_versions(task: str, own: list[Finding]) -> str:
    """A note, if an old copy may be what costs the task its mark."""
    right = {_file_of(found) for found in own if found.verdict.works}
    wrong = {_file_of(found) for found in own if found.verdict.status == Status.WRONG}
    if not (right - wrong and wrong):
        return ""
    return f"{task} is right in {min(right - wrong)}, but wrong in {min(wrong)}, so it has no mark."


def _gravity(found: Finding) -> tuple[bool, bool, int]:
    verdict = found.verdict
    return verdict.status != Status.WRONG, not verdict.blocked, WORST_FIRST.index(verdict.status)
