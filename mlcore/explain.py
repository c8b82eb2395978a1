"""Why a model said what it said about one digit."""

import numpy as np

from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.models.convnet import ConvNet


def evidence(model: Classifier, row: Array) -> Array:
    """K × 400: how much each pixel raises each class's score above the average class's.

    It is what the score loses when that pixel is erased. For a linear model, that is w·x exactly.
    """
    inked = np.flatnonzero(row)
    erased = np.tile(row, (len(inked) + 1, 1))
    erased[np.arange(len(inked)), inked] = 0
    Z = model.class_scores(erased)  # The last row is the digit left whole.
    Z = Z - Z.mean(axis=1, keepdims=True)
    result = np.zeros((Z.shape[1], len(row)))
    result[:, inked] = (Z[-1] - Z[:-1]).T
    return result


def nearest(X: Array, row: Array, count: int) -> Array:
    """The rows of X closest to `row`, nearest first, by ‖x − r‖² = ‖x‖² − 2 x·r + a constant."""
    distances = np.vecdot(X, X) - 2 * (X @ row.astype(X.dtype))
    closest = np.argpartition(distances, min(count, len(X)) - 1)[:count]
    return closest[np.argsort(distances[closest])]


def activity(model: Classifier, row: Array) -> list[Array]:
    """Each hidden layer's output: a ConvNet's maps (channels × height × width), then vectors."""
    if len(model.shapes_) == 1:
        return []
    _, trace = model.forward(model.unpack(model.theta_), row[None].astype(model.theta_.dtype))
    stages, inputs = trace if isinstance(model, ConvNet) else ([], trace)
    return [stage.maps[..., 0].transpose(2, 0, 1) for stage in stages] + [A[0] for A in inputs[1:]]
