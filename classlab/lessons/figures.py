"""Figures that only the lessons use. Their styles are in assets/learn.css."""

import re
from collections.abc import Iterable

import numpy as np
from markupsafe import Markup, escape

from classlab.figures import axes, tiles
from classlab.figures.templates import render
from classlab.lessons.lesson import Prediction
from mlcore.arrays import Array

INK = "currentColor"  # For a line that stands for no class and neither side of the split.
RING = "m-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0"
BLANK = tiles.signed(np.zeros((1, 1)))  # A tile that keeps the place of one to come.


def minus(text: str) -> str:
    """With a true minus sign in each negative number or exponent. Hyphens stay."""
    return re.sub(r"(?<!\w)-(?=\d)|(?<=\de)-", "−", text)


def _written(text: str) -> Markup:
    """Text as HTML, with true minus signs. e^{z} raises, and **x** stresses."""
    html = re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", str(escape(minus(text))))
    return Markup(re.sub(r"\*\*(.*?)\*\*", r"<b>\1</b>", html))


def formula(*steps: tuple[str, str]) -> Markup:
    """Each step in symbols, and then with the current numbers."""
    return render("lessons/formula.html", steps=[map(_written, step) for step in steps])


def score(theta: Array, x: Array) -> str:
    """w·x + b as its two terms, such as "6.90 − 0.08"."""
    return f"{theta[1:] @ x:.2f} {'−' if theta[0] < 0 else '+'} {abs(theta[0]):.2f}"


def captioned(caption: str, figure: str) -> Markup:
    return render("lessons/captioned.html", caption=caption, figure=figure)


def group(*figures: str, styles: Iterable[str] = ()) -> Markup:
    """Figures as one block. `styles` names its classes in the CSS."""
    return render("lessons/group.html", figures=figures, styles=styles)


def beside(*figures: str, layout: str) -> Markup:
    """Figures in a row, or stacked on a narrow screen. `layout` names their widths in the CSS."""
    return group(*figures, styles=["beside", layout])


def pair(left: str, right: str, above: str = "") -> Markup:
    """Two square figures side by side, even on a phone, with something such as scores above."""
    return group(above, beside(group(left), group(right), layout="twin"))


def spotlight(figure: str, start: float, width: float) -> Markup:
    """A figure with a frame over part of its width."""
    return render("lessons/spotlight.html", figure=figure, start=start, width=width)


def gauges(sources: Iterable[str], levels: Array, marked: int) -> Markup:
    """Small images, one with a ring, each above a bar that is filled to its level from 0 to 1."""
    units, across = zip(sources, levels, strict=True), max(5, round(len(levels) ** 0.5))
    return render("lessons/gauges.html", units=units, across=across, marked=marked)


def notice(text: str, style: str = "remark") -> Markup:
    """Sentences, with a paragraph for each line. `style` names their class in the CSS."""
    return render("lessons/notice.html", lines=map(_written, text.splitlines()), style=style)


def verdict(prediction: Prediction, guess: str) -> Markup:
    """Whether the guess was right, and the reason why."""
    answer, why = prediction.right, _written(prediction.why)
    return render("lessons/verdict.html", right=guess == answer, answer=answer, why=why)


def rings(spots: Array) -> Markup:
    """SVG that circles these spots of a plane."""
    return render("lessons/rings.html", path=axes.marks(spots, RING))
