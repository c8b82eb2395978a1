"""`classlab mark`: mark a class's homework. This runs the students' code."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from classlab.cli.check import add_exercise_option
from classlab.cli.output import progress, say
from classlab.marking import saving, submissions, unpacking
from classlab.marking.entries import Submission
from classlab.marking.marks import Mark, mark_all
from classlab.marking.supervising import Limits
from mlcore.refusal import Refusal

MISTAKES_SHOWN = 5
LEAST_MEGABYTES = 200  # Python, NumPy and SciPy take about half of this.


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "This runs the students' code, which can do whatever you can on this computer."
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="or a learning platform's zip")
    parser.add_argument("--out", type=Path, default=Path("marks.csv"), help="default: marks.csv")
    add_exercise_option(parser)
    parser.add_argument(
        "--only",
        type=lambda names: names.lower().replace(",", " ").split(),
        default=[],
        metavar="FUNCTIONS",
        help="mark just these, such as precision,recall",
    )
    parser.add_argument(
        "--seconds",
        type=float,
        default=Limits.seconds,
        help="processor time for a call that trains; others get a third (default: %(default)s)",
    )
    parser.add_argument(
        "--memory",
        type=int,
        default=Limits.megabytes,
        metavar="MB",
        help="for each student (default: %(default)s)",
    )


def run(args: Namespace) -> int:
    if not (0 < args.seconds < float("inf") and args.memory >= LEAST_MEGABYTES):
        raise Refusal(f"Give --seconds a number above 0, and --memory at least {LEAST_MEGABYTES}.")
    saving.require_writable(args.out)
    found, left_out = submissions.by_student(unpacking.read(args.folder))
    if not found:
        raise Refusal(f"There is no student's work in {args.folder}.")
    with progress("Marking") as advance:
        limits = Limits(args.seconds, args.memory)
        marks = mark_all(found, limits, args.exercise, advance, args.only)
    saved = saving.save(marks, args.out)

    marked = sum(mark.score is not None for mark in marks)
    say(f"Marked {marked} of {len(marks)}. The marks are in {saved.sheet}.")
    say(*_other_exercises(marks))
    if provisional := sum(mark.is_provisional for mark in marks):
        say(f"For {provisional} of them the mark is not final: some work needs marking by hand.")
    say(f"Each student's feedback is in {saved.feedback}.")
    say(*(f"What was there before is now {path}." for path in saved.earlier))
    if left_out:
        say(f"Left out, as no student's work: {', '.join(left_out)}.")
    if noted := [f"  {_who(m.submission, found)}: {' '.join(m.notes)}" for m in marks if m.notes]:
        say("", "To look at:", *noted)
    if mistakes := saving.mistake_lines(marks)[:MISTAKES_SHOWN]:
        say("", "The commonest mistakes:", *(f"  {line}" for line in mistakes))
    return 0


def _other_exercises(marks: list[Mark]) -> list[str]:
    """Students may hand in their whole folder, with last week's exercise in it."""
    reports = [mark.report for mark in marks if mark.report is not None and mark.report.written]
    both = Counter((report.exercise, other) for report in reports for other in report.alternatives)
    return [
        f"The marks are for exercise {marked}. The work of {count} may also answer exercise "
        f"{other}: to mark that, add --exercise {other}."
        for (marked, other), count in both.items()
        if count > len(reports) / 2
    ]


def _who(one: Submission, everyone: list[Submission]) -> str:
    """Their name, and what tells them from others who have it."""
    if sum(other.student == one.student for other in everyone) == 1:
        return one.student
    return f"{one.student} ({one.id or ', '.join(one.sources)})"
