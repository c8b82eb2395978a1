"""One row, perhaps with changed values: its answer, and each part's share of that."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from classlab.evaluate import parts
from classlab.evaluate.judged import Judged, Progress, ask, unwatched
from mlcore.arrays import Array
from mlcore.evaluation.shares import Shares, shapley

TRIES = 6000  # About so many rows are put to the model for one answer's shares.
FEWEST_STARTS, IMAGE_STARTS = 10, 30


class WhatIf(NamedTuple):
    """A judged row as it was changed, and the shares of its probability of class k."""

    row: int
    k: int
    x: Array
    said: int
    shares: Shares


def mistakes(judged: Judged) -> Array:
    """The rows that the model gets wrong, first those whose answer it was surest of."""
    predicted, P = judged.answers
    wrong = np.flatnonzero(predicted != judged.y)
    return wrong[np.argsort(-P[wrong, predicted[wrong]], kind="stable")]


def usual_row(judged: Judged, k: int) -> int:
    """A row of class k that the model is in two minds about, so that a change shows."""
    rows = np.flatnonzero(judged.y == k)
    return int(rows[np.abs(judged.answers.P[rows, k] - 0.7).argmin()])


def usual_class(judged: Judged, row: int, k: int) -> int:
    """The class to explain. Among many, the positive class k may have nothing to do with a row."""
    return k if len(judged.names) == 2 else int(judged.answers.predicted[row])


def what_if(
    judged: Judged, row: int, k: int, changes: Mapping[int, float], progress: Progress = unwatched
) -> WhatIf:
    """`changes` gives new values by part. Every pixel of a patch takes its one value."""
    data, K, asked = judged.inputs, len(judged.names), 0
    x, part_of = data.X[row].astype(float), parts.part_of(data)
    for part, value in changes.items():
        x[part_of == part] = value
    tries = 2 * (parts.count(data) + 1)  # For each row that walks start from.
    starts = np.zeros((IMAGE_STARTS, len(x))) if data.images else _typical(judged, TRIES // tries)

    def probability(X: Array) -> Array:
        nonlocal asked
        total, before, asked = tries * len(starts), asked, asked + len(X)
        return ask(judged.model, X, K, lambda s: progress((before + s * len(X)) / total)).P[:, k]

    said = int(ask(judged.model, x[None], K).predicted[0])
    return WhatIf(row, k, x, said, shapley(probability, x, starts, part_of))


def _typical(judged: Judged, count: int) -> Array:
    """Some of the judged rows, with the classes in proportion. Too few are each taken again."""
    count = max(count, FEWEST_STARTS)
    rows = judged.sample(count)
    return judged.inputs.X[np.tile(rows, count // len(rows))]
