"""The course's conventions, which begin and end here.

It counts classes from 1 and labels the digit 0 as 10, so that digit is the last row of its output
layer. Its hidden units are sigmoids.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.data.datasets import Dataset
from mlcore.data.features import Branch, Features
from mlcore.data.images import PIXELS
from mlcore.data.pipeline import Pipeline
from mlcore.data.steps import NO_CODE, Fill, MarkMissing, Standardizer, Tame
from mlcore.io.archive import require
from mlcore.models.linear import OneVsAll, Softmax
from mlcore.models.network import NeuralNet
from mlcore.refusal import Refusal

DIGITS = (PIXELS, 10)  # The features and classes of a model that reads digits.


def course_labels(digits: Array) -> Array:
    """Digits 0 to 9 → the course's labels 10, 1, …, 9."""
    return np.where(digits == 0, 10, digits)


def course_order(n: int, K: int) -> Array:
    """The class in each row of the course's output layer, for n features and K classes."""
    return np.roll(np.arange(K), -1 if (n, K) == DIGITS else 0)


def to_thetas(model: Classifier) -> list[Array]:
    """A model's layers as the course stores them."""
    Thetas = model.unpack(model.theta_.astype(np.float64))
    Thetas[-1] = Thetas[-1][course_order(model.n_features_in_, len(model.classes_))]
    return Thetas


def from_thetas(variables: Mapping[str, Any]) -> Any:
    """The model in a .mat file's Theta1, Theta2, …, or in its one-vs-all all_theta.

    Our own exports add `outputs` and `class_names`, and for a pipeline `feature_names` and `fills`.
    """
    names = [f"Theta{layer}" for layer in range(1, len(variables) + 1)]
    Thetas = [variables[name] for name in names if name in variables]
    (outputs,) = _texts(variables.get("outputs", ["sigmoid"]))
    model: Classifier
    if Thetas:
        model = NeuralNet(tuple(len(T) for T in Thetas[:-1]), "sigmoid", outputs)
    elif "all_theta" in variables:
        model, Thetas = Softmax() if outputs == "softmax" else OneVsAll(), [variables["all_theta"]]
    else:
        raise Refusal("The .mat file holds no model: it needs Theta1 and Theta2, or all_theta.")
    require(all(Theta.dtype.kind in "iuf" and np.isfinite(Theta).all() for Theta in Thetas))
    n, K = Thetas[0].shape[1] - 1, len(Thetas[-1])
    if n < 1 or K < 2:
        raise Refusal("The Thetas need a column of biases, weights, and a row for each class.")
    if model.shapes(n, K) != [Theta.shape for Theta in Thetas]:
        raise Refusal("Each Theta needs one more column than the one before it has rows.")
    back = np.argsort(course_order(n, K))
    theta = np.concatenate(
        [Theta.ravel() for Theta in [*Thetas[:-1], Thetas[-1][back]]], dtype=float
    )
    labels: Array = np.arange(K) if (n, K) == DIGITS else np.arange(1, K + 1)
    if "class_names" in variables:
        labels = np.array(_texts(variables["class_names"]))
        require(len(set(labels)) == len(labels) == K)
        labels = labels[back]
    if "feature_names" not in variables:
        whole = all(re.fullmatch("0|[1-9][0-9]{0,17}", str(label)) for label in labels)
        return model.build(n, labels.astype(int) if whole else labels).at(theta)
    features = _features(variables, n)
    return Pipeline(features, model.build(n, np.arange(K)).at(theta), tuple(labels.tolist()))


def _features(variables: Mapping[str, Any], n: int) -> Features:
    """The preparation of n columns that one of our own exports describes beside its Thetas."""
    # Features fitted to the one row of fills will fill with it, and change nothing else.
    fills, columns = np.ravel(variables["fills"]).astype(float), _texts(variables["feature_names"])
    require(len(fills) == len(columns) == n and np.isfinite(fills).all())
    features = Features(standardize=False).fit(Dataset(fills[None], np.zeros(1), (), columns))
    if "lowest" in variables:  # Taming comes with standardising, which the Thetas already hold.
        limits = (np.ravel(variables[name]).astype(float) for name in ("lowest", "highest", "unit"))
        low, high, unit = limits
        require(len(low) == len(high) == len(unit) == n and (low <= high).all() and unit.min() > 0)
        features.standardize = True
        steps = [Tame(low, high, unit), Fill(values=fills), Standardizer(np.zeros(n), np.ones(n))]
        features.branches = [Branch(list(range(n)), steps)]
    if "missing_codes" in variables:
        codes = np.ravel(variables["missing_codes"]).astype(float)
        require(len(codes) == n and np.isfinite(codes).all() and (codes != NO_CODE).any())
        features.missing_codes = dict(zip(columns, codes.tolist(), strict=True))
        features.branches[0].steps.insert(0, MarkMissing(codes))
    return features


def _texts(cells: Any) -> tuple[str, ...]:
    """The texts in a MATLAB cell array."""
    return tuple("".join(np.ravel(cell)) for cell in np.ravel(cells))
