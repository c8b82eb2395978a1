"""Find pictures that are one picture over again: resized, brightened, trimmed or saved anew."""

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.data.datasets import Dataset
from mlcore.data.images import PIXELS
from mlcore.pictures.rows import pixel_count

# Correlations of two pictures' coarse pixels. Saving or resizing leaves one above 0.995, trimming a
# twentieth leaves about 0.95, and different photos in one setting usually have about 0.87.
SAME, RESAVED, TRIMMED = 0.9995, 0.992, 0.93
SAME_THINGS = 0.96  # The cosine of the learnt features that a trimmed copy must reach as well.
PIECE = 250  # Pictures that are compared with all the others at a time.


def near_copies(data: Dataset) -> Array | None:
    """For each row, a number that it shares with its near copies. None if there are none.

    Pictures of different classes must be all but the same, since a small thing in front of one
    wall may be all that tells them apart.
    """
    from scipy.sparse import coo_array  # Slow to import.
    from scipy.sparse.csgraph import connected_components

    colours, learnt = np.split(data.X, [pixel_count(data.holds)], axis=1)
    colours = colours.reshape(len(colours), -1, PIXELS)
    U = _unit((colours - colours.mean(axis=2, keepdims=True)).reshape(len(colours), -1))
    V, m = _unit(learnt), len(U)
    groups = np.arange(m)
    for rows in pieces(m, PIECE):
        pixels, things = U[rows] @ U.T, V[rows] @ V.T
        near = (pixels > RESAVED) | ((pixels > TRIMMED) & (things > SAME_THINGS))
        i, j = np.nonzero((pixels > SAME) | (near & (data.y[rows, None] == data.y)))
        # Groups are joined piece by piece, since all the links at once could fill the memory.
        links = coo_array((np.ones(len(i), bool), (groups[rows][i], groups[j])), shape=(m, m))
        groups = connected_components(links, directed=False)[1][groups]
    return groups if len(np.unique(groups)) < m else None


def _unit(X: Array) -> Array:
    return X / np.linalg.norm(X, axis=1, keepdims=True).clip(1e-3)
