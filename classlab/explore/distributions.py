"""Each feature's distribution by class: histograms for numbers, and shares for text."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from classlab.explore.classes import keys, left_out
from classlab.explore.columns import MOST_MEASURED, Column
from classlab.explore.paging import Page
from classlab.explore.survey import Survey
from classlab.figures.examples import cell
from classlab.figures.templates import render
from classlab.figures.text import count
from mlcore.arrays import Array

FEATURES_A_PAGE, MOST_CLASSES, MOST_TEXTS = 8, 10, 5
LOWEST_BAR = 0.06  # Of a lane's height, so that a bin with a single row can be seen.


@lru_cache(4)
def figure(survey: Survey, classes: tuple[int, ...], features: Sequence[int], at: int) -> Markup:
    """A card for each of the `features` on the page that has the one at place `at`."""
    drawn, page = survey.leading(classes, MOST_CLASSES), Page(len(features), FEATURES_A_PAGE, at)
    notes = [left_out(drawn, classes)]
    if survey.counts[drawn].max() > MOST_MEASURED:
        notes.append(f"Shapes and shares are from up to {MOST_MEASURED:,} random rows of a class.")
    return render(
        "explore/distributions.html",
        cards=[_card(Column(survey, features[place], drawn)) for place in page.places],
        pager=page.buttons("features", "features"),
        notes=notes,
    )


def _card(column: Column) -> Markup:
    (gaps, wild), legend = column.tally(), keys(column.survey, column.classes)
    missing = ", ".join(f"{n:,} in {key.name}" for key, n in zip(legend, gaps, strict=True) if n)
    word = "empty cell" if len(column.texts or ()) == 1 else "gap"  # An unticked box is no gap.
    notes = [f"{count(sum(gaps), word)}: {missing}."] * bool(missing)
    shared = {"name": column.name, "keys": legend}
    if column.texts:
        texts, shares = _commonest_texts(column.texts, column.shares())
        return render("explore/texts.html", texts=texts, shares=shares, notes=notes, **shared)
    if wild:
        notes.append(f"{count(wild, 'wild value lies', 'wild values lie')} far off this axis.")
    elif _is_constant(column):
        notes.append(
            f"The only value here is {cell(column.survey.data, column.j, column.sound[0])}."
        )
    bars = [np.where(h > 0, np.maximum(h, LOWEST_BAR), 0).tolist() for h in column.histograms()]
    return render("explore/histograms.html", bars=bars, scale=column.axis, notes=notes, **shared)


def _is_constant(column: Column) -> bool:
    """Whether it has one value, which a sample of its rows cannot show."""
    complete = column.survey.counts[column.classes].max() <= MOST_MEASURED
    return complete and len(column.sound) == 1


def _commonest_texts(texts: Sequence[str], shares: Array) -> tuple[list[str], Array]:
    """The texts to draw, with all the rest as one, and each class's share of them."""
    if len(texts) <= MOST_TEXTS:
        return list(texts), shares
    first, rest = np.split(np.argsort(-shares.sum(axis=0), kind="stable"), [MOST_TEXTS - 1])
    names = [*(texts[code] for code in first), f"{len(rest):,} others"]
    return names, np.column_stack([shares[:, first], shares[:, rest].sum(axis=1)])
