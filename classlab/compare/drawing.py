"""Each compared model's picture: its boundary or, for messages, its most telling words."""

from collections.abc import Callable
from operator import call

from classlab.catalog.kinds import ByArea
from classlab.compare.entries import Choice
from classlab.compare.scoring import Score
from classlab.experiment import Experiment
from classlab.figures import words
from classlab.figures.boundary import best_axes, plane
from classlab.runtime.parcels import Sealed

Axes = tuple[int, int] | None
MOST_KEPT = 4  # Pictures of one model, which a whole class may share.


def first_picture(
    rows: Experiment, choice: Choice, score: Score, compute: Callable[..., str]
) -> None:
    """Draw the one that the page opens with, if these rows have any."""
    if rows.train.holds == "table":
        picture(rows, choice, score, best_axes(rows.train), compute)
    elif rows.train.messages:
        picture(rows, choice, score, None, compute)


def picture(
    rows: Experiment, choice: Choice, score: Score, axes: Axes, compute: Callable[..., str] = call
) -> str:
    """The picture over these axes. If it is not kept, `compute(function, *arguments)` draws it."""
    if (found := score.pictures.get(axes)) is None:
        found = compute(_draw, rows, score.model, choice.entry.by_area, axes)
        if len(score.pictures) >= MOST_KEPT:
            score.pictures.clear()
        score.pictures[axes] = found
    return found


def _draw(rows: Experiment, model: Sealed, by_area: ByArea, axes: Axes) -> str:
    pipeline = rows.pipeline(model.open())
    if not axes:
        return words.telling(pipeline, rows.X, most=5)
    return plane(rows.train, rows.held, axes).suiting(by_area).of(pipeline)
