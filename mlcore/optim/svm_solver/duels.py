"""Training a machine for every pair of classes, on a working set of its rows at a time.

A pass looks at every row of each unsolved duel, picks those that are furthest from optimal, and
improves them while the rest stand still. That needs the kernel only among the rows picked, which is
one small matrix product. Momentum does the bulk of the improving, and Newton's method finishes what
momentum is too slow for. Duels are stacked, so that each call to NumPy serves many of them.
"""

from collections.abc import Callable, Iterator

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.optim.svm_solver import working_sets
from mlcore.optim.svm_solver.blocks import Factored, Whole
from mlcore.optim.svm_solver.kernels import Kernel, Linear
from mlcore.optim.svm_solver.momentum import descend
from mlcore.optim.svm_solver.newton import newton
from mlcore.optim.svm_solver.problem import Problem

BATCH_ROWS = 2**18  # Of the duels that are looked at together.
STACK_CELLS = 2**19  # Of the kernel, for the duels that are improved together.
OPENING = 1, 2, 3, 5  # Steps of momentum in the very first rounds, which are short to be watched.
ROUNDS = 40, 40, 40  # And in the others, before Newton's method takes over.
SHARE_OF_GAP = 0.2  # A working set is improved to this, since the other rows will then matter more.
MARGIN = 0.8  # Of `tol`, at which to aim, so that rounding does not call for another pass.
MOST_PULL = 5e13  # Of one row, αk. Beyond it, rounding would leave nothing of a margin of 1.
PATIENCE = 5  # Passes without any gain, after which rounding errors have won.
FEW_FEATURES, TALL = 128, 3  # Up to so many features, with so many rows each, Q is left factored.
FACTORED_CELLS = 2**22  # Of a factored working set.


class Duels:
    """The dual problems of all pairs of classes. Row i's α may be up to `limits[i]`."""

    def __init__(self, kernel: Kernel, limits: Array, tol: float, pause: Callable[[], None]):
        self.kernel, self.tol, self.pause = kernel, tol, pause
        self.limits = np.minimum(limits, MOST_PULL / kernel.largest)
        self._lowered = self.limits < limits
        self.counts, K = np.bincount(kernel.y), len(kernel.classes)
        self.first, self.second = np.triu_indices(K, 1)
        self.sizes = self.counts[self.first] + self.counts[self.second]
        self.converged = False
        self._alphas, self._leads = np.zeros((len(limits), K)), np.zeros((len(limits), K))
        self._intercepts, self._sweeps = np.zeros((2, len(self.sizes)))
        self._working: tuple[Array, Array, Problem] | None = None

    def rounds(self) -> Iterator[None]:
        """Solve every duel, and yield whenever `machines` has something new to give."""
        unsolved = np.argsort(-self.sizes, kind="stable")
        gaps, best, idle = np.zeros((3, len(unsolved)))
        while len(unsolved):
            before, going_on = self._alphas.copy(), []
            for pairs in self._batches(unsolved):
                cells, problems = self.problems(pairs)
                gaps[pairs], self._intercepts[pairs] = problems.gap(), problems.intercept()
                gain = np.vecdot(problems.beta, np.sign(problems.beta) + problems.residual)
                idle[pairs] = np.where(gain > best[pairs], 0, idle[pairs] + 1)
                best[pairs] = np.maximum(gain, best[pairs])
                go = (gaps[pairs] > self.tol) & (idle[pairs] < PATIENCE)
                going_on.append(pairs[go])
                if go.any():
                    yield from self._improve(
                        pairs[go], cells[go], problems.take(go), gaps[pairs[go]]
                    )
            if len(unsolved := np.concatenate(going_on)):
                self.kernel.update(self._leads, self._alphas, before, self.pause)
        held_back = self._alphas[self._lowered] == self.limits[self._lowered, None]
        self.converged = bool((gaps <= self.tol).all() and not held_back.any())

    def machines(self) -> tuple[Array, Array]:
        """The m × K alphas so far, and the K × K intercepts of each class against each other."""
        self._keep_work()
        intercepts = np.zeros((len(self.counts),) * 2)
        intercepts[self.second, self.first] = self._intercepts
        return self._alphas, intercepts - intercepts.T

    def problems(self, pairs: Array) -> tuple[Array, Problem]:
        """These duels, stacked, and where in the m × K alphas each of their rows belongs."""
        a, c, sizes = self.first[pairs, None], self.second[pairs, None], self.sizes[pairs, None]
        starts, place = self.counts.cumsum() - self.counts, np.arange(sizes.max())
        in_first, real = place < self.counts[a], place < sizes
        rows = (place + np.where(in_first, starts[a], starts[c] - self.counts[a])) * real
        cells = rows * len(starts) + np.where(in_first, c, a) * real  # Padding gets an unused cell.
        y = real - 2.0 * in_first
        ends = y * self.limits[rows]
        beta, residual = y * self._alphas.take(cells), y * (1 - self._leads.take(cells))
        return cells, Problem(beta, residual, np.minimum(ends, 0), np.maximum(ends, 0))

    def _batches(self, pairs: Array) -> Iterator[Array]:
        """The duels, which come largest first, in batches that need little padding."""
        while len(pairs):
            size = self.sizes[pairs[0]]
            batch = pairs[: max(1, BATCH_ROWS // size)]
            batch = batch[self.sizes[batch] >= size / 2 - working_sets.FEWEST]
            yield batch
            pairs = pairs[len(batch) :]

    def _improve(
        self, pairs: Array, cells: Array, problems: Problem, gaps: Array
    ) -> Iterator[None]:
        size, n, sweeps = cells.shape[1], self.kernel.points.shape[1], self._sweeps[pairs].max()
        low_rank = type(self.kernel) is Linear and n <= min(FEW_FEATURES, size / TALL)
        factored = low_rank and sweeps > 0
        b = self._intercepts[pairs, None]
        q = working_sets.size(problems, b, sweeps, FACTORED_CELLS // n if factored else 0)
        if q < size:
            chosen = np.arange(len(pairs))[:, None], working_sets.choose(problems, b, q)
            cells, problems = cells[chosen], problems.take(chosen)
        tols = np.maximum(MARGIN * self.tol, SHARE_OF_GAP * gaps * (self.sizes[pairs] > q))
        for piece in pieces(len(pairs), STACK_CELLS // (q * (4 * n if factored else q))):
            part, tol, rows = problems.take(piece), tols[piece], cells[piece] // len(self.counts)
            self._working = pairs[piece], cells[piece], part
            for _ in self._solve(rows, part, tol, low_rank, sweeps > 0):
                self.pause()
                yield
            self._keep_work()
            self._working = None
            self._sweeps[pairs[piece]] += q / size

    def _solve(
        self, rows: Array, problems: Problem, tol: Array, low_rank: bool, begun: bool
    ) -> Iterator[None]:
        if low_rank and begun:
            block = Factored(self.kernel.points[rows])
            yield from newton(block, problems, np.arange(len(rows)), tol)
            return
        # With a low rank Newton's method is cheap, and momentum only has to give it a start.
        Q, rounds = self.kernel.among(rows), ROUNDS[:1] if low_rank else ROUNDS
        yield from descend(Q, problems, tol, rounds if self._sweeps.any() else OPENING + rounds)
        if not low_rank and len(live := np.flatnonzero(problems.gap() > tol)):
            yield from newton(Whole(Q[live]), problems, live, tol)

    def _keep_work(self) -> None:
        if self._working:
            pairs, cells, problems = self._working
            self._alphas.put(cells, np.abs(problems.beta))
            self._intercepts[pairs] = problems.intercept()
