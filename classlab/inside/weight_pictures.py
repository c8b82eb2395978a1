"""Weights as pictures that can be read: blurred, and under each class's outline.

Neighbouring pixels nearly always carry ink together, so training shares a weight among them almost
at random. A stroke is wider than a pixel, and so meets their average, which is what a blur shows.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

import mlcore
from classlab.experiment import sample
from classlab.figures import contours, tiles
from classlab.inside import parts
from classlab.inside.subject import Subject
from mlcore.arrays import Array
from mlcore.data.images import PIXELS

BLUR = 1.0  # Pixels: the standard deviation, which is about half the width of a pen stroke.
OUTLINE_LEVEL = 0.45  # Of the brightest pixel of a class's mean image.
MOST_ROWS = 5000


def blurred(w: Array) -> Array:
    """Each pixel's weight, averaged with its neighbours' under a bell curve."""
    side = len(mlcore.as_images(w))
    bell = np.exp(-0.5 * (np.subtract.outer(*[np.arange(side)] * 2) / BLUR) ** 2)
    bell /= bell.sum(axis=1, keepdims=True)
    return (bell @ w.reshape(side, side) @ bell.T).ravel()


def pictures(W: Array, blur: bool = True) -> list[str]:
    """A picture of each row of weights, which has one or three (colours) for each pixel."""
    planes = W.reshape(len(W), -1, PIXELS)
    planes = np.apply_along_axis(blurred, 2, planes) if blur else planes
    return [_in_colour(w) if len(w) > 1 else parts.weight_image(w[0]) for w in planes]


def _in_colour(w: Array) -> str:
    """Red, green and blue weights as those colours, around a grey that stands for 0."""
    reach = float(np.quantile(np.abs(w), parts.BRIGHTEST)) or 1
    return tiles.png(127.5 * (1 + np.dstack([*mlcore.as_images(w / reach)]).clip(-1, 1)))


def in_colour(subject: Subject) -> bool:
    return subject.rows.train.holds == "pictures"


def outlines(train: mlcore.Dataset, classes: Sequence[int]) -> list[str]:
    """For each of these classes, an SVG path around the ink of its mean image."""
    return [_outlines(train).get(k, "") for k in classes]


@lru_cache(1)
def _outlines(train: mlcore.Dataset) -> dict[int, str]:
    some = train.take(sample(len(train.y), MOST_ROWS))
    means = {k: some.X[some.y == k].mean(axis=0) for k in np.unique(some.y).tolist()}
    return {
        k: contours.level_line(mlcore.as_images(mean), OUTLINE_LEVEL * mean.max())
        for k, mean in means.items()
    }
