"""From a drawing or a photo to a row of 400, and training data for the styles that MNIST lacks."""

from mlcore.handwriting.augment import distort, widen
from mlcore.handwriting.numbers import (
    Number,
    Written,
    digits_in_picture,
    digits_in_strokes,
    read_number,
)
from mlcore.handwriting.pictures import from_picture, picture_steps
from mlcore.handwriting.reading import Reading, read
from mlcore.handwriting.strokes import from_strokes, stroke_steps
from mlcore.handwriting.styles import generate

__all__ = [
    "Number",
    "Reading",
    "Written",
    "digits_in_picture",
    "digits_in_strokes",
    "distort",
    "from_picture",
    "from_strokes",
    "generate",
    "picture_steps",
    "read",
    "read_number",
    "stroke_steps",
    "widen",
]
