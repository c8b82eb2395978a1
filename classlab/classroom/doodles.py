"""A class's doodles as examples of the usual kind, each worked out once."""

from collections.abc import Sequence

import numpy as np

import mlcore
from classlab.classroom.prompts import Prompts
from classlab.classroom.submission import Submission
from classlab.pictures import examples, network
from mlcore.arrays import Array
from mlcore.pictures import rows


class Doodles:
    """A drawing arrives with its pixels alone, because the picture network takes ten times longer.

    Without that network on this computer, an example has no learnt features.
    """

    def __init__(self, prompts: Prompts) -> None:
        self.prompts, self.network = prompts, network.find()
        self._examples: dict[str, examples.Example] = {}

    def __contains__(self, one: Submission) -> bool:
        """Whether its example has been worked out."""
        return one.id in self._examples

    def example(self, one: Submission) -> examples.Example:
        if one not in self:
            self._examples[one.id] = examples.from_strokes(one.paths, self.network)
        return self._examples[one.id]

    def row(self, one: Submission) -> Array:
        """As much of its row as is known, without waiting for the network."""
        if one in self:
            return self._examples[one.id].row
        missing = np.full(len(rows.names("doodles")) - len(one.row), np.nan, np.float32)
        return np.concatenate([one.row, missing])

    def dataset(self, drawings: Sequence[Submission]) -> mlcore.Dataset:
        """Each device is a group, so that any split tests a model on other people."""
        devices, groups = np.unique([one.device for one in drawings], return_inverse=True)
        found, y = [*map(self.example, drawings)], [one.label for one in drawings]
        return examples.dataset(
            found, y, self.prompts, "doodles", groups if len(devices) > 1 else None
        )
