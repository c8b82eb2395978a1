"""Rows of a data set as people would see them: pictures, or a table."""

from collections.abc import Mapping

import numpy as np

import mlcore
from classlab.experiment import Experiment
from classlab.figures import text, tiles
from mlcore.arrays import Array

MOST_COLUMNS, MOST_EXAMPLES = 20, 40


def rows_table(
    data: mlcore.Dataset,
    rows: Array,
    origins: Array,
    said: Mapping[str, Array] | None = None,
    height: int = 0,
) -> str:
    """These rows with their labels, and the classes that each model in `said` gave all rows.

    `origins` has each row's place in the whole data set, which is shown counted from 1.
    """
    names, said = data.feature_names[:MOST_COLUMNS], said or {}

    def cell(name: str, value: float) -> str:
        if np.isnan(value):
            return "–"
        return data.categories[name][int(value)] if name in data.categories else f"{value:.6g}"

    lines = (
        [origins[row] + 1, *(data.class_names[y[row]] for y in [data.y, *said.values()])]
        + [cell(name, value) for name, value in zip(names, data.X[row], strict=False)]
        for row in rows
    )
    return text.table(["Row", "Label", *said, *names], lines, height)


def examples(experiment: Experiment, rows: Array, said: Mapping[str, Array]) -> str:
    """The first of these judged rows. A caption is an image's label, then what each model said."""
    data = experiment.judged[0]
    rows, names = rows[:MOST_EXAMPLES], data.class_names
    if not data.images:
        return rows_table(data, rows, experiment.origins, said, height=340)
    captions = [
        f"{names[data.y[row]]} → {' / '.join(names[y[row]] for y in said.values())}" for row in rows
    ]
    return tiles.tiles(map(tiles.ink, mlcore.as_images(data.X[rows])), captions, size=68)
