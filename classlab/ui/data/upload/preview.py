"""What an uploaded table holds, and what was decided about it."""

import numpy as np
import streamlit as st

from classlab.figures import text, tiles
from classlab.tables import Decisions, Table
from classlab.tables.table import counted
from classlab.ui.common import show
from mlcore import Dataset, as_images

SHOWN = 24  # Columns.


def _short(cell: str) -> str:
    return cell if len(cell) <= 30 else f"{cell[:29]}…"


def first_rows(table: Table, decisions: Decisions) -> str:
    """The first rows as typed, under each column's use."""
    uses = decisions.uses | {decisions.label or "": "LABEL"}
    shown = [c for j, c in enumerate(table.columns) if j < SHOWN or c.name == decisions.label]
    rows = [
        ["use", *(uses[column.name] for column in shown)],
        *zip(range(1, 6), *(map(_short, c.texts(5)) for c in shown), strict=False),
    ]
    header = ["", *(_short(column.name) for column in shown)]
    if rest := len(table.columns) - len(shown):
        header.append(f"and {rest:,} more")
    return text.table(header, rows)


def account(data: Dataset, notes: list[str], features: int, standardize: bool, fill: str) -> None:
    """The classes, and a line for everything that was skipped or changed."""
    counts = np.bincount(data.y)
    classes = np.flatnonzero(counts)
    if data.images:
        rows = [int((data.y == k).argmax()) for k in classes[:20]]
        images = map(tiles.ink, as_images(data.X[rows]))
        show.figure(
            tiles.tiles(images, [data.class_names[k] for k in data.y[rows]]), "upload_tiles"
        )
    else:
        scaled = "and standardised" if standardize else "and not standardised"
        notes = [*notes, f"Numbers are filled with the {fill} where missing, {scaled}."]
    listed = ", ".join(f"{_short(data.class_names[k])} ({counts[k]:,})" for k in classes[:12])
    summary = (
        f"{counted(len(data.y), 'row')}, {counted(features, 'feature')}, {len(classes)} classes"
    )
    lines = [f"**{summary}:** {show.plain(listed)}{', …' * (len(classes) > 12)}", ""]
    lines += [f"- {show.plain(note)}" for note in notes]
    st.container(height=260 if len(notes) > 10 else "content").markdown("\n".join(lines))
