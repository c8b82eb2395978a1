"""Square graphs in SVG. They sit beside a decision boundary at its size, and change with it."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from classlab.figures import axes
from classlab.figures.axes import Axis
from classlab.figures.boundary import MARKS
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT, TRAINING, colour, symbol
from classlab.figures.templates import render
from classlab.lessons.trained import Trained
from mlcore.arrays import Array


def spots(across: Axis, up: Axis, x: ArrayLike, y: ArrayLike) -> Array:
    """Where these values stand, as shares across and up."""
    return np.column_stack([across.share(np.asarray(x)), up.share(np.asarray(y))])


def strokes(across: Axis, up: Axis, lines: Sequence[Line], width: float = 4) -> Markup:
    """Lines as SVG, to draw over a graph or a plane. A line of one point is a large dot."""
    paths = []
    for line in lines:
        places = spots(across, up, line.x, line.y)
        dots = axes.marks(places) if line.dots or len(places) == 1 else ""
        paths.append((line, axes.line(places), dots, 18 if len(places) == 1 else 2 * width + 1))
    return render("lessons/strokes.html", paths=paths, width=width)


def cells(across: Axis, up: Axis, side: int) -> Array:
    """The centres of a square grid's cells, as values across and up, row by row from the top."""
    shares = (np.arange(side) + 0.5) / side
    x, y = (axis.low + shares * (axis.high - axis.low) for axis in (across, up))
    return np.column_stack([grid.ravel() for grid in np.meshgrid(x, y[::-1])])


def examples(places: Array, classes: Array) -> Markup:
    """SVG with its class's mark at each place."""
    paths = [
        (axes.marks(places[classes == k], MARKS[symbol(k)]), colour(k)) for k in np.unique(classes)
    ]
    return render(
        "lessons/examples.html", marks=render("figures/points.html", paths=paths, hollow=False)
    )


def class_key(names: Sequence[str]) -> Markup:
    keys = [(name, MARKS[symbol(k)], colour(k)) for k, name in enumerate(names)]
    return render("figures/legend.html", keys=keys, notes=[])


def key(lines: Sequence[Line]) -> Markup:
    """Each name, with the first line that has it."""
    named = {line.name: line for line in reversed(lines) if line.name}
    order = dict.fromkeys(line.name for line in lines if line.name)
    return render("lessons/key.html", lines=[named[name] for name in order])


def frame(across: Axis, up: Axis, svg: str, title: str = "", shading: str = "") -> Markup:
    """Labelled axes around some SVG, which is drawn in a square of `axes.SIDE`."""
    parts = {"shading": shading, "title": title, "points": "", "over": svg, "note": ""}
    return render("figures/plane.html", across=across, up=up, **parts)


def graph(across: Axis, up: Axis, lines: Sequence[Line]) -> Markup:
    """Lines against labelled axes, with a key to those that have a name.

    While every line is still a single point, the graph says how to get the rest.
    """
    waiting = all(len(line.x) == 1 for line in lines)
    hint = render("lessons/to_draw.html") if waiting else ""
    return frame(across, up, strokes(across, up, lines) + hint) + key(lines)


def evenly(name: str, labels: Sequence[str]) -> Axis:
    """An axis on which these labels stand at 0, 1, 2 and so on."""
    return Axis(name, -0.4, len(labels) - 0.6, labels)


def accuracies(across: Axis, fits: Sequence[Trained], now: int, seen: range) -> Markup:
    """Both accuracies of models that stand at 0, 1, 2 and so on, with a dot on the present one.

    Only those in `seen` are drawn, so that the graph need not give a prediction away.
    """
    sides = (
        ("training", [fit.training for fit in fits], TRAINING, True),
        ("held out", [fit.held_out for fit in fits], HELD_OUT, False),
    )
    lowest = min(min(shares) for _, shares, *_ in sides)
    lines = [Line(name, seen, [y[i] for i in seen], hue, dashed) for name, y, hue, dashed in sides]
    lines += [Line("", [now], [y[now]], hue) for _, y, hue, _ in sides]
    return graph(across, Axis("Accuracy", lowest - 0.04, 1.02, form=".0%"), lines)
