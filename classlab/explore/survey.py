"""The rows of a data set that are in use, by class, and samples in which no class is lost."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

import mlcore
from mlcore.arrays import Array

LEAST_OF_A_CLASS = 20  # Rows in any sample, where there is room, so that a rare class shows.


class Survey:
    """`rows` are places in the whole data set, in order. No values are copied."""

    def __init__(self, data: mlcore.Dataset, rows: Array) -> None:
        self.data, self.rows = data, rows
        self.counts = np.bincount(data.y[rows], minlength=len(data.class_names))
        self.classes = tuple(np.flatnonzero(self.counts).tolist())

    @cached_property
    def by_class(self) -> list[Array]:
        """Each class's rows, in a random order that is the same every time."""
        rows = np.random.default_rng(0).permutation(self.rows)
        y = self.data.y[rows].astype(np.min_scalar_type(len(self.counts)))  # It sorts faster.
        return np.split(rows[np.argsort(y, kind="stable")], np.cumsum(self.counts)[:-1])

    def rows_of(self, classes: Sequence[int]) -> Array:
        return self.rows if len(classes) == len(self.classes) else _rows_of(self, tuple(classes))

    def sample(self, classes: Sequence[int], most: int) -> Array:
        """About `most` rows of these classes, in proportion, but with some of even the rarest."""
        counts = self.counts[list(classes)]
        least = min(LEAST_OF_A_CLASS, max(1, most // len(classes)))
        sizes = np.maximum(counts * most // counts.sum(), least)
        parts = [self.by_class[k][:size] for k, size in zip(classes, sizes, strict=True)]
        return np.sort(np.concatenate(parts))

    def leading(self, classes: Sequence[int], most: int) -> list[int]:
        """These classes or, if they are too many to draw, the commonest and the rarest one."""
        order = sorted(classes, key=lambda k: -self.counts[k])
        return sorted({*order[: most - 1], *order[-1:]})


@lru_cache(3)
def _rows_of(survey: Survey, classes: tuple[int, ...]) -> Array:
    return survey.rows[np.isin(survey.data.y[survey.rows], classes)]
