"""Small data sets in the plane, where a decision boundary can be seen whole.

A shape says where class y is at a position t from 0 to 1, as the complex number x₁ + i·x₂.
The point at radius r and angle φ is then r·exp(iφ).
"""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np

from mlcore.arrays import Array
from mlcore.data.datasets import Dataset
from mlcore.refusal import choice, number, whole


def _moons(t: Array, y: Array) -> Array:
    """A half circle, and the same turned over and moved to (1, ½)."""
    arc = np.exp(1j * np.pi * t)
    return np.where(y == 0, arc, 1 + 0.5j - arc)


def _circles(t: Array, y: Array) -> Array:
    """Rings of radius 1.5 and 0.7."""
    return (1.5 - 0.8 * y) * np.exp(2j * np.pi * t)


def _spirals(t: Array, y: Array) -> Array:
    """Two arms of 1¼ turns, half a turn apart."""
    return (0.3 + 2.7 * t) * np.exp(1j * np.pi * (2.5 * t + y))


def _blobs(t: Array, y: Array) -> Array:
    """Three points a third of a turn apart, which the noise spreads out."""
    return 0.5 * np.exp(2j * np.pi * y / 3)


def _xor(t: Array, y: Array) -> Array:
    """A disc in each quadrant, filled along a tight spiral. Opposite discs share a class."""
    opposite, along = np.divmod(2 * t, 1)
    disc = 0.6 * np.sqrt(along) * np.exp(100j * np.pi * along)
    return (1 + 1j + disc) * 1j ** (y + 2 * opposite)


def _outliers(t: Array, y: Array) -> Array:
    """Two upright bands, with about one in twelve of the second class far beyond the first."""
    bands = 1.2 * y - 0.6 + 1j * (3 * t - 1.5)
    return np.where((y == 1) & (abs(t - 0.5) < 1 / 24), -3.5 + 1.5j, bands)


# Each shape's number of classes, and its function.
SHAPES: dict[str, tuple[int, Callable[[Array, Array], Array]]] = {
    "moons": (2, _moons),
    "circles": (2, _circles),
    "spirals": (2, _spirals),
    "blobs": (3, _blobs),
    "xor": (2, _xor),
    "outliers": (2, _outliers),
}


def make_toy(shape: str, size: int = 300, noise: float = 0.2, seed: int = 0) -> Dataset:
    """`size` points on one of the `SHAPES`, such as "moons", scattered by Gaussian noise."""
    K, place = SHAPES[choice("The shape", shape, SHAPES)]
    rng = np.random.default_rng(seed)
    y = np.arange(whole("size", size, least=K)) % K
    points = place(rng.random(size), y)
    X = np.column_stack([points.real, points.imag])
    X += rng.normal(0, number("noise", noise), X.shape)
    return Dataset(X, y, tuple(ascii_uppercase[:K]), ("x₁", "x₂"))
