"""Grids of numbers, shaded by size: a confusion matrix, weights, and a digit's pixel values."""

from collections.abc import Sequence
from html import escape

import numpy as np

from classlab.figures.colours import NEGATIVE, POSITIVE, TRAINING
from mlcore.arrays import Array

MOST_CLASSES = 25


def confusion(counts: Array, names: Sequence[str], picked: str = "", clickable: bool = True) -> str:
    """True classes down, predictions across. A click on a cell gives "row,column".

    With many classes, only the most confused ones are shown.
    """
    wrong = counts * (1 - np.eye(len(counts), dtype=int))
    shown = np.sort(np.argsort(-(wrong + wrong.T).sum(axis=0), kind="stable")[:MOST_CLASSES])
    labels = [escape(name) for name in names]
    head = "".join(f'<th title="{labels[j]}">{labels[j]}</th>' for j in shown)
    rows = [f"<tr><th></th>{head}</tr>"]
    for i in shown:
        cells = []
        for j in shown:
            hue, most = (TRAINING, counts[i].sum()) if i == j else (POSITIVE, wrong.max())
            shade = f"background: {hue}{int(170 * (counts[i, j] / max(most, 1)) ** 0.6):02x}"
            text = str(counts[i, j] or "·")
            if clickable and counts[i, j]:
                ring = ' class="cl-marked"' if picked == f"{i},{j}" else ""
                name = f"{text} of class {labels[i]} called {labels[j]}"
                text = f'<button data-pick="{i},{j}" aria-label="{name}"{ring}>{text}</button>'
            cells.append(f'<td style="{shade}">{text}</td>')
        rows.append(f'<tr><th title="{labels[i]}">{labels[i]}</th>{"".join(cells)}</tr>')
    caption = "True class down, prediction across"
    if len(shown) < len(counts):
        caption += f" (the {len(shown)} most confused of {len(counts)} classes)"
    return f'<table class="cl-matrix"><caption>{caption}</caption>{"".join(rows)}</table>'


def weights(Theta: Array, units: Sequence[str], inputs: Sequence[str], most: int = 10) -> str:
    """A layer's first units, down, against its first inputs. Orange is positive."""
    reach = np.abs(Theta).max() or 1
    head = "".join(f'<th title="{escape(name)}">{escape(name)}</th>' for name in inputs[:most])
    rows = [f"<tr><th></th>{head}</tr>"]
    for unit, values in zip(units[:most], Theta[:, :most], strict=False):
        cells = (
            f'<td style="background: {POSITIVE if w > 0 else NEGATIVE}'
            f'{int(170 * abs(w) / reach):02x}">{format(w, ".2f" if abs(w) < 100 else ".2g")}</td>'
            for w in values
        )
        rows.append(f'<tr><th title="{escape(unit)}">{escape(unit)}</th>{"".join(cells)}</tr>')
    corner = max(Theta.shape) > most
    caption = f"<caption>A corner of the {len(units)} × {len(inputs)} matrix</caption>" * corner
    return f'<table class="cl-matrix cl-weights">{caption}{"".join(rows)}</table>'


def pixel_values(image: Array, column: int = -1) -> str:
    """A 20 × 20 image with each pixel's value written on it, and one column outlined."""
    cells = []
    for (_, j), value in np.ndenumerate(image):
        grey = round(min(max(value, 0), 1) * 255)
        style = f"background: rgb({grey} {grey} {grey}); color: {'#000' if grey > 130 else '#bbb'}"
        text = f"{value:.1f}".replace("0.", ".").replace("1.0", "1") if abs(value) >= 0.05 else "0"
        ring = ' class="cl-column"' if j == column else ""
        cells.append(f'<div style="{style}" title="{value:.4f}"{ring}>{text}</div>')
    return f'<div class="cl-pixels" role="img" aria-label="Pixel values">{"".join(cells)}</div>'
