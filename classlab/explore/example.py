"""One row of a table, with each of its values set against every class's usual ones."""

from typing import Any

import numpy as np
from markupsafe import Markup

from classlab.explore.classes import keys
from classlab.explore.columns import Column
from classlab.explore.paging import Page
from classlab.explore.survey import Survey
from classlab.figures.examples import cell
from classlab.figures.templates import render

MOST_CLASSES = 6
LANES_A_PAGE = 21  # A lane for each class under each feature. This many fit beside the map.


def figure(survey: Survey, row: int, chosen: tuple[int, ...], at: int) -> Markup:
    """The page of its features that has the one at place `at`.

    If there are too many classes to draw, its own and the `chosen` ones come first.
    """
    data, own = survey.data, int(survey.data.y[row])
    rivals = survey.classes if len(survey.classes) <= MOST_CLASSES or len(chosen) < 2 else chosen
    drawn = sorted([own, *survey.leading([k for k in rivals if k != own], MOST_CLASSES - 1)])
    page = Page(len(data.feature_names), LANES_A_PAGE // max(len(drawn), 3), at)
    return render(
        "explore/example.html",
        number=data.number(row),
        keys=keys(survey, drawn),
        own=drawn.index(own),
        classes=len(survey.classes),
        values=[_value(Column(survey, j, drawn), row, drawn.index(own)) for j in page.places],
        pager=page.buttons("values", "features"),
    )


def _value(column: Column, row: int, own: int) -> dict[str, Any]:
    """A text, or a gap in a text column, has `shares` of each class. A number has `bands`."""
    data = column.survey.data
    value = float(data.X[row, column.j])
    gap = np.isnan(value)
    lacking = "empty" if len(data.categories.get(column.name, ())) == 1 else "missing"  # Unticked.
    said = {"name": column.name, "text": lacking if gap else cell(data, column.j, value)}
    if column.texts:
        alike = [np.isnan(cells) if gap else cells == value for cells in column.cells]
        return said | {"shares": [found.mean() for found in alike], "remark": ""}
    usual, remark = column.usual(), ""
    if (band := usual[own]) is not None and (value < band[0] or value > band[1]):
        remark = "low" if value < band[0] else "high"

    def place(values: Any) -> Any:
        return 100 * np.clip(column.axis.share(values), 0, 1)

    def ends(band: Any) -> list[str]:
        return [cell(data, column.j, end) for end in band]

    bands = [None if band is None else (*place(band), *ends(band)) for band in usual]
    return said | {"bands": bands, "place": None if gap else place(value), "remark": remark}
