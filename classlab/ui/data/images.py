"""Images on the Data page."""

from functools import lru_cache

import numpy as np
import streamlit as st

import mlcore
from classlab.explore import maps
from classlab.explore.survey import Survey
from classlab.figures import matrix, pictures, tiles
from classlab.ui.common import show
from classlab.ui.data.visit import Visit
from mlcore.arrays import Array

GRID = 100
MEANS = "Each class's mean image"


def views(visit: Visit) -> None:
    rows, opened = drawn(visit, GRID)
    left, right = st.columns(2, gap="medium")
    with left:
        name, pane = show.tabs(["Images", "Map"], "view_of_images")
        with pane:
            if name == "Images":
                grid(visit, rows, opened)
            else:
                visit.points(maps.principal_components(visit.survey), opened)
    with right:
        _pixels(visit.data, opened)

    name, pane = show.tabs([MEANS, "Each pixel, class by class"], "pixel_view")
    with pane:
        if name == MEANS:
            show.figure(_mean_images(visit.survey), "means")
        else:
            st.caption("The pixels whose means differ most from class to class come first.")
            order = np.argsort(-_means(visit.survey).var(axis=0), kind="stable")
            visit.distributions(tuple(order.tolist()))


def drawn(visit: Visit, count: int) -> tuple[Array, int]:
    """Some rows at random, and the one that is open."""
    rows = np.random.default_rng(visit.at.get("shuffle", 0)).permutation(visit.rows)[:count]
    return rows, visit.at["row"] if visit.at.get("row", -1) in visit.rows else int(rows[0])


def grid(visit: Visit, rows: Array, opened: int, columns: int = 10, size: int = 44) -> None:
    data = visit.data
    names = {row: f"Row {row + 1}, class {data.class_names[data.y[row]]}" for row in rows.tolist()}
    if data.pictured:
        figure = tiles.tiles(
            pictures.sources(data, rows),
            columns=columns,
            size=size,
            picks=list(names),
            alts=list(names.values()),
            marked=(rows == opened).tolist(),
        )
    else:
        figure = tiles.mosaic(mlcore.as_images(data.X[rows]), names, opened, columns, size)
    left, right = st.columns([3, 1])
    with left:
        show.figure(figure, "grid", on_pick=lambda row: visit.pick(f"row={row}"))
    what = data.holds if data.pictured else "images"
    right.write(f"**{len(rows)} of {len(visit.rows):,} {what}**, at random. Click one to open it.")
    right.button("Reshuffle", on_click=_reshuffle, args=(visit,))


def _reshuffle(visit: Visit) -> None:
    visit.at.update(shuffle=visit.at.get("shuffle", 0) + 1, row=-1)


def _pixels(data: mlcore.Dataset, row: int) -> None:
    label = show.plain(data.class_names[data.y[row]])
    st.write(f"**Row {row + 1:,} is labelled {label}.** To a model it is only these numbers.")
    show.figure(
        matrix.pixel_values(mlcore.as_images(data.X[row]))
        + "Column after column, they unroll into one row of 400:"
        + tiles.strip(data.X[row]),
        "chosen",
    )


@lru_cache(2)
def _means(survey: Survey) -> Array:
    return np.array([survey.data.X[survey.by_class[k]].mean(axis=0) for k in survey.classes])


@lru_cache(2)
def _mean_images(survey: Survey) -> str:
    names = [survey.data.class_names[k] for k in survey.classes]
    return tiles.tiles(map(tiles.ink, mlcore.as_images(_means(survey))), names, size=104)
