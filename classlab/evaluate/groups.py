"""The judged rows split by one column, and how the model does in each group."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from classlab.evaluate.judged import Judged
from classlab.tables.remarks import shown
from classlab.tables.saved_reading import form_in
from mlcore import Dataset
from mlcore.arrays import Array, Rows
from mlcore.data.columns import finder
from mlcore.evaluation.groups import Rate, band_edges, rates
from mlcore.pictures.rows import pixel_count
from mlcore.text.messages import Messages, text_at

LABEL, INK = -1, -2  # These stand for ways to split that are no column of the data.
MOST_GROUPS = 12
FEW_NUMBERS = 6  # A column with no more values than this is not put in bands.


class Group(NamedTuple):
    """The rows that share a value or a band of a column, and how the model does on them."""

    name: str
    accuracy: Rate
    baseline: Rate  # Of always answering the commonest class.
    recall: Rate
    false_alarm_rate: Rate


def ways_to_split(judged: Judged) -> dict[int, str]:
    """Titles by column. Columns with few values, such as sex, come first."""
    data = judged.data
    if data.visual:
        return {
            LABEL: "The label",
            INK: "Brightness" if data.holds == "pictures" else "Amount of ink",
        }
    used = finder(judged.inputs.feature_names)
    titles = {
        j: name if used(name) is not None else f"{name} (not used by the model)"
        for j, name in enumerate(data.feature_names)
    }
    for name in data.messages:
        titles[data.feature_names.index(name)] = f"Characters in {name}"
    sizes = [len(data.categories.get(name, ())) for name in data.feature_names]
    order = sorted(titles, key=lambda j: sizes[j] if 1 < sizes[j] <= MOST_GROUPS else np.inf)
    return {j: titles[j] for j in order} | {LABEL: "The label"}


def split_by(judged: Judged, column: int, k: int) -> list[Group]:
    """The groups that have rows. k is the positive class."""
    group, names = _grouping(judged, column)
    y, said, count = judged.y, judged.answers.predicted, len(names)

    def among(rows: Rows, hit: Array) -> list[Rate]:
        return rates(hit[rows], group[rows], count, judged.originals[rows])

    found = map(
        Group,
        names,
        among(slice(None), said == y),
        among(slice(None), y == judged.commonest),
        among(y == k, said == k),
        among(y != k, said == k),
    )
    return [group for group in found if group.accuracy.rows]


def _grouping(judged: Judged, column: int) -> tuple[Array, list[str]]:
    """Each row's group, and the groups' names."""
    data = judged.data
    if column == LABEL:
        return _commonest(data.y, data.class_names)
    values = (_ink(data) if column == INK else data.X[:, column]).astype(float)
    texts = data.categories.get(data.feature_names[column]) if column >= 0 else None
    if isinstance(texts, Messages):
        values, texts = np.array([len(text_at(texts, code)) for code in values], float), None
    missing, form = np.isnan(values), form_in(data, column) if column >= 0 else ""
    known, places = np.unique(values[~missing], return_inverse=True)
    if texts:
        places, names = _commonest(values[~missing].astype(int), texts)
    elif len(known) <= FEW_NUMBERS:
        names = [shown(value, form) for value in known]
    else:
        edges = band_edges(values)
        places, ends = (
            edges.searchsorted(values[~missing], "right"),
            [shown(e, form) for e in edges],
        )
        under, more = ("before", "later") if form else ("under", "more")
        between = (f"{low} to {under} {high}" for low, high in pairwise(ends))
        names = [f"{under} {ends[0]}", *between, f"{ends[-1]} or {more}"]
    group = np.full(len(values), len(names))
    group[~missing] = places
    return group, [*names, "(missing)"]


def _ink(data: Dataset) -> Array:
    """The sum of each image's pixels or, for a photo, their mean as a percentage of white."""
    pixels = data.X[:, : pixel_count(data.holds)] if data.pictured else data.X
    return 100 * pixels.mean(axis=1) if data.holds == "pictures" else pixels.sum(axis=1)


def _commonest(codes: Array, names: tuple[str, ...]) -> tuple[Array, list[str]]:
    """The commonest categories keep their own groups, and the rest share one."""
    sizes = np.bincount(codes, minlength=len(names))
    kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_GROUPS])
    group = np.full(len(names), len(kept))
    group[kept] = np.arange(len(kept))
    return group[codes], [*(names[code] for code in kept), "(all others)"]
