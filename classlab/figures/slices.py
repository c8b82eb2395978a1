"""Values for the features that a plane does not show, at each of its spots."""

from math import ceil, log2

import numpy as np

import mlcore
from mlcore.arrays import Array
from mlcore.data.wild_cells import tame_limits


def is_text(data: mlcore.Dataset) -> Array:
    return np.array([name in data.categories for name in data.feature_names])


def typical(X: Array, text: Array) -> Array:
    """Each number's median and each text's commonest value, leaving gaps aside."""
    known = np.ma.masked_invalid(X)
    middle = np.ma.median(known, axis=0).filled(0)
    for j in np.flatnonzero(text):
        middle[j] = np.bincount(known[:, j].compressed().astype(int), minlength=1).argmax()
    return middle


def flat(data: mlcore.Dataset, axes: list[int], spots: Array) -> Array:
    """Numbers follow the two shown by least squares, so that a straight boundary stays straight."""
    text = is_text(data)
    middle = typical(data.X, text)
    offsets = np.ma.masked_invalid(data.X.clip(*tame_limits(data.X)) - middle).filled(0)
    slopes = np.linalg.lstsq(offsets[:, axes], offsets)[0]
    rows = middle + (spots - middle[axes]) @ (slopes * ~text)
    rows[:, axes] = spots
    rows[:, text] = rows[:, text].round()
    return rows


def by_area(data: mlcore.Dataset, axes: list[int], spots: Array) -> Array:
    """The others are typical of the rows in the same box, so that a tree's edges stay square.

    A small tree on the two features cuts the plane into boxes, two to four for each class.
    """
    text = is_text(data)
    X = np.where(np.isfinite(data.X), data.X, typical(data.X, text))
    depth = 1 + ceil(log2(len(data.class_names)))
    least = ceil(len(X) / 2**depth / 2)  # A few odd rows would make a stripe that the model lacks.
    boxes = mlcore.DecisionTree(depth, min_samples_leaf=least).fit(X[:, axes], data.y)
    of_rows, of_spots = boxes.node_of(X[:, axes], depth), boxes.node_of(spots, depth)
    rows = np.empty((len(spots), X.shape[1]))
    for box in np.unique(of_spots):
        rows[of_spots == box] = typical(X[of_rows == box], text)
    rows[:, axes] = spots
    return rows
