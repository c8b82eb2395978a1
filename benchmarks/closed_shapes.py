"""Plain closed shapes and round loops, as a shaky hand draws them.

The reader learns from shapes of the TAUGHT kinds, though by another pen. It never meets the OTHERS.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from benchmarks import shapes
from mlcore.arrays import Array


def _outline(*corners: float) -> Array:
    return np.reshape([*corners, *corners[:2]], (-1, 2)).astype(float)


def _regular(corners: int, radii: tuple[float, ...] = (1,)) -> Array:
    angles = 2 * np.pi * np.arange(corners + 1) / corners
    return np.resize(radii, (corners + 1, 1)) * np.c_[np.sin(angles), -np.cos(angles)]


def _mirrored(*right: float) -> Array:
    half = np.reshape(right, (-1, 2))
    return np.vstack([half, half[::-1] * [-1, 1], half[:1]])


_SQUARE, _FIXED = _outline(-1, -1, 1, -1, 1, 1, -1, 1), np.random.default_rng(0)
TAUGHT = {
    "square and roof": [_SQUARE, np.array([[-1, -1], [0, -2.1], [1, -1]])],
    "five-sided house": [_mirrored(0, -2, 1, -1, 1, 1)],
    "square": [_SQUARE],
    "oblong": [_SQUARE * [1.7, 1]],
    "triangle": [_regular(3)],
    "diamond": [_regular(4)],
    "pentagon": [_regular(5)],
    "hexagon": [_regular(6)],
    "star": [_regular(10, (1, 0.42))],
}
OTHERS = {
    "heart": shapes.heart(_FIXED),
    "moon": shapes.moon(_FIXED),
    "pentagram": shapes.star(_FIXED),
    "cross": [_mirrored(1, -3, 1, -1, 3, -1, 3, 1, 1, 1, 1, 3)],
    "block arrow": [_mirrored(0, -3, 2.4, -0.5, 1, -0.5, 1, 3)[:, ::-1]],
    "cloud": [_regular(42, (0.75, 0.9, 0.98, 1, 0.98, 0.9)) * [1.5, 1]],
    "crown": [_mirrored(0, -2, 1, 0, 2.4, -2, 2, 2)],
    "lightning": [_outline(1, -3, -2, 0.5, 0, 0.5, -1, 3, 2, -0.7, 0.2, -0.7)],
    "bow tie": [_outline(-1.5, -1, 1.5, 1, 1.5, -1, -1.5, 1)],
}
LOOPS = {"circle": [_regular(60)], "oval": [_regular(60) * [0.65, 1]]}


def drawn(strokes: list[Array], rng: np.random.Generator) -> list[Array]:
    """About 200 units across, with blunt corners, wavering sides and lopsided proportions."""
    lopsided = np.eye(2) + rng.normal(0, 0.08, (2, 2))
    size, shaky = np.ptp(np.concatenate(strokes), axis=0).max(), []
    for stroke in strokes:
        way = np.r_[0, np.hypot(*np.diff(stroke, axis=0).T).cumsum()] / size
        stops = np.arange(0, way[-1], 0.01)
        path = np.column_stack([np.interp(stops, way, values) for values in stroke.T]) / size
        path = gaussian_filter1d(path, rng.uniform(0.5, 3), axis=0, mode="nearest")
        path += gaussian_filter1d(rng.normal(0, rng.uniform(0, 0.12), path.shape), 12, axis=0)
        shaky.append(200 * path @ lopsided)
    return shaky
