"""What the dashboard offers: its data sets, models and optimisers, each listed once."""

from dataclasses import fields, replace
from functools import cache
from typing import NamedTuple

import numpy as np

import mlcore
from mlcore.datasets import digit_set
from mlcore.files import PRETRAINED
from mlcore.toys import SHAPES


class Kind(NamedTuple):
    title: str
    model: type[mlcore.Classifier]
    images_only: bool = False

    @property
    def keywords(self) -> list[str]:
        return [keyword.name for keyword in fields(self.model)]


MODELS = {
    "one-vs-all": Kind("One-vs-all", mlcore.OneVsAll),
    "softmax": Kind("Softmax", mlcore.Softmax),
    "network": Kind("Neural network", mlcore.NeuralNet),
    "convnet": Kind("ConvNet", mlcore.ConvNet, images_only=True),
}
OPTIMIZERS = {"lbfgs": "L-BFGS", "gd": "Gradient descent", "momentum": "Momentum", "adam": "Adam"}
DATA = {"digits": "Course digits", "mnist": "All of MNIST", "iris": "Iris"} | {
    shape: shape.capitalize() for shape in SHAPES
}
PRETRAINED_TITLES = dict(
    zip(PRETRAINED, ["Reader", "400-25-10 network", "Softmax", "One-vs-all"], strict=True)
)
MNIST_TRAINING_ROWS = 60_000

pretrained = cache(mlcore.pretrained)


@cache
def built_in(name: str) -> mlcore.Dataset:
    """A data set that ships with the project. "mnist" is the training rows, then the test rows."""
    if name == "mnist":
        train, test = mlcore.load_mnist("train"), mlcore.load_mnist("test")
        return digit_set(np.concatenate([train.X, test.X]), np.concatenate([train.y, test.y]))
    return {"digits": mlcore.load_digits, "iris": mlcore.load_iris}[name]()


def mnist_parts() -> tuple[mlcore.Dataset, mlcore.Dataset]:
    """MNIST's own training and test sets, sharing memory with the whole."""
    whole, cut = built_in("mnist"), MNIST_TRAINING_ROWS
    return (
        replace(whole, X=whole.X[:cut], y=whole.y[:cut]),
        replace(whole, X=whole.X[cut:], y=whole.y[cut:]),
    )
