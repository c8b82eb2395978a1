"""The parts of a row that are weighed one by one: a table's columns, or an image's patches."""

import numpy as np

import mlcore
from mlcore.arrays import Array
from mlcore.data.images import SIDE, unroll
from mlcore.data.one_hot import OneHot

PATCH = 4  # A patch's side. One pixel alone matters little, since its neighbours say the same.
ACROSS = SIDE // PATCH
PATCH_OF = unroll(np.arange(ACROSS**2).reshape(ACROSS, -1).repeat(PATCH, 0).repeat(PATCH, 1))


def part_of(data: mlcore.Dataset) -> Array:
    """The part that each column belongs to. Patches are numbered as one reads, row by row."""
    return PATCH_OF if data.images else np.arange(data.X.shape[1])


def count(data: mlcore.Dataset) -> int:
    return int(part_of(data).max()) + 1


def prepared_part_of(data: mlcore.Dataset, features: mlcore.Features | None) -> Array | None:
    """The same for the prepared columns, unless they are sparse, or some such as x·y are added."""
    if not features:
        return part_of(data)
    if features.sparse:
        return None
    found = []
    for columns, steps in features.branches:
        last = steps[-1]
        found += [columns[j] for j, _ in last.flags] if isinstance(last, OneHot) else columns
    return np.array(found) if len(found) == len(features.output_names) else None
