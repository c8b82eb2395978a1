"""Learn from this class: train on some students' drawings, and test on the other students'."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import catalog
from classlab.classroom.drawing import Drawing, arrays
from classlab.runtime.jobs import Job
from classlab.tables.table import counted
from mlcore.finetune import finetune
from mlcore.refusal import Refusal

FEWEST = 10


class Split(NamedTuple):
    train: list[Drawing]
    held: list[Drawing]

    @property
    def sentence(self) -> str:
        taught, tested = (len({one.device for one in part}) for part in self)
        if self.train[0].device in {one.device for one in self.held}:
            return (
                f"One device made every drawing, so it learnt from {len(self.train):,} and was "
                f"tested on the other {len(self.held):,}, in the same hand. Another hand is harder."
            )
        return (
            f"It learnt from {counted(len(self.train), 'drawing')} by {counted(taught, 'device')}, "
            f"and was tested on {len(self.held):,} by {counted(tested, 'other device')}."
        )


def split(drawings: Sequence[Drawing], seed: int = 0) -> Split:
    """Hold out a third of the devices. With only one, hold out a third of each digit's drawings."""
    if len(drawings) < FEWEST:
        raise Refusal(f"Learning needs {FEWEST} drawings, and there are {len(drawings)}.")
    devices, rng = list(dict.fromkeys(one.device for one in drawings)), np.random.default_rng(seed)
    if len(devices) > 1:
        out = set(rng.permutation(devices)[: round(len(devices) / 3)])
        held = {one for one in drawings if one.device in out}
    else:
        held = set(sorted(drawings, key=lambda one: (one.digit, rng.random()))[1::3])
    return Split([d for d in drawings if d not in held], [d for d in drawings if d in held])


class Score(NamedTuple):
    errors: int  # On the held-out drawings.
    mnist: float


class Learning:
    """One lesson, in the background. `model`, `before` and `after` are there once it is done."""

    def __init__(
        self, title: str, model: mlcore.Classifier, drawings: Sequence[Drawing], seed: int = 0
    ) -> None:
        self.title, self.model, self.seed = title, model, seed
        self.split = split(drawings, seed)
        self.kept = ""  # The new model's id in the workspace.
        self.job: Job[float] = Job(self._learn)

    @property
    def progress(self) -> float:
        return self.job.results[-1] if self.job.results else 0.0

    def _learn(self, job: Job[float]) -> Iterator[float]:
        old, start = catalog.built_in("digits"), self.model
        for share, model in finetune(start, *arrays(self.split.train), old.X, old.y, self.seed):
            self.model = model
            yield 0.9 * share
        self.before, self.after = self._score(start), self._score(self.model)
        yield 1.0

    def _score(self, model: mlcore.Classifier) -> Score:
        (X, y), test = arrays(self.split.held), catalog.mnist_parts()[1]
        return Score(int((model.predict(X) != y).sum()), model.score(test.X, test.y))
