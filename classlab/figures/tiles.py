"""Small images with crisp pixels: digits, weights and feature maps."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from io import BytesIO

import numpy as np
from markupsafe import Markup
from PIL import Image

from classlab.figures.colours import NEGATIVE, POSITIVE, rgb
from classlab.figures.templates import render
from mlcore.arrays import Array

SMALL = 20 * 20 * 4  # Bytes. A page shows up to a hundred such images, again at every click.


def png(pixels: Array) -> str:
    """Grey or RGB bytes, with or without opacity, as a data address."""
    pixels = np.ascontiguousarray(pixels, np.uint8)
    encode = _remembered if pixels.size <= SMALL else _encoded
    return encode(pixels.tobytes(), pixels.shape)


def _encoded(content: bytes, shape: tuple[int, ...]) -> str:
    file, pixels = BytesIO(), np.frombuffer(content, np.uint8).reshape(shape)
    Image.fromarray(pixels).save(file, "png", compress_level=1)
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()


_remembered = lru_cache(1000)(_encoded)


def ink(image: Array) -> str:
    """Values from 0 to 1, as white on black."""
    return png(np.clip(image, 0, 1) * 255)


def signed(image: Array, reach: float | None = None) -> str:
    """Green above 0 and pink below, fading to clear. Full colour is at ±`reach`."""
    reach = reach or float(np.abs(image).max()) or 1
    colours = np.where(image[..., None] > 0, rgb(POSITIVE), rgb(NEGATIVE))
    return png(np.dstack([colours, np.minimum(np.abs(image) / reach, 1) ** 0.8 * 255]))


def tiles(
    sources: Iterable[str],
    captions: Sequence[str] = (),
    *,
    columns: int | None = None,
    size: int = 64,
    picks: Sequence[object] = (),
    alts: Sequence[str] = (),
    marked: Sequence[bool] = (),
    outlines: Sequence[str] = (),
) -> Markup:
    """A grid of `ink` or `signed` images, each at most `size` pixels wide on a laptop.

    Without `columns`, as many fit in a row as there is room for. With `picks` they are buttons,
    and a click on one gives its pick as text. Those `marked` get a ring. `outlines` are
    SVG paths to draw over them.
    """
    cells = [
        {
            "source": source,
            "caption": (caption := captions[i] if len(captions) else ""),
            "alt": alts[i] if len(alts) else caption,
            "pick": picks[i] if len(picks) else None,
            "marked": len(marked) and marked[i],
            "outline": outlines[i] if outlines else "",
        }
        for i, source in enumerate(sources)
    ]
    width = f"{size / 16:g}rem"
    layout = f"{columns}, minmax(0, {width})" if columns else f"auto-fill, min({width}, 100%)"
    return render("figures/tiles.html", cells=cells, layout=layout)


def mosaic(images: Array, names: Mapping[int, str], marked: int, columns: int, size: int) -> Markup:
    """As `tiles`, for many 20 × 20 images of ink. `names` gives each one's pick and what it shows.

    They are joined into one picture, which a browser loads far sooner than a hundred small ones.
    """
    grey = np.clip(images, 0, 1) * 255
    grey_and_opacity = np.stack([grey, np.full_like(grey, 255)], axis=-1)
    # Clear cells fill the last row, and a clear pixel parts each cell from the next.
    cells = np.pad(grey_and_opacity, ((0, -len(images) % columns), (0, 1), (0, 1), (0, 0)))
    sheet = np.vstack([np.hstack([*row]) for row in np.split(cells, len(cells) // columns)])
    layout = {"columns": columns, "rems": columns * size / 16, "marked": marked}
    return render("figures/mosaic.html", source=png(sheet), cells=names.items(), **layout)


def strip(row: Array) -> Markup:
    """A row of pixels as one long band."""
    return render("figures/strip.html", source=ink(row[None]))
