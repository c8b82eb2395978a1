"""A comparison's figures, for the page and for the report."""

from collections.abc import Mapping, Sequence

from classlab.compare.comparison import Comparison
from classlab.compare.entries import ENTRIES, Choice
from classlab.compare.scoring import Score
from classlab.experiment import Experiment
from classlab.figures.boundary import plane
from classlab.figures.charts import Line
from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.figures.text import percent


def table(comparison: Comparison, choices: Sequence[Choice]) -> str:
    """Each model's figures, above the constructor call that gives them."""
    header, lines = comparison.table(choices)
    rows = zip(lines, map(comparison.call, choices), strict=True)
    return render("compare/table.html", header=header, rows=rows)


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
    if (figure := score.boundary.get(axes)) is None:
        title = f"{choice.title}: {percent(_accuracy(score), 1)}"
        figure = plane(rows.train, rows.held, axes).of(rows.pipeline(score.model), title)
        score.boundary.clear()
        score.boundary[axes] = figure
    return figure
