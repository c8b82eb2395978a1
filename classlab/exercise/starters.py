"""The starters, and which of them a piece of work answers."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from classlab.exercise import folders
from classlab.exercise.ex3.exercise import EX3
from classlab.exercise.ex3.regression import SIGMOID
from classlab.exercise.ex4.exercise import EX4
from classlab.exercise.parameters import spelling
from classlab.exercise.tasks import Exercise
from mlcore.refusal import Refusal

EXERCISES = {exercise.number: exercise for exercise in (EX3, EX4)}
DEFINED = re.compile(r"def +(\w+) *\(")  # Also in a notebook's JSON, or beside a syntax error.
# What each sign weighs: a function's name, one that only this exercise uses, and the exercise's
# number in the file's path or data.
NAME, DISTINCTIVE_NAME, NUMBER = 2, 4, 3
SHARED = {SIGMOID.name}
CLEAR = 5  # A file with this much weight is an answer in itself, and not only a helper.
BESIDE = 2 * CLEAR  # With this much, it is one even beside a fuller answer to the other exercise.

Weights = dict[int, int]  # By the exercise's number.


def for_names(names: Collection[str]) -> list[int]:
    """The exercises that functions with these names may answer."""
    return _answered([_weights(names, ())])


def for_path(path: Path) -> list[int]:
    """The exercises that a file or folder may answer. All of them, if nothing shows which."""
    folder = path if path.is_dir() else path.resolve().parent
    return _answered(
        [
            _weights(
                DEFINED.findall(file.read_text("utf-8", "replace")),
                folders.numbers_of(file, folder),
            )
            for file in folders.files(path)
        ]
    )


def with_tasks(names: Collection[str], chosen: int | None) -> int | None:
    """The `chosen` exercise, or else the only one that has these tasks."""
    tasks = {
        number: [task.name for task in exercise.tasks if not task.part_of]
        for number, exercise in EXERCISES.items()
        if chosen in (None, number)
    }
    fitting = [number for number, known in tasks.items() if set(names) <= set(known)]
    if not fitting:
        lists = "; ".join(f"exercise {n} has {', '.join(known)}" for n, known in tasks.items())
        unknown = [name for name in names if not any(name in known for known in tasks.values())]
        cause = "".join(f"There is no “{name}”. " for name in unknown[:1])
        raise Refusal(f"{cause}Name functions of one starter: {lists}.")
    return fitting[0] if len(fitting) == 1 else None


def tasks_in(code: str) -> set[str]:
    """The tasks, of either starter, for which this script or notebook names a function."""
    names = DEFINED.findall(code)
    return {task for exercise in EXERCISES.values() for task in _tasks_named(exercise, names)}


def _weights(names: Collection[str], numbers: Collection[int]) -> Weights:
    return {
        number: len(_tasks_named(exercise, names) - SHARED)
        * (DISTINCTIVE_NAME if exercise.distinctive else NAME)
        + NUMBER * (number in numbers)
        for number, exercise in EXERCISES.items()
    }


def _tasks_named(exercise: Exercise, names: Collection[str]) -> set[str]:
    words = [spelling(name) for name in names]
    return {t.name for t in exercise.tasks if any(re.fullmatch(t.names, word) for word in words)}


def _answered(files: list[Weights]) -> list[int]:
    clear = {n for file in files for n in _heaviest(file) if file[n] >= CLEAR}
    clear |= {n for file in files for n in file if file[n] >= BESIDE}
    return sorted(clear or _heaviest({n: sum(file[n] for file in files) for n in EXERCISES}))


def _heaviest(weights: Weights) -> Iterable[int]:
    return [number for number, weight in weights.items() if weight == max(weights.values())]
