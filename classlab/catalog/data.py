"""The built-in data sets."""

from functools import cache

import numpy as np

import mlcore
from mlcore.data.datasets import digit_set
from mlcore.data.toys import SHAPES

MNIST_TRAINING_ROWS = 60_000
MNIST_PARTS = slice(MNIST_TRAINING_ROWS), slice(MNIST_TRAINING_ROWS, None)  # Slices copy nothing.


def all_of_mnist() -> mlcore.Dataset:
    train, test = mlcore.load_mnist("train"), mlcore.load_mnist("test")
    return digit_set(np.concatenate([train.X, test.X]), np.concatenate([train.y, test.y]))


LOADERS = {
    "digits": ("Handwritten digits", mlcore.load_digits),
    "mnist": ("All of MNIST", all_of_mnist),
    "iris": ("Iris", mlcore.load_iris),
    "penguins": ("Penguins", mlcore.load_penguins),
    "wine": ("Wine", mlcore.load_wine),
    "breast-cancer": ("Breast cancer", mlcore.load_breast_cancer),
}
DATA = {name: title for name, (title, _) in LOADERS.items()}
DATA |= {shape: shape.capitalize() for shape in SHAPES} | {"xor": "XOR"}


@cache
def built_in(name: str) -> mlcore.Dataset:
    return LOADERS[name][1]()


def mnist_parts() -> list[mlcore.Dataset]:
    """MNIST's own training and test sets."""
    return [built_in("mnist").take(rows) for rows in MNIST_PARTS]
