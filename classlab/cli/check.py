"""`classlab check`: check a student's exercise."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlab.cli.output import say
from classlab.cli.patterns import expanded
from classlab.exercise import Report, report_on
from classlab.exercise.starters import EXERCISES
from mlcore.refusal import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a Python file, a notebook, a folder or a zip"
    )
    parser.add_argument("--json", action="store_true", help="print one object for each path")
    add_exercise_option(parser)


def add_exercise_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--exercise",
        type=int,
        choices=list(EXERCISES),
        help="default: the one that the work answers",
    )


def run(args: Namespace) -> int:
    sys.unraisablehook = lambda _: None  # A student's half-made objects may fail as they are freed.
    passed, paths = True, expanded(args.paths)
    for path in paths:
        try:
            report = report_on(Path(path), args.exercise)
        except (Refusal, OSError) as error:
            say(str(error), aside=True)
            passed = False
            continue
        if args.json:
            say(json.dumps(_summary(path, report)))
        else:
            heading = [f"== {path}"] if len(paths) > 1 else []
            say(*heading, *str(report).split("\n"))
        passed &= report.passed
    return 0 if passed else 1


def _summary(path: str, report: Report) -> dict[str, object]:
    verdicts = report.verdicts.items()
    return {
        "file": path,
        "exercise": report.exercise,
        "verdicts": {name: verdict.status.lower() for name, verdict in verdicts},
        "mistakes": {name: [m.value for m in v.mistakes] for name, v in verdicts if v.mistakes},
        "reasons": {name: "\n".join(v.details) for name, v in verdicts if v.blocked},
        "unchecked": report.unchecked,
        "notes": report.notes,
        "trouble": report.trouble,
        "passed": report.passed,
    }
