"""Examples that are looked at, not read: images, photos and doodles, and the parts that counted."""

from base64 import b64encode
from functools import lru_cache
from io import BytesIO

import numpy as np
from markupsafe import Markup
from PIL import Image

import mlcore
from classlab.figures import tiles
from classlab.figures.colours import NEGATIVE, POSITIVE, rgb
from mlcore.arrays import Array, Rows
from mlcore.pictures.mobilenet import SIDE
from mlcore.pictures.rows import coarse_picture

THUMBNAIL = 112  # Pixels a side. A page of a hundred is then under 400 kB.
OPACITY = 0.7  # Of the colour on the part that counted most.


def sources(data: mlcore.Dataset, rows: Rows, side: int = THUMBNAIL) -> list[str]:
    """These rows as data addresses, for `tiles.tiles`."""
    if not data.pictured:
        return [*map(tiles.ink, mlcore.as_images(data.X[rows]))]
    if data.pictures is None:
        return [tiles.png(coarse_picture(row, data.holds)) for row in data.X[rows]]
    return [thumbnail(picture, side) for picture in data.pictures[rows]]


@lru_cache(500)
def thumbnail(picture: bytes, side: int = THUMBNAIL) -> str:
    """A picture's file, as a data address."""
    from classlab.pictures.examples import square  # Its decoders are slow to import.

    return jpeg(square(picture), side)


def jpeg(picture: Array, side: int = SIDE) -> str:
    file = BytesIO()
    Image.fromarray(picture.astype(np.uint8)).resize((side, side)).save(file, "jpeg", quality=82)
    return "data:image/jpeg;base64," + b64encode(file.getvalue()).decode()


def counted(picture: Array, parts: Array, captions: tuple[str, str]) -> Markup:
    """A picture, and beside it a grey copy whose parts are coloured by the side they speak for."""
    shares = (parts / (np.abs(parts).max() or 1)).astype(np.float32)
    smooth = np.asarray(Image.fromarray(shares).resize((SIDE, SIDE)))[..., None].clip(-1, 1)
    colours, cover = np.where(smooth > 0, rgb(POSITIVE), rgb(NEGATIVE)), OPACITY * np.abs(smooth)
    shaded = cover * colours + (1 - cover) * picture.mean(axis=2, keepdims=True)
    return tiles.tiles([jpeg(picture), jpeg(shaded)], captions, columns=2, size=SIDE)
