"""The checker on right solutions in many styles, and on mutations that change their answers."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import students
from benchmarks.measure import Row
from classlab.exercise import Report, report_on

BATCHES = ("first", "second", "third")  # For exercise 3.


def report(files: students.Files) -> Report:
    with TemporaryDirectory() as folder:
        return report_on(students.save(files, Path(folder)))


def trials(files: students.Files, count: int, seed: int) -> Iterator[tuple[str, bool]]:
    """Up to `count` mutations that change the solution's answers, and whether each is caught."""
    before, mutants = students.answers(files), list(students.mutants(files))
    assert before is not None, "The solution's own script must run."
    random.Random(seed).shuffle(mutants)
    for change, mutant in mutants:
        if count and students.differ(before, students.answers(mutant)):
            count -= 1
            yield change, not report(mutant).passed


def cases(count: int = 10, seed: int = 0) -> Iterator[Row]:
    for batch in (*BATCHES, "ex4"):
        solutions = students.solutions(batch)
        passed = sum(report(files).passed for files in solutions.values())
        measured = f"{passed} of {len(solutions)}"
        yield Row(
            f"Right solutions passed, {batch} batch", measured, "all", passed == len(solutions)
        )
        scripts = [files for files in solutions.values() if students.has_script(files)]
        results = [trial for files in scripts for trial in trials(files, count, seed)]
        missed = [change for change, caught in results if not caught]
        print(*(f"Missed: {change}" for change in missed), sep="\n", file=sys.stderr)
        measured = f"{len(results) - len(missed)} of {len(results)}"
        yield Row(
            f"Mutations caught, {batch} batch", measured, "99%", len(missed) <= len(results) / 100
        )
