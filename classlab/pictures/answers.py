"""A model's answers for new pictures or doodles."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classlab.pictures import sources
from classlab.pictures.examples import Progress
from classlab.pictures.network import network_for
from classlab.pictures.sources import Item, Source
from mlcore import Pipeline, Refusal
from mlcore.arrays import Array

TAKES = {
    "pictures": "a picture, or a folder or zip of them",
    "doodles": "a .jsonl file with the strokes of a doodle on each line",
}


class Answer(NamedTuple):
    """What a model says of one item."""

    item: Item
    prediction: str
    probability: float
    probabilities: Array  # For each of the model's `classes_`.
    picture: bytes


def source_for(model: Pipeline, given: Path | bytes, name: str = "") -> Source:
    """What is in a file or folder, if it is the kind of example that the model takes."""
    source = sources.find(given, name)
    if not (source and source.holds == model.holds and source.items):
        raise Refusal(f"This model was trained on {model.holds}, so it needs {TAKES[model.holds]}.")
    return source


def answers(model: Pipeline, source: Source, progress: Progress = bool) -> Iterator[Answer]:
    """Those that cannot be read are added to the source's `skipped`."""
    for item, example in source.opened(network_for(model), progress):
        with np.errstate(over="ignore", invalid="ignore"):
            (k,), (P,) = model.answer_prepared(model.prepare(example.row[None]))
        yield Answer(item, str(model.classes_[k]), float(P[k]), P, example.picture)


def with_notes(
    model: Pipeline, content: bytes, name: str, progress: Progress
) -> tuple[list[Answer], list[str]]:
    """Every answer for an uploaded file, and what was skipped."""
    source = source_for(model, content, name)
    return list(answers(model, source, progress)), source.notes()
