"""More training data from the same digits: bent, slanted, thickened and thinned."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, as_rows, pieces
from mlcore.data.images import PIXELS, SIDE
from mlcore.handwriting.styles import PIECE, generate
from mlcore.refusal import Refusal

MOST_GENERATED = 20_000
# Standard deviations at a strength of 1. The first two are in radians, and the others are shares.
TURN, SLANT, SIZE, STRETCH = 0.11, 0.11, 0.05, 0.08
BEND, MOVE = 0.5, 0.7  # Each bump's is so many pixels, and the whole digit's this share of that.
PEN_CHANGE = 0.8  # The largest c below.

_PLACES = np.indices((SIDE, SIDE), np.float32).reshape(2, PIXELS)
_OFFSETS = _PLACES - (SIDE - 1) / 2
_KNOTS = np.exp(-((np.linspace(2, 17, 4)[:, None] - np.arange(SIDE)) ** 2) / (2 * 3.0**2))
# Every pixel's shift is a sum of these patterns: a constant, two ramps and 16 soft bumps.
_PATTERNS = np.vstack([np.ones(PIXELS), _OFFSETS, np.kron(_KNOTS, _KNOTS)]).astype(np.float32)
# Reading between pixels blurs. This sharpens by as much beforehand, and adds a blank border.
_SHARPEN = (14 * np.eye(SIDE) - np.eye(SIDE, k=1) - np.eye(SIDE, k=-1)) / 12
_SHARPEN = np.pad(_SHARPEN, ((1, 2), (0, 0))).astype(np.float32)


def distort(X: ArrayLike, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """Each row of 400 moved, turned, slanted, stretched and bent at random, with another pen."""
    X = _digit_rows(X)
    out = np.empty_like(X)
    for rows in pieces(len(X), PIECE):
        piece = X[rows].astype(np.float32, copy=False)
        m = len(piece)
        moved = _sample(piece, _PLACES[:, None] + strength * _shifts(m, rng))
        # Ink + c·ink·(1 − ink) keeps paper and full ink, and fattens or thins the line's edges.
        edges = moved.clip(0, 1)
        c = strength * rng.uniform(-PEN_CHANGE, PEN_CHANGE, (m, 1)).astype(np.float32)
        out[rows] = moved + c * edges * (1 - edges)
    return out


def widen(X: ArrayLike, y: ArrayLike, seed: int | None = 0) -> tuple[Array, Array]:
    """The given digits, a distorted copy of each, and generated digits of the same classes."""
    X, y = labelled_digits(X, y)
    rng = np.random.default_rng(seed)
    made, labels = generate(min(len(X), MOST_GENERATED), rng)
    known = np.isin(labels, y)
    rows = np.concatenate([X, distort(X, rng), made[known]], dtype=X.dtype)
    return rows, np.concatenate([y, y, labels[known].astype(y.dtype)])


def labelled_digits(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """X and y as arrays, once they are known to be rows of 400 and their digits."""
    X, y = _digit_rows(X), np.asarray(y)
    if y.shape != (len(X),) or not np.isin(y, np.arange(10)).all():
        raise Refusal("y must hold one digit from 0 to 9 for each row.")
    return X, y


def _digit_rows(X: ArrayLike) -> Array:
    rows = as_rows(X)
    if rows.shape[1] != PIXELS:
        raise Refusal(f"A digit is a row of {PIXELS} pixels, not {rows.shape[1]}.")
    return rows


def _shifts(m: int, rng: np.random.Generator) -> Array:
    """2 × m × 400: how far across and down each pixel looks for its ink."""
    turn, slant, size, stretch = rng.normal(0, [TURN, SLANT, SIZE, STRETCH], (m, 4)).T
    amounts = rng.normal(0, BEND, (2, m, len(_PATTERNS)))
    amounts[:, :, 0] *= MOVE
    amounts[:, :, 1] = size + stretch, turn
    amounts[:, :, 2] = slant - turn, size
    return amounts.astype(np.float32) @ _PATTERNS


def _sample(X: Array, places: Array) -> Array:
    """The ink at places between pixels: a weighted mean of the four around each."""
    side = len(_SHARPEN)
    flat = (_SHARPEN @ X.reshape(-1, SIDE, SIDE) @ _SHARPEN.T).ravel()
    places = places.clip(-1, SIDE) + 1
    corner = np.floor(places)
    u, v = places - corner
    at = (corner[0] * side + corner[1]).astype(np.intp) + side**2 * np.arange(len(X))[:, None]
    a, b, c, d = (flat[step:].take(at) for step in (0, 1, side, side + 1))
    left, right = a + v * (b - a), c + v * (d - c)
    return left + u * (right - left)
