"""Why a model said what it said about one digit."""

from typing import Any

import numpy as np

from mlcore.arrays import Array, squared_distances
from mlcore.data.images import SIDE, unroll
from mlcore.models.convnet import ConvNet
from mlcore.models.network import NeuralNet

TRIALS, PATCH = 400, 4  # How many copies lose patches at random, and a patch's side in pixels.


def has_smooth_scores(model: Any) -> bool:
    """Whether a model's scores move with every pixel. Votes and trees' leaves do not."""
    return hasattr(model, "gradient")


def evidence(model: Any, row: Array) -> Array:
    """K × 400: how much each pixel speaks for each class, for any model with `predict_proba`."""
    return _by_pixels(model, row) if has_smooth_scores(model) else _by_patches(model, row)


def _by_pixels(model: Any, row: Array) -> Array:
    """What each class's score, above the average class's, loses when one pixel is erased.

    For a linear model, that is w·x exactly.
    """
    inked = np.flatnonzero(row)
    erased = np.tile(row, (len(inked) + 1, 1))
    erased[np.arange(len(inked)), inked] = 0
    Z = model.class_scores(erased)  # The last row is the digit left whole.
    Z = Z - Z.mean(axis=1, keepdims=True)
    result = np.zeros((Z.shape[1], len(row)))
    result[:, inked] = (Z[-1] - Z[:-1]).T
    return result


def _by_patches(model: Any, row: Array) -> Array:
    """The covariance of each class's probability with each pixel's ink, as patches are erased.

    Each copy loses a third of its patches, which is enough to change a vote.
    """
    rng, cells = np.random.default_rng(0), SIDE // PATCH + 1
    grids = (rng.random((TRIALS, cells, cells)) > 1 / 3).repeat(PATCH, 1).repeat(PATCH, 2)
    shifts = rng.integers(PATCH, size=(TRIALS, 2))
    kept = [grids[i, y : y + SIDE, x : x + SIDE] for i, (y, x) in enumerate(shifts.tolist())]
    X = row * unroll(np.array(kept))
    P = model.predict_proba(X)
    return (P - P.mean(axis=0)).T @ X / TRIALS


def nearest(X: Array, row: Array, count: int) -> Array:
    """The rows of X closest to `row`, nearest first."""
    distances = squared_distances(X, row[None].astype(X.dtype))[:, 0]
    closest = np.argpartition(distances, min(count, len(X)) - 1)[:count]
    return closest[np.argsort(distances[closest])]


def activity(model: Any, row: Array) -> list[Array]:
    """Each hidden layer's output: a ConvNet's maps (channels × height × width), then vectors."""
    if not isinstance(model, NeuralNet):
        return []
    trace: Any = model.forward(model.unpack(model.theta_), row[None].astype(model.theta_.dtype))[1]
    stages, inputs = trace if isinstance(model, ConvNet) else ([], trace)
    return [stage.maps[..., 0].transpose(2, 0, 1) for stage in stages] + [A[0] for A in inputs[1:]]
