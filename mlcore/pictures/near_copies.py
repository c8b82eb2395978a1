"""Find pictures that are one picture over again: copied, resized, brightened or saved anew."""

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.data.datasets import Dataset
from mlcore.pictures.rows import pixel_count

ALIKE = 0.995  # The correlation of two pictures' coarse pixels from which they are near copies.


def near_copies(data: Dataset) -> Array | None:
    """For each row, a number that it shares with its near copies. None if there are none."""
    from scipy.sparse import csr_array, vstack  # Slow to import.
    from scipy.sparse.csgraph import connected_components

    pixels = data.X[:, : pixel_count(data.holds)]
    U = pixels - pixels.mean(axis=1, keepdims=True)
    U /= np.linalg.norm(U, axis=1, keepdims=True).clip(1e-3)
    alike = vstack([csr_array(U[rows] @ U.T > ALIKE) for rows in pieces(len(U), 500)])
    count, groups = connected_components(alike, directed=False)
    return groups if count < len(U) else None
