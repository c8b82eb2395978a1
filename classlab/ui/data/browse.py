"""The Data page's two views: a grid of images, and a table of measurements."""

from functools import lru_cache

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import mlcore
from classlab.figures import charts, examples, matrix, text, tiles
from classlab.figures.boundary import Plane
from classlab.ui.common import session, show

SHOWN_ROWS = 150


def images(data: mlcore.Dataset, top: DeltaGenerator) -> None:
    state, names = st.session_state, data.class_names
    with top:
        wanted = st.pills(
            "Show only",
            range(len(names)),
            selection_mode="multi",
            format_func=lambda k: show.plain(names[k]),
            key=f"classes_{session.settings().data}",
            persist_state="session",
            help="Choose one or more classes. With none chosen, all are shown.",
        )
        if st.button("Reshuffle"):
            state.shuffle = state.get("shuffle", 0) + 1
    pool = np.flatnonzero(np.isin(data.y, wanted or range(len(names))))
    rows = np.random.default_rng(state.get("shuffle", 0)).permutation(pool)[:100]
    if not len(rows):
        st.info("There are no examples of that class.")
        return
    chosen = state.picked if state.get("picked") in rows else rows[0]

    left, right = st.columns(2, gap="large")
    with left:
        st.write(f"**{len(rows)} of {len(pool):,} images**, at random. Click one to look closer.")
        grid = tiles.tiles(
            map(tiles.ink, mlcore.as_images(data.X[rows])),
            columns=10,
            size=48,
            picks=rows.tolist(),
            alts=[f"Row {row + 1}, class {names[data.y[row]]}" for row in rows],
            marked=(rows == chosen).tolist(),
        )
        show.figure(grid, "grid", on_pick=lambda row: state.update(picked=int(row)))
    with right:
        label = show.plain(names[data.y[chosen]])
        st.write(
            f"**Row {chosen + 1:,} is labelled {label}.** To a model it is only these numbers."
        )
        show.figure(
            matrix.pixel_values(mlcore.as_images(data.X[chosen]))
            + "Column after column, they unroll into one row of 400:"
            + tiles.strip(data.X[chosen]),
            "chosen",
        )

    left, right = st.columns(2, gap="large")
    with left:
        _counts(data)
    with right:
        st.subheader("Each class's mean image")
        show.figure(_means(data), "means")


@lru_cache(2)
def _means(data: mlcore.Dataset) -> str:
    present = np.unique(data.y)
    means = np.array([data.X[data.y == k].mean(axis=0) for k in present])
    names = [data.class_names[k] for k in present]
    return tiles.tiles(map(tiles.ink, mlcore.as_images(means)), names, columns=5, size=104)


def _counts(data: mlcore.Dataset) -> None:
    st.subheader("Examples in each class")
    counts = np.bincount(data.y, minlength=len(data.class_names))
    st.html(text.bars(data.class_names, counts / counts.max(), [f"{n:,}" for n in counts]))


def table(data: mlcore.Dataset) -> None:
    m, n = data.X.shape
    left, right = st.columns(2, gap="large")
    with left:
        st.write(f"**{m:,} examples, {n:,} features.** Which classes could a straight line part?")
        if n <= 2:
            plane = Plane(data, axes=(0, n - 1))
            show.figure(plane.figure() + plane.legend(), "points")
        else:
            chart = st.container()
            columns = st.multiselect(
                "Features in the scatter matrix",
                range(n),
                default=sorted(range(n), key=lambda j: data.feature_names[j] in data.categories)[
                    :4
                ],
                format_func=data.feature_names.__getitem__,
                max_selections=5,
                key=f"scatter_{session.settings().data}",
                persist_state="session",
            )
            with chart:
                if len(columns) < 2:
                    st.info("Choose at least two features.")
                else:
                    option = charts.scatter_matrix(data, columns)
                    show.chart(option, "scatter", "Each pair of features, by class", 500)
    with right:
        rows = np.arange(min(m, SHOWN_ROWS))
        view, pane = show.tabs(["Table", "One-hot labels"], "table_view")
        if view == "Table":
            pane.html(examples.rows_table(data, rows, rows, height=470))
        else:
            pane.write("Each label becomes a row of zeros, with a 1 in its class's place.")
            Y = mlcore.one_hot(data.y[rows], len(data.class_names), int)
            lines = ([row + 1, data.class_names[data.y[row]], *Y[row]] for row in rows)
            pane.html(text.table(["Row", "Label", *data.class_names], lines, height=430))
        if m > SHOWN_ROWS:
            st.caption(f"The first {SHOWN_ROWS} of {m:,} rows.")
    _counts(data)
