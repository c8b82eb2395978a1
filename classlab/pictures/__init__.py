"""Picture files, opened as upright arrays. The modules beside this one make data sets of them."""

import warnings
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from classlab.pictures import heic
from mlcore.arrays import Array
from mlcore.handwriting.photo.grey import MOST_PIXELS, TOO_LARGE
from mlcore.refusal import Refusal

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF")  # By Pillow's names.
KINDS = "PNG, JPEG, WebP, GIF, TIFF, BMP, AVIF or HEIC"
NO_PICTURE = f"This file is damaged, or is not a {KINDS} picture."
SIGNATURE = 16  # A file's first bytes, this many, say what it is.
ENOUGH = 1500  # A large JPEG is decoded at a fraction of its size, with both sides at least this.

heic.register()


def is_picture(content: bytes) -> bool:
    """Whether a file begins as a picture does, whatever its name. It may still be damaged."""
    Image.init()
    start = content[:SIGNATURE]
    if start.startswith(b"BM") and b"\0" not in start:  # Text, such as a column named BMI.
        return False
    return any(accepts(start) for name in FORMATS if (accepts := Image.OPEN[name][1]))


def open_picture(source: Path | bytes) -> Array:
    """The grey, RGB or RGBA pixels of a picture's file, or of that file's bytes."""
    return read(source, ENOUGH, _pixels)


def read(source: Path | bytes, enough: int, pixels: Callable[[Image.Image], Array]) -> Array:
    """`pixels` of the upright picture, which is decoded at no more than `enough` a side needs."""
    try:
        file = BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise Refusal(f"This picture cannot be opened: {error.strerror}.") from None
    try:
        # Pillow warns of large pictures and odd metadata. The limit here is stricter than its own.
        with file, warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=FORMATS)
            if image.width * image.height <= MOST_PIXELS:
                image.draft(None, (enough, enough))
                ImageOps.exif_transpose(image, in_place=True)
                return pixels(image)
    except Image.DecompressionBombError:
        pass
    except Refusal:
        raise
    except Exception:  # Each decoder has errors of its own for a damaged file.
        raise Refusal(NO_PICTURE) from None
    raise Refusal(TOO_LARGE)


def _pixels(image: Image.Image) -> Array:
    if image.mode.startswith("I;16"):
        return np.asarray(image).astype(np.uint16)
    if image.mode in ("I", "F"):  # A scanner's 32 bits, which converting would cut off at 255.
        return np.asarray(image)
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return np.asarray(image if image.mode == mode else image.convert(mode))
