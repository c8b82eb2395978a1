"""Rows of a data set as people would see them: pictures, or a table."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import Experiment
from classlab.figures import pictures, text, tiles
from classlab.tables.remarks import shown
from classlab.tables.saved_reading import form_in, notation_in
from classlab.tables.wording import shortened
from mlcore.arrays import Array
from mlcore.text.messages import Messages

MOST_COLUMNS, MOST_EXAMPLES = 20, 40
FILE_DIGITS = 10  # Enough for a latitude, or an income to the cent.
MOST_CHARACTERS = 160  # Of a message, in a table.


def cell(data: mlcore.Dataset, column: int, value: float) -> str:
    """A value of one of the data's columns, as its file had it."""
    if np.isnan(value):
        return "–"
    texts = data.categories.get(data.feature_names[column])
    if isinstance(texts, Messages):
        said = shortened(" ".join(texts[int(value)].split()), MOST_CHARACTERS)
        return Markup('<span class="cl-said" dir="auto">{}</span>').format(said)
    if not texts and (form := form_in(data, column)):
        return shown(float(value), form)
    if texts:
        return texts[int(value)]
    return f"{value:.{digits_of(data, column)}g}"


def digits_of(data: mlcore.Dataset, column: int) -> int:
    return FILE_DIGITS if notation_in(data, column) else 6


def rows_table(
    data: mlcore.Dataset,
    rows: Array,
    origins: Array,
    said: Mapping[str, Array] | None = None,
    height: int = 0,
) -> Markup:
    """These rows with their labels, and the classes that each model in `said` gave all rows.

    `origins` has each row's place in the whole data set.
    """
    names, said = data.feature_names[:MOST_COLUMNS], said or {}

    lines = (
        [
            data.number(row, origins[row]),
            *(data.class_names[y[row]] for y in [data.y, *said.values()]),
        ]
        + [cell(data, j, data.X[row, j]) for j in range(len(names))]
        for row in rows
    )
    return text.table(["Row", "Label", *said, *names], lines, height)


def examples(experiment: Experiment, rows: Array, said: Mapping[str, Array]) -> Markup:
    """The first of these judged rows. A caption is an image's label, then what each model said."""
    data = experiment.judged[0]
    rows, names = rows[:MOST_EXAMPLES], data.class_names
    if not data.visual:
        return rows_table(data, rows, experiment.origins, said, height=340)
    captions = [
        f"{names[data.y[row]]} → {' / '.join(names[y[row]] for y in said.values())}" for row in rows
    ]
    return tiles.tiles(pictures.sources(data, rows), captions, size=68)
