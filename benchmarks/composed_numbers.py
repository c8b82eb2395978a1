"""Numbers of several digits, put together from drawings of single ones."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from mlcore.arrays import Array

HEIGHT = 100


def composed(digits: Sequence[Sequence[Array]], rng: np.random.Generator) -> list[Array]:
    """The digits side by side, with uneven sizes, gaps, slant and baseline, in shuffled strokes."""
    slant, rise, right = rng.uniform(-0.1, 0.2), rng.uniform(-0.1, 0.1), 0.0
    strokes: list[Array] = []
    for digit in digits:
        size = HEIGHT * rng.uniform(0.75, 1.15) / np.ptp(np.concatenate(digit), axis=0).max()
        lean = size * np.array([[1, 0], [-slant - rng.normal(0, 0.04), 1]])
        leaning = [stroke @ lean for stroke in digit]
        low, high = np.concatenate(leaning).min(axis=0), np.concatenate(leaning).max(axis=0)
        left = right + HEIGHT * rng.uniform(0.1, 0.6)
        baseline = rise * left + HEIGHT * rng.uniform(-0.1, 0.1)
        strokes += [stroke + np.array([left - low[0], baseline - high[1]]) for stroke in leaning]
        right = left + high[0] - low[0]
    return [strokes[i] for i in rng.permutation(len(strokes))]


def scanned(strokes: Sequence[Array], margin: float, line: int) -> Image.Image:
    """Black ink on white, with this margin around it."""
    every = np.concatenate(strokes)
    width, height = (np.ptp(every, axis=0) + 2 * margin).astype(int)
    image = Image.new("L", (width, height), 255)
    for stroke in strokes:
        points = stroke - every.min(axis=0) + margin
        ImageDraw.Draw(image).line(points.ravel().tolist(), 0, line, "curve")
    return image
