"""Rows of 400 or 784 pixels, in any order and range, as the course's upright 20 × 20 digits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from classlab.tables.table import Column
from mlcore import pretrained
from mlcore.arrays import Array, pieces
from mlcore.data.images import MNIST_SIDE, PIXELS, shrink, unroll
from mlcore.refusal import Refusal

COUNTS = (PIXELS, MNIST_SIDE**2)
ORDERS = ("rows", "columns")
PIECE = 500  # So few images stay in the processor's cache.
SAMPLE = 300


@dataclass(frozen=True)
class Pixels:
    """How a file's rows hold images: their order, and the values of paper and of ink."""

    order: str  # Whether an image is unrolled by "rows", or by "columns" as MATLAB does it.
    paper: float = 0.0  # The values of the background and of full ink.
    ink: float = 1.0
    ten_is_zero: bool = False  # The course's label for the digit 0.

    def rows(self, columns: Sequence[Column], chosen: Array | slice = slice(None)) -> Array:
        """These columns as rows of 400, as in `mlcore.load_digits`. A missing pixel is paper."""
        if self.paper == self.ink:
            raise Refusal("Paper and ink need different values.")
        raw = np.array([column.numbers[chosen] for column in _in_order(columns)]).T
        side, X = isqrt(len(columns)), np.empty((len(raw), PIXELS))
        for rows in pieces(len(raw), PIECE):
            piece = np.nan_to_num(raw[rows], nan=self.paper).clip(-1e30, 1e30)
            images = ((piece - self.paper) / (self.ink - self.paper)).reshape(-1, side, side)
            images = images if self.order == "rows" else images.mT
            X[rows] = shrink(images) if side == MNIST_SIDE else unroll(images)
        return X

    def describe(self, count: int) -> str:
        side = isqrt(count)
        return (
            f"Each row is a {side} × {side} image, stored by {self.order}, with {self.paper:g} for "
            f"paper and {self.ink:g} for ink{', and is shrunk to 20 × 20' * (count != PIXELS)}."
        )


def usual_order(count: int) -> str:
    """The course stores its 400 pixels by columns, and MNIST its 784 by rows."""
    return "columns" if count == PIXELS else "rows"


def could_be_pixels(columns: Sequence[Column]) -> bool:
    return len(columns) in COUNTS and all(column.numeric for column in columns)


def look_like_pixels(columns: Sequence[Column]) -> bool:
    """In an image, a pixel is more like the one in the next line than one half a line away."""
    if not could_be_pixels(columns):
        return False
    if all(re.match(r"(?i)pi?x", column.name) for column in columns):
        return True
    X, side = _sample(columns), isqrt(len(columns))
    below, across = (np.abs(X[:, lag:] - X[:, :-lag]).mean() for lag in (side, side // 2))
    return bool(below < 0.8 * across)


def guess_pixels(columns: Sequence[Column], label: Column | None = None) -> Pixels:
    """The range by the values, and the order by which way up a trained network reads the digits."""
    X = _sample(columns)
    low, high = float(X.min()), float(X.max())
    if low > -0.4 and high < 1.4:  # The course's digits overshoot a little.
        low, high = 0.0, 1.0
    elif low >= 0 and 100 < high <= 255:
        low, high = 0.0, 255.0
    elif low == high:
        high += 1
    if np.median(X[:, [0, isqrt(len(columns)) - 1, -1]]) > (low + high) / 2:  # White corners.
        low, high = high, low
    usual_first = sorted(ORDERS, key=lambda order: order != usual_order(len(columns)))
    guesses = [Pixels(order, low, high) for order in usual_first]
    chosen, network = _spread(len(columns[0].numbers)), pretrained("network")
    beliefs = [network.predict_proba(guess.rows(columns, chosen)) for guess in guesses]
    if label is None:
        sure = [P.max(axis=1).mean() for P in beliefs]
        return guesses[int(sure[1] > sure[0] + 0.25 / np.sqrt(len(X)))]
    if not label.numeric or not set(label.distinct_numbers) <= set(range(11)):
        return guesses[0]
    labels = label.numbers[chosen]
    right = [np.mean(P.argmax(axis=1) == labels % 10) for P in beliefs]
    shifted = [np.mean(P.argmax(axis=1) == labels - 1) for P in beliefs]  # 1 to 10 for 0 to 9.
    turned = max(right[1], shifted[1]) > max(right[0], shifted[0], 0.5)
    tens = 10 in label.distinct_numbers and 0 not in label.distinct_numbers
    digits = max(right) > 0.5 or (len(columns) == PIXELS and max(shifted) <= 0.5)
    return replace(guesses[int(turned)], ten_is_zero=bool(tens and digits))


def _in_order(columns: Sequence[Column]) -> Sequence[Column]:
    """Columns named pixel0, pixel1, … go by their numbers, wherever they stand."""
    matches = [re.fullmatch(r"(?i)pi?x\D*(\d{1,9})", column.name) for column in columns]
    numbers = [int(match[1]) for match in matches if match]
    return [columns[j] for j in np.argsort(numbers)] if len(numbers) == len(columns) else columns


def _spread(m: int) -> Array:
    return np.unique(np.linspace(0, m - 1, SAMPLE).astype(int))


def _sample(columns: Sequence[Column]) -> Array:
    chosen = _spread(len(columns[0].numbers))
    X = np.array([column.numbers[chosen] for column in _in_order(columns)]).T
    return np.nan_to_num(X).clip(-1e30, 1e30)
