"""Grids of numbers, shaded by size: a confusion matrix, and a digit's pixel values."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from classlab.figures.colours import RIGHT, WRONG
from classlab.figures.templates import render
from mlcore.arrays import Array

MOST_CLASSES = 25
DEEPEST = 170  # The opacity, of 255, under which text can still be read.


def confusion(
    counts: Array, names: Sequence[str], picked: str = "", clickable: bool = True
) -> Markup:
    """True classes down, predictions across. A click on a cell gives "row,column".

    With many classes, only the most confused ones are shown.
    """
    wrong = counts * (1 - np.eye(len(counts), dtype=int))
    shown = np.sort(np.argsort(-(wrong + wrong.T).sum(axis=0), kind="stable")[:MOST_CLASSES])
    totals, worst = counts.sum(axis=1), wrong.max()

    def shade(i: int, j: int) -> str:
        hue, most = (RIGHT, totals[i]) if i == j else (WRONG, worst)
        return f"{hue}{int(DEEPEST * (counts[i, j] / max(most, 1)) ** 0.6):02x}"

    cells = {"counts": counts, "names": names, "shown": shown.tolist(), "shade": shade}
    return render("figures/confusion.html", picked=picked, clickable=clickable, **cells)


def pixel_values(image: Array, column: int = -1) -> Markup:
    """A 20 × 20 image with each pixel's value written on it, and one column outlined."""
    cells = []
    for (_, j), value in np.ndenumerate(image):
        text = f"{value:.1f}".replace("0.", ".").replace("1.0", "1") if abs(value) >= 0.05 else "0"
        cells.append((round(min(max(value, 0), 1) * 255), f"{value:.4f}", text, j == column))
    return render("figures/pixels.html", cells=cells)
