"""Photos and doodles on the Data page."""

import numpy as np
import streamlit as st

from classlab.explore import maps
from classlab.figures import pictures, tiles
from classlab.ui.common import show
from classlab.ui.data import images
from classlab.ui.data.visit import Visit
from mlcore.data.images import SIDE
from mlcore.pictures import rows as picture_rows


def views(visit: Visit) -> None:
    rows, opened = images.drawn(visit, 36)
    left, right = st.columns(2, gap="medium")
    with left:
        name, pane = show.tabs(
            [visit.data.holds.capitalize(), "Map"], f"view_of_{visit.data.holds}"
        )
        with pane:
            if name == "Map":
                visit.points(maps.principal_components(visit.survey), opened)
            else:
                images.grid(visit, rows, opened, columns=6, size=72)
    with right:
        _as_seen(visit, opened)


def _as_seen(visit: Visit, row: int) -> None:
    """One picture, and both of the things that a model can be given in its place."""
    data, x = visit.data, visit.data.X[row]
    label, first = show.plain(data.class_names[data.y[row]]), picture_rows.pixel_count(data.holds)
    st.write(f"**Row {row + 1:,} is labelled {label}.** A model is given only numbers from it.")
    coarse = tiles.png(picture_rows.coarse_picture(x, data.holds))
    sources = [*pictures.sources(data, np.array([row]), 224), coarse]
    captions = ["The picture", f"As {SIDE} × {SIDE} pixels: {first:,} numbers"]
    figure = tiles.tiles(sources, captions, columns=2, size=224)
    if picture_rows.has_learnt(x):
        strength = np.abs(x[first:])
        figure += f"Or as {len(strength):,} learnt features. The brighter, the stronger:"
        figure += tiles.strip(strength / np.quantile(strength, 0.99))
    show.figure(figure, "chosen")
