"""A doodle's strokes as a picture: centred, of one size, and drawn with one pen."""

import numpy as np

from mlcore.arrays import Array
from mlcore.handwriting.pen import paint
from mlcore.handwriting.strokes import Strokes, checked, evenly_spaced, square_around
from mlcore.pictures.mobilenet import SIDE
from mlcore.refusal import Refusal

FILLS = 0.9  # The share of the picture's side that a doodle takes up.
PEN = 1 / 50  # The line's width, as a share of the picture's side.


def draw(strokes: Strokes) -> Array:
    """Strokes (lists of [x, y], y downward, any scale) → a picture of black lines on white.

    Taps are kept, since they may be eyes. Taps alone in one place are no drawing.
    """
    paths = checked(strokes)
    middle, size = square_around(np.concatenate(paths or [np.zeros((1, 2))]))
    if size < 1e-100:
        raise Refusal("Nothing is drawn.")
    placed = [(path - middle) / size * FILLS * SIDE + (SIDE - 1) / 2 for path in paths]
    ink = paint(evenly_spaced(placed, spacing=1)[None], PEN * SIDE, SIDE)[0]
    return np.round(255 * (1 - ink)).astype(np.uint8)[..., None].repeat(3, axis=2)
