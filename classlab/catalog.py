"""What the dashboard offers: its data sets, models and optimisers, each listed once."""

from dataclasses import fields
from functools import cache
from typing import NamedTuple

import numpy as np

import mlcore
from mlcore.data.datasets import digit_set
from mlcore.data.toys import SHAPES
from mlcore.optim import optimizers


class Kind(NamedTuple):
    title: str
    model: type[mlcore.Classifier]
    images_only: bool = False

    @property
    def keywords(self) -> list[str]:
        return [keyword.name for keyword in fields(self.model)]


def all_of_mnist() -> mlcore.Dataset:
    train, test = mlcore.load_mnist("train"), mlcore.load_mnist("test")
    return digit_set(np.concatenate([train.X, test.X]), np.concatenate([train.y, test.y]))


MODELS = {
    "one-vs-all": Kind("One-vs-all", mlcore.OneVsAll),
    "softmax": Kind("Softmax", mlcore.Softmax),
    "network": Kind("Neural network", mlcore.NeuralNet),
    "convnet": Kind("ConvNet", mlcore.ConvNet, images_only=True),
}
OPTIMIZERS = {"lbfgs": "L-BFGS"} | {
    name: kind.title for name, kind in optimizers.OPTIMIZERS.items()
}
LOADERS = {
    "digits": ("Course digits", mlcore.load_digits),
    "mnist": ("All of MNIST", all_of_mnist),
    "iris": ("Iris", mlcore.load_iris),
}
DATA = {name: title for name, (title, _) in LOADERS.items()}
DATA |= {shape: shape.capitalize() for shape in SHAPES}
PRETRAINED_TITLES = {
    "reader": "Reader",
    "network": "400-25-10 network",
    "softmax": "Softmax",
    "one-vs-all": "One-vs-all",
}
MNIST_TRAINING_ROWS = 60_000
MNIST_PARTS = slice(MNIST_TRAINING_ROWS), slice(MNIST_TRAINING_ROWS, None)  # Slices copy nothing.

pretrained = cache(mlcore.pretrained)


@cache
def built_in(name: str) -> mlcore.Dataset:
    return LOADERS[name][1]()


def mnist_parts() -> list[mlcore.Dataset]:
    """MNIST's own training and test sets."""
    return [built_in("mnist").take(rows) for rows in MNIST_PARTS]
