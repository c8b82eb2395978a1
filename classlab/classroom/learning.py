"""Learn from this class: train on some students' drawings, and test on the other students'."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

import mlcore
from classlab import catalog
from classlab.classroom.models import Reader
from classlab.classroom.submission import Submission, arrays
from classlab.classroom.wall import Wall
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.runtime.turns import Turn
from classlab.tables.wording import count
from mlcore.finetune import finetune
from mlcore.refusal import Refusal
from mlcore.training import Stopped

FEWEST_TRAINING, FEWEST_HELD = 7, 3
FEWEST = FEWEST_TRAINING + FEWEST_HELD
SHUFFLES = 100  # Tries at a split of the devices that leaves enough drawings on each side.


class Split(NamedTuple):
    """The drawings to learn from, and those to be tested on."""

    train: list[Submission]
    held: list[Submission]

    @classmethod
    def of(cls, drawings: Sequence[Submission], held: set[Submission]) -> "Split":
        return cls([d for d in drawings if d not in held], [d for d in drawings if d in held])

    @property
    def sentence(self) -> str:
        taught, tested = (len({one.device for one in part}) for part in self)
        if self.train[0].device in {one.device for one in self.held}:
            return (
                f"One device made every drawing, so it learnt from {len(self.train):,} and was "
                f"tested on the other {len(self.held):,}, in the same hand. Another hand is harder."
            )
        return (
            f"It learnt from {count(len(self.train), 'drawing')} by {count(taught, 'device')}, "
            f"and was tested on {len(self.held):,} by {count(tested, 'other device')}."
        )


def split(drawings: Sequence[Submission], seed: int = 0) -> Split:
    """Hold out a third of the devices. With only one, hold out a third of each label's drawings."""
    if len(drawings) < FEWEST:
        raise Refusal(f"Learning needs {FEWEST} drawings, and there are {len(drawings)}.")
    devices, rng = list(dict.fromkeys(one.device for one in drawings)), np.random.default_rng(seed)
    if len(devices) == 1:
        by_label = sorted(drawings, key=lambda one: (one.label, rng.random()))
        return Split.of(drawings, set(by_label[1::3]))
    for _ in range(SHUFFLES):
        out = set(rng.permutation(devices)[: round(len(devices) / 3)])
        held = {one for one in drawings if one.device in out}
        if FEWEST_HELD <= len(held) <= len(drawings) - FEWEST_TRAINING:
            return Split.of(drawings, held)
    raise Refusal(
        f"Learning needs {FEWEST_TRAINING} drawings to train on and {FEWEST_HELD} from other "
        "devices to test on, so ask those who have drawn least to send a few more."
    )


class Performance(NamedTuple):
    """How well a model did."""

    errors: int  # On the held-out drawings.
    mnist: float


def _finetuned(turn: Turn, pupil: mlcore.Classifier, *given: Any) -> mlcore.Classifier:
    """The model that `finetune` ends with. On the way it says how much of the lesson is done."""
    for share, model in finetune(pupil, *given):
        if turn.stop():
            raise Stopped
        pupil = model
        turn.say(0.9 * share)
    return pupil


class Learning:
    """One lesson, in the background. `model`, `before` and `after` are there once it is done."""

    def __init__(
        self, pupil_id: str, pupil: Reader, drawings: Sequence[Submission], seed: int = 0
    ) -> None:
        self.pupil_id, self.pupil, self.seed = pupil_id, pupil, seed
        self.model: mlcore.Classifier = pupil.model
        self.split = split(drawings, seed)
        self.kept = ""  # The new model's id in the workspace.
        self._checked: tuple[Wall | None, bool] = None, False
        self.job: Job[float] = Job(self._learn)

    @property
    def progress(self) -> float:
        return self.job.results[-1] if self.job.results else 0.0

    def holds_for(self, wall: Wall) -> bool:
        """Whether every drawing that it used is still on the wall, under the same label."""
        if self._checked[0] is not wall:
            used = ((one, wall.by_id.get(one.id)) for part in self.split for one in part)
            self._checked = wall, all(now and now.label == one.label for one, now in used)
        return self._checked[1]

    def _learn(self, job: Job[float]) -> Iterator[float]:
        old, (X, y) = catalog.built_in("digits"), arrays(self.split.train)
        given = self.pupil.model, X, y, old.X, old.y, self.seed
        self.model = pool.shared().run(job, "shared", _finetuned, *given, hear=job.results.append)
        self.before, self.after = self._test(self.pupil), self._test(Reader(self.model))
        yield 1.0

    def _test(self, reader: Reader) -> Performance:
        held = self.split.held
        errors = sum(one.label != said for one, said in zip(held, reader.read(held), strict=True))
        return Performance(errors, reader.mnist_accuracy)
