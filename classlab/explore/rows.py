"""Every row of a table, a page at a time: its values, or its label as a one-hot row."""

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.explore.classes import keys
from classlab.explore.paging import Page
from classlab.explore.survey import Survey
from classlab.figures.examples import cell
from classlab.figures.templates import render
from mlcore.arrays import Array

ROWS_A_PAGE, COLUMNS_A_PAGE = 10, 7


def figure(survey: Survey, rows: Array, opened: int, at: int, one_hot: bool = False) -> Markup:
    """The page of `rows` that has the `opened` one, in the columns around place `at`."""
    data = survey.data
    names = data.class_names if one_hot else data.feature_names
    down = Page(len(rows), ROWS_A_PAGE, int(np.searchsorted(rows, opened)))
    across = Page(len(names), COLUMNS_A_PAGE, at)
    shown, columns = rows[down.places], across.places
    if one_hot:
        cells = mlcore.one_hot(data.y[shown], len(names), int)[:, columns].tolist()
    else:
        cells = [[cell(data, j, data.X[row, j]) for j in columns] for row in shown]
    return render(
        "explore/rows.html",
        header=[names[j] for j in columns],
        lines=zip(shown.tolist(), keys(survey, data.y[shown].tolist()), cells, strict=True),
        number=data.number,
        opened=opened,
        pagers=down.buttons("place", "rows") + across.buttons("columns", "columns"),
    )
