"""Find the labels that a function predicts, when it only returns or prints its accuracy."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from classlab.exercise import answers
from classlab.exercise.tasks import Task, Values
from mlcore.arrays import Array

NUMBER = re.compile(r"\d+\.?\d*")
SPOILT = 4  # One label in this many is changed, to see which of its numbers is the accuracy.

Scorer = Callable[[Array], tuple[Any, str]]  # From true labels to what it returns and prints.


def labels_behind(task: Task, case: Values, score: Scorer) -> Array | None:
    """The labels on which it scores 100%, among the right ones and those of each known mistake."""
    for labels in _possible(task, case):
        wholes = (1, 100, len(labels))  # A share, a percentage or a count.
        said = _numbers(*score(labels))
        if not said:
            break
        if np.isin(said, wholes).any():
            spoilt = labels.copy()
            spoilt[::SPOILT] = np.where(labels[::SPOILT] == 1, 2, 1)
            kept = np.mean(spoilt == labels)
            pairs = zip(said, _numbers(*score(spoilt)), strict=False)
            if any(was in wholes and np.isclose(now, kept * was) for was, now in pairs):
                return labels.astype(float)
    return None


def _possible(task: Task, case: Values) -> Iterator[Array]:
    right = answers.expected(task, case).astype(int)
    yield right
    yield right % task.labels
    for mistake in task.mistakes:
        labels = answers.expected(task, case, [mistake])
        if np.shape(labels) == right.shape:
            yield labels.astype(int)


def _numbers(result: Any, printed: str) -> list[float]:
    returned = [float(part) for part in answers.parts(result) if not part.ndim]
    text = f"{result} {printed}" if isinstance(result, str) else printed
    return returned + [float(number) for number in NUMBER.findall(text)]
