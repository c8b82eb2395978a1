"""From a drawing or a photo to a row of 400, and training data for the styles that MNIST lacks."""

from mlcore.handwriting.augment import distort, widen
from mlcore.handwriting.pictures import from_picture, picture_steps
from mlcore.handwriting.reading import Reading, read
from mlcore.handwriting.strokes import from_strokes, stroke_steps
from mlcore.handwriting.styles import generate

__all__ = [
    "Reading",
    "distort",
    "from_picture",
    "from_strokes",
    "generate",
    "picture_steps",
    "read",
    "stroke_steps",
    "widen",
]
