"""Ready-made examples, so that there is something to try before anything has been recorded."""

from io import BytesIO

import msgspec
import numpy as np
from PIL import Image, ImageDraw

from classlab.make.project import Kind
from classlab.make.tryout import content_of
from mlcore.arrays import Array

EACH = 10  # Pictures or doodles of a class.
SHAPES = {"circle": [1.0] * 24, "triangle": [1.0] * 3, "star": [1.0, 0.4] * 5}  # Corners' radii.
MESSAGES = {
    "spam": (
        "You have won a free prize! Click now to claim it",
        "Urgent: your account is locked. Click this link now",
        "Win free cash every week, just reply YES",
        "Last chance! Claim your free holiday today",
        "Cheap loans with no checks. Apply now and get cash",
        "Congratulations! You are our lucky winner. Call now",
        "Your parcel is waiting. Pay the fee at this link",
        "Special offer: free phone for the first ten who reply!",
        "Earn cash from home. Click here to start today!",
        "Urgent! Confirm your bank details to claim your prize",
    ),
    "not spam": (
        "Are we still meeting for lunch tomorrow?",
        "I will be home late, the bus has not come",
        "Can I borrow the notes from the maths lesson?",
        "Thanks for dinner, we had a lovely time",
        "See you at football practice after school",
        "Are you free tomorrow? We could see a film",
        "I left my keys at home, can you let me in?",
        "The lesson has moved to the room by the library",
        "Mum says dinner is at seven, see you there",
        "Did you finish the homework? I am stuck",
    ),
}
NEW_MESSAGE = "Are you free tomorrow? Click now to claim a prize"


def sample(kind: Kind) -> tuple[list[tuple[str, bytes]], bytes]:
    """Examples with the names of their classes, and one more input to try."""
    if kind == "text":
        named = [(name, text.encode()) for name, texts in MESSAGES.items() for text in texts]
        return named, NEW_MESSAGE.encode()
    rng, draw = np.random.default_rng(0), shape_picture if kind == "pictures" else _doodle
    names = [*np.repeat(list(SHAPES), EACH).tolist(), "star"]
    *named, (_, new) = [(name, content_of(draw(name, rng), kind)) for name in names]
    return named, new


def _corners(shape: str, rng: np.random.Generator) -> Array:
    """Its outline, a little turned and stretched, about the origin and within a radius of 1."""
    radii = np.array(SHAPES[shape])
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False) + rng.normal(0, 0.3)
    return np.c_[np.sin(angles), -np.cos(angles)] * radii[:, None] * rng.uniform(0.8, 1, 2)


def _doodle(shape: str, rng: np.random.Generator) -> bytes:
    corners = _corners(shape, rng)
    stroke = np.vstack([corners, corners[:1]])
    return msgspec.json.encode([(stroke + rng.normal(0, 0.03, stroke.shape)).tolist()])


def shape_picture(shape: str, rng: np.random.Generator) -> bytes:
    """A dark shape somewhere on a pale wall, which is more than pixels can tell."""
    side, file = 448, BytesIO()
    wall, paint = rng.integers(190, 256, 3).tolist(), rng.integers(0, 170, 3).tolist()
    image = Image.new("RGB", (side, side), tuple(wall))
    corners = side * (rng.uniform(0.35, 0.65, 2) + rng.uniform(0.25, 0.35) * _corners(shape, rng))
    ImageDraw.Draw(image).polygon(corners.ravel().tolist(), tuple(paint))
    image.save(file, "bmp")
    return file.getvalue()
