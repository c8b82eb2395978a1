"""What an uploaded table holds, and what was decided about it."""

import numpy as np
import streamlit as st

from classlab.figures import text, tiles
from classlab.tables import Decisions, Table, remarks
from classlab.tables.decisions import NUMBER
from classlab.tables.table import Column
from classlab.tables.wording import count, shortened
from classlab.ui.common import show
from mlcore import Dataset, as_images

SHOWN = 24  # Columns.


def first_rows(table: Table, decisions: Decisions) -> str:
    """The first rows as they are read, under each column's use."""
    labels = decisions.one_hot or [decisions.label or ""]
    uses = decisions.uses | dict.fromkeys(labels, "LABEL")
    shown = [c for j, c in enumerate(table.columns) if j < SHOWN or c.name in labels]

    def as_read(column: Column) -> list[str]:
        if uses[column.name] != NUMBER:
            return list(map(shortened, column.texts(5)))
        values = column.without(column.missing_code)[:5]
        return [remarks.shown(value, column.form) for value in values]

    rows = [
        ["use", *(uses[column.name] for column in shown)],
        *zip(table.row_numbers, *map(as_read, shown), strict=False),
    ]
    header = ["", *(shortened(column.name) for column in shown)]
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
    elif data.messages != data.feature_names:
        scaled = "and standardised" if standardize or data.messages else "and not standardised"
        notes = [*notes, f"Numbers are filled with the {fill} where missing, {scaled}."]
    listed = ", ".join(f"{shortened(data.class_names[k])} ({counts[k]:,})" for k in classes[:12])
    summary = f"{count(len(data.y), 'row')}, {count(features, 'feature')}, {len(classes)} classes"
    lines = [f"**{summary}:** {show.plain(listed)}{', …' * (len(classes) > 12)}", ""]
    lines += [f"- {show.plain(note)}" for note in notes]
    st.container(height=260 if len(notes) > 10 else "content").markdown("\n".join(lines))
