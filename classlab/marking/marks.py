"""A class's marks: a row and a page of feedback for each student, and the commonest mistakes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from classlab.exercise import Mistake, Report, Status, Verdict, starters
from classlab.marking.entries import Submission
from classlab.marking.supervising import Limits, results
from classlab.marking.worker import Result

MOST_NAMED = 5  # Files, in a note.
UNNAMED = "It crashes, never ends or is wrong in some other way. See their feedback."


@dataclass
class Mark:
    """One student's outcome. There is no report where nothing could be checked."""

    submission: Submission
    report: Report | None
    notes: list[str]

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {} if self.report is None else self.report.verdicts

    @property
    def score(self) -> int | None:
        """The functions that are right in themselves, so that one fault costs one mark."""
        if self.report is None or (self.report.trouble and not self.report.written):
            return None
        return sum(verdict.works for verdict in self.verdicts.values())

    @property
    def is_provisional(self) -> bool:
        """Whether some of the work still has to be marked by hand."""
        return self.report is not None and bool(self.report.by_hand)

    def feedback(self) -> str:
        total = (
            "Not marked." if self.score is None else f"Mark: {self.score} of {len(self.verdicts)}"
        )
        total += " so far. The rest needs marking by hand." * self.is_provisional
        report = "" if self.report is None else str(self.report)
        parts = [f"{self.submission.student}\n{total}", "\n".join(self.notes), report]
        return "\n\n".join(filter(None, parts)) + "\n"


def mark_all(
    submissions: Sequence[Submission],
    limits: Limits,
    exercise: int | None = None,
    progress: Callable[[float], object] = lambda share: None,
    only: Sequence[str] = (),
) -> list[Mark]:
    """Work that could answer either starter is held to the one that most of the class answers.

    If `only` names some of a starter's functions, the others neither earn nor cost a mark.
    """
    exercise = starters.with_tasks(only, exercise)
    runnable, found = [submission for submission in submissions if submission.code], {}
    for submission, result in results(runnable, limits, exercise):
        found[submission] = result
        progress(len(found) / len(runnable))
    reports = {s: result.report for s, result in found.items() if result.report is not None}
    clear = Counter(report.exercise for report in reports.values() if not report.alternatives)
    usual = clear.most_common(1)[0][0] if clear else None
    found |= results(
        [s for s, report in reports.items() if usual in report.alternatives], limits, usual
    )
    for result in found.values():
        if only and (report := result.report) is not None:
            report.verdicts = {name: v for name, v in report.verdicts.items() if name in only}
    return [_mark(submission, found.get(submission), usual) for submission in submissions]


def _mark(submission: Submission, result: Result | None, usual: int | None) -> Mark:
    if result is None:
        names = [file.path[-1] for file in submission.files]
        listed = ", ".join(names[:MOST_NAMED]) + " and more" * (len(names) > MOST_NAMED)
        notes = ["There is no Python file or notebook" + (f", only {listed}." if names else ".")]
    elif (report := result.report) is None:
        notes = [result.failure]
    else:
        notes = _remarks(report, usual)
    return Mark(submission, result.report if result else None, notes + submission.notes)


def _remarks(report: Report, usual: int | None) -> list[str]:
    """What the teacher should know before trusting the mark."""
    blocked = report.by_hand
    strays = report.strays if report.written < len(report.verdicts) and not blocked else []
    borrowed = (
        f"{name} uses scikit-learn's {', '.join(calls)}, and has its mark."
        for name, calls in report.borrowed.items()
        if name in report.verdicts
    )
    place = report.trouble.partition("\n")[0].rstrip(":.")
    remarks = {
        f"Some of its code could not be read ({place}).": place,
        **dict.fromkeys(borrowed, True),
        "None of the functions to mark is written.": not report.written and not report.trouble,
        f"Mark these by hand, since they could not be checked: {', '.join(blocked)}.": blocked,
        f"Look by hand at {', '.join(strays)}, for which there is no task, and so no mark.": strays,
        f"It answers exercise {report.exercise}, where others answer {usual}.": usual
        not in (None, report.exercise),
    }
    if not all(verdict.works for verdict in report.verdicts.values()):
        remarks |= dict.fromkeys(report.notes, True)  # How it was read may be the reason.
    return [remark for remark, holds in remarks.items() if holds]


def commonest_mistakes(marks: Sequence[Mark]) -> list[tuple[int, list[str], str]]:
    """Each mistake's number of students and the functions that have it, the commonest first.

    Faults with no name come last, since they are many different ones.
    """
    students, functions = Counter[str](), dict[str, dict[str, None]]()
    for mark in marks:
        wrong = {name: v for name, v in mark.verdicts.items() if v.status == Status.WRONG}
        made = [(m.value, name) for name, verdict in wrong.items() for m in verdict.mistakes]
        made += [(UNNAMED, name) for name, v in wrong.items() if not v.mistakes]
        students.update(list(dict.fromkeys(mistake for mistake, _ in made)))
        for mistake, name in made:
            functions.setdefault(mistake, {})[name] = None
    ranked = sorted(students.most_common(), key=lambda pair: pair[0] == UNNAMED)
    return [(count, list(functions[mistake]), mistake) for mistake, count in ranked]


def fault(verdict: Verdict) -> str:
    """What is wrong, in a line."""
    if verdict.status != Status.WRONG:
        return ""
    named = " ".join(mistake.value for mistake in verdict.mistakes)
    details = " ".join(" ".join(verdict.details).split())
    return f"{named} {details}" if Mistake.SPECIAL_CASE in verdict.mistakes else named or details
