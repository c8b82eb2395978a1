"""Each feature's share of one answer, for any model: its Shapley value.

Start from some other row, and turn it into this one a feature at a time. Each step moves the
answer, and the moves add up to the whole difference. A feature's share is its mean move, over many
such walks in random orders.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array, pieces

MOST_CELLS = 1_000_000  # Of the rows that are put to the model at a time.


class Shares(NamedTuple):
    """start + Σ shares = the answer for the row."""

    start: float  # The mean answer for the rows that the walks began at.
    shares: Array

    @property
    def answer(self) -> float:
        return self.start + float(self.shares.sum())


def shapley(
    f: Callable[[Array], Array], x: Array, starts: Array, part_of: Array, seed: int = 0
) -> Shares:
    """The shares of f(x), from two walks from each row of `starts`: one order, and its reverse.

    f gives a number for each row. `part_of` numbers the part that each column belongs to, from 0,
    and a part's columns change in one step.
    """
    n, rng = part_of.max() + 1, np.random.default_rng(seed)
    turn = rng.random((len(starts), n)).argsort(axis=1)  # The step at which each part changes.
    turn = np.vstack([turn, n - 1 - turn])
    walk, step = np.divmod(np.arange(len(turn) * (n + 1)), n + 1)
    answers = np.empty(len(walk))
    for rows in pieces(len(walk), MOST_CELLS // len(x)):
        changed = turn[walk[rows]][:, part_of] < step[rows, None]
        answers[rows] = f(np.where(changed, x, starts[walk[rows] % len(starts)]))
    walks = answers.reshape(len(turn), n + 1)
    moves = np.take_along_axis(np.diff(walks, axis=1), turn, axis=1)
    return Shares(float(walks[:, 0].mean()), moves.mean(axis=0))
