"""Where one digit of a number ends and the next begins.

A gap alone cannot tell: "11" and a 4 whose strokes do not meet have the same gap. So every way of
cutting the ink between its pieces gets a score,

    Σ digits (log of the reader's best probability − shortness) + Σ cuts (gap − step in baseline),

and the best way wins. Lengths are shares of the tallest digit's height.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from mlcore.arrays import Array

MOST_PIECES = 24  # More than that is a drawing or a page of text, and is left whole.
MOST_IN_A_DIGIT = 4  # Pieces that do not touch each other.
LEAST_FILL = 0.65  # Of the line's height. If every piece is shorter, a digit is in fragments.
SLANTS = np.linspace(-0.3, 0.5, 9)  # A cut may lean as writing does: this far right for each 1 up.
OVERLAP = 0.25  # How far a digit may reach over its neighbour, as the bar of a 5 or a 7 does.
SHORTEST, USUAL_HEIGHT = 0.4, 0.7  # A digit is never under the first, and seldom under the second.
USUAL_GAP = 0.04  # A wider gap speaks for a cut, and a narrower one against it.
USUAL_STEP = 0.25  # Neighbours' feet are seldom further apart in height. A 4's two strokes' are.
SHORT_COST, GAP_GAIN, STEP_COST = 3, 8, 6  # For each unit of length,
MOST_OVERLAP_COST = 0.7  # and in all.


def split(
    pieces: Sequence[Array], as_row: Callable[[list[int]], Array], reader: Any
) -> list[list[int]]:
    """Which pieces make up each digit, from left to right.

    A piece is the [x, y] points of connected ink. `as_row` turns some pieces into a row of 400.
    """
    count = len(pieces)
    whole = [list(range(count))]
    if not 1 < count <= MOST_PIECES:
        return whole
    order = np.argsort([piece[:, 0].mean() for piece in pieces])
    top, bottom = np.array([[pieces[i][:, 1].min(), pieces[i][:, 1].max()] for i in order]).T
    height = max((bottom - top).max(), LEAST_FILL * (bottom.max() - top.min()), 1e-9)
    gaps = _gaps([pieces[i] / height for i in order])
    cuts = [0, *(1 + np.flatnonzero(gaps > -OVERLAP)), count]

    def ends(start: int) -> list[int]:
        return [end for end in cuts if start < end <= start + MOST_IN_A_DIGIT]

    def digit_score(start: int, end: int) -> float:
        tops, bottoms = top[start:end], bottom[start:end]
        tall = min(bottoms.max() - tops.min(), (bottoms - tops).sum()) / height
        if tall < SHORTEST:
            return -np.inf
        best = reader.predict_proba(as_row(order[start:end].tolist())[None]).max()
        return np.log(best) - SHORT_COST * max(USUAL_HEIGHT - tall, 0)

    def cut_score(start: int, cut: int, end: int) -> float:
        step = abs(bottom[start:cut].max() - bottom[cut:end].max()) / height
        gain = max(GAP_GAIN * (gaps[cut - 1] - USUAL_GAP), -MOST_OVERLAP_COST)
        return gain - STEP_COST * max(step - USUAL_STEP, 0)

    @cache
    def best_way(start: int, end: int) -> tuple[float, list[list[int]]]:
        """The best score and digits from `start` on, if the first digit stops at `end`."""
        ways = [(0.0 if end == count else -np.inf, list[list[int]]())]
        for after in ends(end):
            rest, digits = best_way(end, after)
            ways.append((cut_score(start, end, after) + rest, digits))
        rest, digits = max(ways)
        return digit_score(start, end) + rest, [order[start:end].tolist(), *digits]

    if len(cuts) == 2:
        return whole
    total, digits = max(best_way(0, end) for end in {*ends(0), count})
    return digits if np.isfinite(total) else whole


def _gaps(pieces: list[Array]) -> Array:
    """After each piece but the last, the widest clear band between all before and all after."""
    across = [piece[:, :1] + piece[:, 1:] * SLANTS for piece in pieces]
    right = np.maximum.accumulate([x.max(axis=0) for x in across])
    left = np.minimum.accumulate([x.min(axis=0) for x in across[::-1]])[::-1]
    return (left[1:] - right[:-1]).max(axis=1)
