"""Training a machine for every pair of classes, on a few rows of each at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.svm_solver.kernels import Kernel
from mlcore.optim.svm_solver.newton import newton
from mlcore.optim.svm_solver.problem import Problem
from mlcore.optim.svm_solver.smo import smo

WORKING_ROWS = 256
MOST_WORKING_ROWS = 1024
BATCH_CELLS = 2**22
OPENING_ROUNDS = 24
PATIENCE = 5
SHARE = 0.1
WORTH = 30


class Duels:
    """The dual problems of all pairs of classes. Row i's α may be up to `limits[i]`."""

    def __init__(self, kernel: Kernel, limits: Array, tol: float, pause: Callable[[], None]):
        self.kernel, self.tol, self.pause = kernel, tol, pause
        m, K = len(limits), len(kernel.classes)
        self.limits, self.counts = limits, np.bincount(kernel.y)
        self.first, self.second = np.triu_indices(K, 1)
        self.sizes = self.counts[self.first] + self.counts[self.second]
        self._alphas, self.leads = np.zeros((m, K)), np.zeros((m, K))
        self._intercepts = np.zeros(len(self.sizes))
        self._working: tuple[Array, Array, Problem] | None = None
        self.converged = False

    def rounds(self) -> Iterator[None]:
        unsolved = np.argsort(-self.sizes, kind="stable")
        best, idle = np.zeros(len(unsolved)), np.zeros(len(unsolved), int)
        gaps, opening = np.full(len(unsolved), np.inf), OPENING_ROUNDS
        while len(unsolved):
            before = self._alphas.copy()
            for pairs in self._batches(unsolved):
                cells, problems = self.problems(pairs)
                gaps[pairs], self._intercepts[pairs] = problems.gap(), problems.intercept()
                gain = np.abs(problems.beta).sum(axis=1) + np.vecdot(
                    problems.beta, problems.residual
                )
                idle[pairs] += gain <= best[pairs]
                idle[pairs[gain > best[pairs]]] = 0
                best[pairs] = np.maximum(gain, best[pairs])
                go = (gaps[pairs] > self.tol) & (idle[pairs] < PATIENCE)
                if go.any():
                    yield from self._improve(pairs[go], cells[go], problems.take(go), opening)
            unsolved = unsolved[(gaps[unsolved] > self.tol) & (idle[unsolved] < PATIENCE)]
            if len(unsolved):
                self.leads = self.kernel.leads(self._alphas, before, self.leads, self.pause)
            opening = 0
        self.converged = bool((gaps <= self.tol).all())

    def _batches(self, pairs: Array) -> Iterator[Array]:
        while len(pairs):
            size = self.sizes[pairs[0]]
            count = max(
                1,
                BATCH_CELLS
                // max(
                    min(size, WORKING_ROWS) ** 2,
                    16 * size,
                    min(size, WORKING_ROWS) * self.kernel.points.shape[1],
                ),
            )
            yield pairs[:count]
            pairs = pairs[count:]

    def problems(self, pairs: Array) -> tuple[Array, Problem]:
        a, c, place = (
            self.first[pairs, None],
            self.second[pairs, None],
            np.arange(self.sizes[pairs].max()),
        )
        starts, in_first, real = (
            self.counts.cumsum() - self.counts,
            place < self.counts[a],
            place < self.sizes[pairs, None],
        )
        rows = np.where(in_first, starts[a] + place, starts[c] + place - self.counts[a]) * real
        cells = rows * len(starts) + np.where(in_first, c, a) * real
        y = np.where(in_first, -1.0, real)
        ends = y * self.limits[rows]
        return cells, Problem(
            y * self._alphas.take(cells),
            y * (1 - self.leads.take(cells)),
            np.minimum(ends, 0),
            np.maximum(ends, 0),
        )

    def _improve(
        self, pairs: Array, cells: Array, problems: Problem, opening: int
    ) -> Iterator[None]:
        q = int(
            np.clip(
                2 * problems.free().sum(axis=1).max(),
                WORKING_ROWS,
                max(WORKING_ROWS, min(MOST_WORKING_ROWS, (BATCH_CELLS / len(pairs)) ** 0.5)),
            )
        )
        tol = np.maximum(0.8 * self.tol, SHARE * problems.gap() * (self.sizes[pairs] > q))
        if q < cells.shape[1]:
            chosen = np.arange(len(pairs))[:, None], _working_set(problems, q)
            cells, problems = cells[chosen], problems.take(chosen)
        Q = self.kernel.among(cells // len(self.counts))
        self._working = pairs, cells, problems
        if opening or len(pairs) > 3:
            for done, left in enumerate(smo(Q, problems, tol)):
                self.pause()
                yield
                if done >= opening and (
                    len(left) <= 3 or done > WORTH * len(left) or done > 10 * q
                ):
                    break
        for p in np.flatnonzero(problems.gap() > tol):
            for _ in newton(Q[p], problems.take(p), tol[p]):
                self.pause()
                yield
        self._alphas.put(cells, np.abs(problems.beta))
        self._intercepts[pairs] = problems.intercept()
        self._working = None

    def machines(self) -> tuple[Array, Array]:
        alphas, b = self._alphas.copy(), self._intercepts.copy()
        if self._working:
            pairs, cells, problems = self._working
            alphas.put(cells, np.abs(problems.beta))
            b[pairs] = problems.intercept()
        intercepts = np.zeros((len(self.counts),) * 2)
        intercepts[self.second, self.first] = b
        return alphas, intercepts - intercepts.T


def _working_set(problems: Problem, q: int) -> Array:
    rank = np.minimum(_ranks(-problems.rising()), _ranks(problems.falling()))
    free = problems.free()
    rank[free & (free.sum(axis=1, keepdims=True) <= 0.75 * q)] = 0
    rank[problems.low == problems.high] = rank.shape[1]
    return np.sort(np.argpartition(rank, q, axis=1)[:, :q])


def _ranks(values: Array) -> Array:
    ranks = np.empty(values.shape, np.int32)
    np.put_along_axis(ranks, values.argsort(axis=1), np.arange(values.shape[1]), axis=1)
    return ranks
