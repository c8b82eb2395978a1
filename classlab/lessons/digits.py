"""Digits to try, and the networks that read them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import BinaryIO

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.figures import tiles
from classlab.lessons import figures
from classlab.lessons.lesson import Control
from mlcore.arrays import Array
from mlcore.data.datasets import digit_set, mnist_images
from mlcore.data.images import PIXELS, shrink
from mlcore.refusal import Refusal

MOST_UNITS = 100
UNSEEN = 500
WHITE = 255  # The grey level of full ink.
HARDER = 10  # Among the samples, the harder example of a digit comes this much later.
CONTROL = Control("Digit", range(2 * HARDER), 3, kind="clicks")


@cache
def samples() -> list[int]:
    """Rows of the course set: a typical example of each digit, then one that splits the vote."""
    digits = catalog.built_in("digits")
    P = catalog.pretrained("one-vs-all").predict_proba(digits.X)
    doubt = np.abs(P[np.arange(len(P)), digits.y] - 0.45)
    groups = [np.flatnonzero(digits.y == k) for k in range(10)]
    typical = [rows[np.argsort(doubt[rows])[len(rows) // 2]] for rows in groups]
    return [int(row) for row in typical + [rows[doubt[rows].argmin()] for rows in groups]]


@cache
def unseen() -> mlcore.Dataset:
    """The first of MNIST's test digits, which no bundled model has learnt, in whole grey levels."""
    images, labels = mnist_images("test")
    X = shrink(images[:UNSEEN] / WHITE).clip(0, 1)
    return digit_set(np.round(X * WHITE) / WHITE, labels[:UNSEEN])


@cache
def picture(row: int) -> str:
    return tiles.ink(mlcore.as_images(catalog.built_in("digits").X[row]))


def picker(chosen: int) -> Markup:
    """The samples, to click on."""
    labels = catalog.built_in("digits").y
    grid = tiles.tiles(
        map(picture, samples()),
        columns=10,
        size=52,
        picks=CONTROL.positions,
        alts=[f"Row {row + 1}, a {labels[row]}" for row in samples()],
        marked=[at == chosen for at in CONTROL.positions],
    )
    return figures.captioned("Click a digit. The second row is harder.", grid)


def cover(images: Sequence[str]) -> Markup:
    """A square number of images, which fill a card of the contents page."""
    return tiles.tiles(images, columns=round(len(images) ** 0.5), size=200)


@lru_cache(8)
def first_layer(model: mlcore.Classifier) -> list[str]:
    """Each unit's 400 weights as a picture."""
    W: Array = model.unpack(model.theta_)[0][:, 1:]
    return [tiles.signed(image, np.quantile(np.abs(image), 0.99)) for image in mlcore.as_images(W)]


@lru_cache(8)
def accuracy(model: mlcore.Classifier) -> float:
    digits = catalog.built_in("digits")
    return model.score(digits.X, digits.y)


def read_network(file: BinaryIO) -> mlcore.NeuralNet:
    """The network in a student's ex3weights.mat."""
    model = mlcore.load(file)
    if not isinstance(model, mlcore.NeuralNet) or len(model.shapes_) != 2:
        raise Refusal("This lesson needs a network with one hidden layer: Theta1 and Theta2.")
    (units, inputs), (K, _) = model.shapes_
    if (inputs - 1, K) != (PIXELS, 10) or units > MOST_UNITS:
        raise Refusal(
            f"This lesson needs 400 inputs, up to {MOST_UNITS} hidden units and 10 outputs, "
            f"not {inputs - 1}-{units}-{K}."
        )
    if (model.activation, model.outputs) != ("sigmoid", "sigmoid"):
        raise Refusal("This lesson needs a network with the sigmoid in both layers.")
    if not np.abs(model.theta_).max() < 1e12:
        raise Refusal("The weights hold a missing, infinite or enormous value.")
    return model
