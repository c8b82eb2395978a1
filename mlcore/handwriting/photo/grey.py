"""Any picture as one small grey image, in which its ink stands out from its paper."""

from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.refusal import Refusal

MOST_PIXELS = 52_000_000  # Cameras sold as 50 megapixels have up to 51.4.
TOO_LARGE = "This picture is larger than the limit of 50 megapixels."
VIEW = 480  # The longest side at which a picture is studied.
OPAQUE = 0.98  # Of the highest opacity.
SHEET_FILL = (
    0.76  # Of its box: a sheet fills more than this, as even a disc does, and a digit less.
)


def checked(pixels: ArrayLike) -> Array:
    """The pixels as height × width × channels, without a copy."""
    try:
        picture = np.asarray(pixels)
    except ValueError:
        raise Refusal("A picture's rows must all be of one length.") from None
    if picture.dtype.kind not in "biuf":
        raise Refusal("A picture must be an array of numbers.")
    if picture.ndim not in (2, 3) or picture.size == 0 or np.atleast_3d(picture).shape[2] > 4:
        raise Refusal(
            f"A picture is height × width, with up to 4 channels, not shape {picture.shape}."
        )
    if picture.shape[0] * picture.shape[1] > MOST_PIXELS:
        raise Refusal(TOO_LARGE)
    if picture.dtype.kind == "f" and not max(-float(picture.min()), float(picture.max())) < 1e15:
        raise Refusal("This picture holds a missing, infinite or enormous value.")
    return np.atleast_3d(picture)


def grey_view(picture: Array) -> tuple[Array, int]:
    """The picture in grey from 0 to 1, and how many times it was shrunk to fit VIEW."""
    step = ceil(max(picture.shape[:2]) / VIEW)
    view = _block_means(_block_means(picture, step).swapaxes(0, 1), step).swapaxes(0, 1)
    view = view - min(view.min(), 0)
    # Dim photos are brightened, but not so far that a black one's noise turns into ink.
    least = 128 if picture.dtype == np.uint8 else 1e-9
    if view.shape[2] in (2, 4):
        view = _flattened(view[..., :-1], view[..., -1], least)
    view = view / max(view.max(), least)
    return view @ _mixture(view), step


def _block_means(picture: Array, step: int) -> Array:
    """The mean of every `step` rows. The last few that fill no block are left out."""
    step = min(step, len(picture))
    blocks = picture[: len(picture) // step * step].reshape(-1, step, *picture.shape[1:])
    return blocks.mean(axis=1, dtype=np.float32)


def _flattened(colour: Array, alpha: Array, least: float) -> Array:
    """Without transparency. What is opaque is the ink, unless it is a sheet with ink of its own."""
    if np.ptp(alpha) <= alpha.max() / 50:
        return colour
    opaque = alpha > OPAQUE * alpha.max()
    paper = np.median(colour[opaque], axis=0)
    solid = opaque.sum() > SHEET_FILL * opaque.any(axis=0).sum() * opaque.any(axis=1).sum()
    marked = np.abs(colour[opaque] - paper).max() > max(colour.max(), least) / 4
    if solid and marked:
        return np.where(opaque[..., None], colour, paper)
    return alpha[..., None]


def _mixture(view: Array) -> Array:
    """Weights for the channels: the direction of colour in which neighbours differ the most.

    That is the first principal component, and it tells even yellow ink from white paper.
    """
    channels = view.shape[2]
    across, down = view[::2, 2:] - view[::2, :-2], view[2:, ::2] - view[:-2, ::2]
    changes = np.concatenate([across.reshape(-1, channels), down.reshape(-1, channels)])
    direction = np.linalg.eigh(changes.T @ changes + 1e-9).eigenvectors[:, -1]
    return direction / np.copysign(np.abs(direction).sum(), direction.sum())
