"""Figures that only the lessons use. Their styles are in assets/learn.css."""

import re
from collections.abc import Iterable
from html import escape

from classlab.figures.colours import HELD_OUT, TRAINING
from mlcore.arrays import Array


def minus(text: str) -> str:
    """With a true minus sign in each negative number or exponent. Hyphens stay."""
    return re.sub(r"(?<!\w)-(?=\d)|(?<=\de)-", "−", text)


def _written(text: str) -> str:
    """Text as HTML, with true minus signs. e^{z} raises, and **x** stresses."""
    text = re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", minus(escape(text)))
    return re.sub(r"\*\*(.*?)\*\*", r"<b>\1</b>", text)


def formula(*steps: tuple[str, str]) -> str:
    """Each step in symbols, and then with the current numbers."""
    rows = (f"<p><span>{_written(a)}</span> <span>{_written(b)}</span></p>" for a, b in steps)
    return f'<div class="cl-formula">{"".join(rows)}</div>'


def score(theta: Array, x: Array) -> str:
    """w·x + b as its two terms, such as "6.90 − 0.08"."""
    return f"{theta[1:] @ x:.2f} {'−' if theta[0] < 0 else '+'} {abs(theta[0]):.2f}"


def captioned(caption: str, figure: str) -> str:
    return f'<div class="cl-part"><p>{escape(caption)}</p>{figure}</div>'


def beside(*figures: str, layout: str) -> str:
    """Figures in a row, or stacked on a narrow screen. `layout` names their widths in the CSS."""
    return f'<div class="cl-beside cl-{layout}">{"".join(figures)}</div>'


def spotlight(figure: str, start: float, width: float) -> str:
    """A figure with a frame over part of its width."""
    frame = f'<i style="left: {start:.2%}; width: {width:.2%}"></i>'
    return f'<div class="cl-spotlight">{figure}{frame}</div>'


def gauges(sources: Iterable[str], levels: Array, marked: int) -> str:
    """Small images, one with a ring, each above a bar that is filled to its level from 0 to 1."""
    rings = [' class="cl-marked"' * (j == marked) for j in range(len(levels))]
    cells = (
        f'<div{rings[j]}><img src="{source}" alt="Unit {j + 1}: {level:.2f}" style="opacity: '
        f'{0.3 + 0.7 * level:.2f}"><div><i style="width: {level:.0%}"></i></div></div>'
        for j, (source, level) in enumerate(zip(sources, levels, strict=True))
    )
    across = max(5, round(len(levels) ** 0.5))
    return f'<div class="cl-gauges" style="--across: {across}">{"".join(cells)}</div>'


def marks(right: Array, held_out: bool) -> str:
    """A tick or a cross for each example."""
    cells = "".join("<b>✓</b>" if mark else "<i>✗</i>" for mark in right)
    hue, label = HELD_OUT if held_out else TRAINING, f"{right.sum()} of {len(right)} right"
    return (
        f'<div class="cl-marks" style="--hue: {hue}" role="img" aria-label="{label}">{cells}</div>'
    )


def marked_row(table: str, row: int) -> str:
    """A `text.table` with one row picked out, counting from 1."""
    *before, after = table.split("<tr>", row + 1)  # The header is row 0.
    return f'<div class="cl-epochs">{"<tr>".join(before)}<tr aria-current="true">{after}</div>'


def notice(text: str) -> str:
    """What to notice, a paragraph for each line."""
    paragraphs = (f"<p>{_written(line)}</p>" for line in text.splitlines())
    return f'<div class="cl-notice">{"".join(paragraphs)}</div>'
