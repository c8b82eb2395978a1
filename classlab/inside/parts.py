"""Figures that several families of models share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures import examples, pictures, text, tiles
from classlab.figures.axes import Axis
from classlab.figures.boundary import MARKS
from classlab.figures.colours import GREY, NEGATIVE, POSITIVE
from classlab.figures.templates import render
from classlab.figures.text import chance, count, signed
from classlab.inside.subject import Focus, Subject
from mlcore.arrays import Array

MOST_BARS, MOST_COLUMNS, MOST_TERMS = 10, 12, 8
INK = "currentColor"  # The theme's text colour.
BRIGHTEST = 0.99  # The quantile of a weight image that gets full colour, so no one pixel dims it.


class Stroke(NamedTuple):
    """An SVG path, whose width is in pixels of the screen."""

    path: str
    colour: str = INK
    width: float = 2
    dashed: bool = False
    fill: str = "none"
    opacity: float = 1


def strongest(strength: Array, most: int) -> Array:
    """The places of the largest values, in their own order."""
    return np.sort(np.argsort(-strength, kind="stable")[:most])


def strokes(paths: Iterable[Stroke]) -> Markup:
    return render("inside/strokes.html", strokes=paths)


def plot(
    across: Axis, up: Axis | None, paths: Iterable[Stroke], alt: str, over: str = ""
) -> Markup:
    """Paths between axes. `over` is more SVG markup."""
    return render("inside/plot.html", across=across, up=up, svg=strokes(paths) + over, alt=alt)


def legend(keys: Iterable[tuple[str, str]], notes: Sequence[str] = ()) -> Markup:
    """A square of each (name, colour)."""
    squares = [(name, MARKS["rect"], hue) for name, hue in keys]
    return render("figures/legend.html", keys=squares, notes=notes)


def leading_classes(focus: Focus, most: int) -> tuple[list[int], str]:
    """The classes to draw, and a note if they are not all."""
    K = len(focus.ranking)
    note = f"These are the {most} of {K:,} classes that matter most to the example. " * (most < K)
    return sorted(focus.ranking[:most]), note


def first_classes(subject: Subject, most: int) -> tuple[list[int], str]:
    """The classes to draw where there is no example, and a note if they are not all."""
    K = len(subject.names)
    return [*range(min(most, K))], f"These are the first {most} of {K:,} classes. " * (most < K)


def tally(subject: Subject, classes: Array, noun: str) -> Markup:
    """A bar for how often each class is among these."""
    counts = np.bincount(classes, minlength=len(subject.names))
    return class_bars(subject, counts / len(classes), [count(n, noun) for n in counts])


def class_bars(subject: Subject, shares: Array, labels: Sequence[str] = ()) -> Markup:
    """A bar for each of the classes with the largest shares, and one for all the rest."""
    order = [k for k in np.argsort(-shares, kind="stable").tolist() if shares[k] > 0]
    bars = [
        (
            subject.names[k],
            subject.colours[k],
            shares[k],
            labels[k] if labels else chance(shares[k]),
        )
        for k in order[:MOST_BARS]
    ]
    if rest := order[MOST_BARS:]:
        share = shares[rest].sum()
        bars.append((count(len(rest), "other"), GREY, share, chance(share)))
    return render("inside/bars.html", bars=bars)


def ink_tiles(X: Array, captions: Sequence[str] = (), size: int = 64) -> Markup:
    return tiles.tiles(map(tiles.ink, mlcore.as_images(X)), captions, size=size)


def fitted_tiles(
    subject: Subject, rows: Array, captions: Sequence[str] = (), size: int = 64
) -> Markup:
    """Some of the images, photos or doodles that the model was fitted to."""
    if subject.pictured:
        return tiles.tiles(pictures.sources(subject.rows.train, rows), captions, size=size)
    return ink_tiles(subject.rows.X[rows], captions, size)


def weight_image(w: Array) -> str:
    """A weight for each pixel, as a picture."""
    return tiles.signed(mlcore.as_images(w), float(np.quantile(np.abs(w), BRIGHTEST)))


def rows_table(
    data: mlcore.Dataset, lead: Mapping[str, Sequence[str]], first: Sequence[int] = ()
) -> Markup:
    """Rows in their own units, after the `lead` columns. The `first` features come first."""
    shown = list(dict.fromkeys([*first, *range(len(data.feature_names))]))[:MOST_COLUMNS]
    lines = (
        [*start, data.class_names[k], *(examples.cell(data, j, row[j]) for j in shown)]
        for row, k, *start in zip(data.X, data.y, *lead.values(), strict=True)
    )
    header = [*lead, "Label", *(data.feature_names[j] for j in shown)]
    return text.table(header, lines, height=320)


def ledger(focus: Focus, start: tuple[str, float], terms: Array) -> Markup:
    """How the answer's lead over its rival adds up: from `start`, by a term for each input."""
    subject, given = focus.subject, focus.example.X[0]
    largest, rest = np.split(np.argsort(-np.abs(terms), kind="stable"), [MOST_TERMS])
    lines = [(start[0], "", start[1])]
    if subject.images:
        lines += [(f"pixels for {subject.names[focus.answer]}", "", terms[terms > 0].sum())]
        lines += [(f"pixels for {subject.names[focus.rival]}", "", terms[terms < 0].sum())]
    else:
        inputs = subject.inputs
        lines += [(inputs.names[j], inputs.value(j, focus.x, given), terms[j]) for j in largest]
        lines += [(count(len(rest), "other feature"), "", terms[rest].sum())] * bool(len(rest))
    lines.append(("Total", "", start[1] + terms.sum()))
    reach = max(abs(amount) for *_, amount in lines) or 1
    rows = [(name, value, signed(amount), amount / reach) for name, value, amount in lines]
    sides = [(subject.names[k], subject.colours[k]) for k in (focus.rival, focus.answer)]
    if not subject.images:
        return render("inside/ledger.html", rows=rows, sides=sides)
    sides = [(name, hue) for (name, _), hue in zip(sides, (NEGATIVE, POSITIVE), strict=True)]
    return _pixel_terms(focus, terms) + render("inside/ledger.html", rows=rows, sides=sides)


def _pixel_terms(focus: Focus, terms: Array) -> Markup:
    """The example, and beside it each pixel in the colour of the side that it speaks for."""
    answer, rival = (focus.subject.names[k] for k in (focus.answer, focus.rival))
    sources = [tiles.ink(mlcore.as_images(focus.x)), weight_image(terms)]
    captions = ["The example", f"Green speaks for {answer}, pink for {rival}"]
    return tiles.tiles(sources, captions, columns=2, size=170)
