"""Small images with crisp pixels: digits, weights and feature maps."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from io import BytesIO

import numpy as np
from PIL import Image

from classlab.figures.colours import NEGATIVE, POSITIVE, rgb
from mlcore.arrays import Array


def png(pixels: Array) -> str:
    """Grey or RGBA bytes as a data address."""
    file = BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels, np.uint8)).save(file, "png", compress_level=1)
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()


def ink(image: Array) -> str:
    """Values from 0 to 1, as white on black."""
    return png(np.clip(image, 0, 1) * 255)


def signed(image: Array, reach: float | None = None) -> str:
    """Orange above 0 and blue below, fading to clear. Full colour is at ±`reach`."""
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
) -> str:
    """A grid of `ink` or `signed` images, each at most `size` pixels wide on a laptop.

    Without `columns`, as many fit in a row as there is room for. With `picks` they are buttons,
    and a click on one gives its pick as text. Those `marked` get a ring.
    """
    cells = []
    for i, source in enumerate(sources):
        caption = escape(captions[i]) if len(captions) else ""
        cell = f'<img src="{source}" alt="{escape(alts[i]) if len(alts) else caption}">'
        cell += caption and f"<span>{caption}</span>"
        ring = ' class="cl-marked"' if len(marked) and marked[i] else ""
        if len(picks):
            cells.append(f'<button data-pick="{escape(str(picks[i]))}"{ring}>{cell}</button>')
        else:
            cells.append(f"<div{ring}>{cell}</div>")
    width = f"calc({size}px * var(--cl-scale))"
    layout = f"{columns}, minmax(0, {width})" if columns else f"auto-fill, min({width}, 100%)"
    return (
        f'<div class="cl-tiles" style="grid-template-columns: repeat({layout})">'
        f"{''.join(cells)}</div>"
    )


def strip(row: Array) -> str:
    """A row of pixels as one long band."""
    return f'<img class="cl-strip" src="{ink(row[None])}" alt="The image as one row">'
