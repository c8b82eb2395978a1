"""How many rows each class has, and the accuracy that this alone gives."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from classlab.explore.survey import Survey
from classlab.figures import text
from classlab.figures.boundary import MARKS, MOST_KEYS
from classlab.figures.colours import colour, symbol
from classlab.figures.templates import render


class Key(NamedTuple):
    """How a class looks in every figure."""

    name: str
    mark: str
    hue: str
    rows: int


def keys(survey: Survey, classes: Sequence[int]) -> list[Key]:
    names = survey.data.class_names
    return [Key(names[k], MARKS[symbol(k)], colour(k), int(survey.counts[k])) for k in classes]


@lru_cache(2)
def summary(survey: Survey, note: str = "") -> Markup:
    """The classes' sizes as one bar. If they are too many to list, the list is folded away."""
    counts, names = survey.counts, survey.data.class_names
    listed = len(names) <= MOST_KEYS
    labels = [f"{count:,}" for count in counts]
    return render(
        "explore/classes.html",
        keys=keys(survey, range(len(names)) if listed else survey.classes),
        folded="" if listed else text.bars(names, counts / counts.max(), labels),
        note=note,
        rows=len(survey.rows),
        pictured=survey.data.pictured and survey.data.holds,
        features=len(survey.data.feature_names),
        classes=len(survey.classes),
        commonest=names[counts.argmax()],
        tied=np.sum(counts == counts.max()) > 1,
        baseline=text.chance(counts.max() / counts.sum()),
    )


def left_out(drawn: Sequence[int], classes: Sequence[int]) -> str:
    """What to say when only some of the classes are drawn."""
    note = f"{len(drawn)} of the {len(classes):,} classes are drawn. Pick others under “Show only”."
    return note if len(drawn) < len(classes) else ""
