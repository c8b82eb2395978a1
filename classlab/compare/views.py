"""A comparison's figures, for the page and for the report."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from classlab.compare.entries import ENTRIES, Choice
from classlab.compare.scoring import Score
from classlab.experiment import Experiment
from classlab.figures.boundary import plane
from classlab.figures.charts import Line
from classlab.figures.colours import colour
from classlab.figures.text import percent

_drawn: WeakKeyDictionary[Score, tuple[tuple[int, int], str]] = WeakKeyDictionary()


def _accuracy(score: Score) -> float:
    return score.accuracy if score.held_accuracy is None else score.held_accuracy


def against_time(scores: Mapping[Choice, Score]) -> list[Line]:
    """A dot for each model, in that model's own colour."""
    order = list(ENTRIES)
    return [
        Line(c.title, [s.fit_seconds], [_accuracy(s)], colour(order.index(c.entry)), dots=True)
        for c, s in scores.items()
    ]


def boundaries(rows: Experiment, scores: Mapping[Choice, Score], axes: tuple[int, int]) -> str:
    figures = "".join(_boundary(rows, axes, choice, score) for choice, score in scores.items())
    return f'{plane(rows.train, rows.held, axes).legend()}<div class="cl-multiples">{figures}</div>'


def _boundary(rows: Experiment, axes: tuple[int, int], choice: Choice, score: Score) -> str:
    if _drawn.get(score, [None])[0] != axes:
        title = f"{choice.title}: {percent(_accuracy(score), 1)}"
        _drawn[score] = (
            axes,
            plane(rows.train, rows.held, axes).of(rows.pipeline(score.model), title),
        )
    return _drawn[score][1]
