"""The course's conventions, which begin and end here.

It counts classes from 1 and labels the digit 0 as 10, so that digit is the last row of its output
layer.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlcore.archive import Refusal
from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.images import PIXELS
from mlcore.linear import OneVsAll
from mlcore.network import NeuralNet


def course_labels(digits: Array) -> Array:
    """Digits 0 to 9 → the course's labels 10, 1, …, 9."""
    return np.where(digits == 0, 10, digits)


def to_thetas(model: Classifier) -> list[Array]:
    """A model's layers as the course stores them."""
    Thetas = model.unpack(model.theta_.astype(np.float64))
    if _reads_digits(model):
        Thetas[-1] = np.roll(Thetas[-1], -1, axis=0)
    return Thetas


def from_thetas(variables: Mapping[str, Any]) -> Classifier:
    """The model in a .mat file's Theta1, Theta2, …, or in its one-vs-all all_theta."""
    names = [f"Theta{layer}" for layer in range(1, len(variables) + 1)]
    Thetas = [variables[name] for name in names if name in variables]
    model: Classifier
    if Thetas:
        model = NeuralNet(tuple(len(T) for T in Thetas[:-1]), "sigmoid", "sigmoid")
    elif "all_theta" in variables:
        model, Thetas = OneVsAll(), [variables["all_theta"]]
    else:
        raise Refusal("The .mat file holds no model: it needs Theta1 and Theta2, or all_theta.")
    Thetas = [np.array(Theta, np.float64, ndmin=2) for Theta in Thetas]
    model.build(Thetas[0].shape[1] - 1, np.arange(len(Thetas[-1])))
    if model.shapes_ != [Theta.shape for Theta in Thetas]:
        raise Refusal("Each Theta needs one more column than the one before it has rows.")
    if _reads_digits(model):
        Thetas[-1] = np.roll(Thetas[-1], 1, axis=0)
    else:
        model.classes_ = model.classes_ + 1
    return model.at(np.concatenate([Theta.ravel() for Theta in Thetas]))


def _reads_digits(model: Classifier) -> bool:
    return model.n_features_in_ == PIXELS and model.classes_.tolist() == list(range(10))
