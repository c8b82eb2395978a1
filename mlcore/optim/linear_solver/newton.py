"""Newton's method in float64: slower than L-BFGS, but it copes with wild tables.

The proof is a duality gap. Let the step d solve H·d = −g but for a remainder r. If the first-order
change that d makes to the probabilities leaves none of them negative, then no parameters have a
cost more than dᵀHd + |r|²/λ below the present one. A small step alone would prove nothing: one wild
cell can make H so large that every step is small, far from the optimum.

Costs here are m times J, with a row for each independent problem.
"""

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.lbfgs import Descent, dot, ratio
from mlcore.optim.linear_solver import hessian
from mlcore.optim.linear_solver.coordinates import Coordinates
from mlcore.optim.linear_solver.line_search import step_length
from mlcore.optim.linear_solver.margins import Labels, Mistakes, balanced

QUICK_ENTRIES = 250_000  # A whole H of this size takes a few milliseconds to invert.
MOST_ROUNDS = 100  # Of conjugate gradients, for one step.
MOST_TRIALS = 200  # A wild cell can call for a length of 2⁻¹⁰⁰, found to float64's last digit.
ROUGH = 1e-3  # Far from the optimum, a step may leave this share of its gain unfound.
CERTAIN = 1e-10  # Without a penalty, a probability below this shows that classes are separable.
ROUNDING = 1e-14  # A gain below this share of the cost is lost in rounding.
# Steps in a row with such gains. Each gets past one more digit of an enormous cell. Without a
# penalty, they far more often mean that some classes are separable.
MOST_IDLE, MOST_IDLE_UNPENALISED = 40, 3


class Newton:
    """The cost of a linear model, and the `point` that the search has reached."""

    def __init__(self, labels: Labels, lam: float, Theta: Array, rows: Coordinates) -> None:
        self.labels, self.lam, self.rows = labels, lam, rows
        self.point = rows.from_original(Theta).reshape(len(labels.Y), -1)
        # With no penalty to speak of, enormous weights would fit the rounding errors in X.
        self.decay = np.resize(np.append(0, np.maximum(lam, rows.noise)), self.point.shape)
        self.inverse_lam = 1 / np.maximum(self.decay, lam or np.inf)
        self.mistakes = Mistakes(labels, self._margins(self.point))
        entries: dict[hessian.Part, int] = {
            "diagonal": 0,
            "class blocks": self.point.size * rows.width,
            "whole": self.point.size * self.point.shape[1],
        }
        # The parts of H that fit in memory, least first. The first is used until it falls short.
        self.parts = [part for part, size in entries.items() if size <= hessian.MOST_ENTRIES]
        if entries["whole"] <= QUICK_ENTRIES:
            self.parts = ["whole"]
        elif not rows.is_sparse:
            self.parts = self.parts[1:] or self.parts

    def descend(self, goal: float, last_gain: float) -> Descent:
        """Yield Theta after each step, until the cost is within the share `goal` of the least.

        Go on until a step gains under the share `last_gain`, too. Return whether the goal was
        proved, which it never is if there is no optimum.
        """
        gap, idle = np.full((len(self.point), 1), np.inf), 0
        done = np.zeros(gap.shape, bool)
        while not done.all() and idle <= (MOST_IDLE if self.lam else MOST_IDLE_UNPENALISED):
            mistakes, cost = self.mistakes, self._cost(self.point)
            enough = goal / (1 + goal) * cost  # That share of the least cost, not of this one.
            g = np.where(done, 0, self._back(mistakes.P) + self.decay * self.point)
            step, bound = self._step(g, cost, enough)
            D, slope = self._margins(step), dot(g, step)
            gap = np.where(mistakes.can_move(D) & ~done, np.minimum(gap, bound), gap)
            t = self._move(step, D, slope, cost)
            yield self.rows.to_original(self.point.reshape(-1, self.rows.width))

            done |= (gap <= enough) & (-slope <= last_gain * cost)
            if not self.lam:
                done |= cost < CERTAIN
            idle = 0 if (-t * slope > ROUNDING * cost).any() else idle + 1
        return bool(gap.sum() <= enough.sum()) and (self.lam > 0 or self._has_optimum(mistakes))

    def _step(self, g: Array, cost: Array, enough: Array) -> tuple[Array, Array]:
        """Solve H·d = −g by conjugate gradients, and return d and dᵀHd + |r|²/λ.

        Products with H are taken through the rows. That keeps the digits that H itself loses when
        it squares a wild cell, so its inverse only has to be close.
        """
        mistakes = self.mistakes
        inverse = hessian.inverse(hessian.matrices(self.rows, mistakes, self.parts[0]), self.decay)
        d, r, gain = np.zeros_like(g), -g, np.zeros_like(enough)
        direction, left = d, np.ones_like(enough)
        for _ in range(MOST_ROUNDS):
            r = self._balanced(r)
            z = self._balanced(inverse(r))
            before, left = left, dot(r, z)  # The gain that seems to be left.
            # Without a penalty, that estimate has to stand in for |r|²/λ, with a wide margin.
            bound = gain + left + (dot(r, self.inverse_lam * r) if self.lam else 1e6 * left)
            solving = (left > ROUGH * gain) | ((gain < enough / 2) & (bound > enough))
            if not self.lam:  # Nothing else keeps it from following rounding errors.
                solving &= left > ROUNDING * cost
            if not solving.any():
                return d, bound
            direction = z + ratio(left, before) * direction
            bend = self._back(mistakes.change(self._margins(direction))) + self.decay * direction
            length = ratio(left, dot(direction, bend)) * solving
            d, r, gain = d + length * direction, r - length * bend, gain + length * left
        self.parts = self.parts[1:] or self.parts
        return d, np.full_like(gain, np.inf)

    def _move(self, step: Array, D: Array, slope: Array, cost: Array) -> Array:
        """Go along a step that changes the margins by D, and return how many times its length."""
        pull, M = self.decay * step, self._margins(self.point)
        penalty_slope, penalty_curvature = dot(pull, self.point), dot(pull, step)

        def slope_at(t: Array) -> Array:
            self.mistakes = Mistakes(self.labels, M + t[:, None] * D)
            now = self.mistakes.total(self.mistakes.P, D) + penalty_slope + t * penalty_curvature
            # After a cliff, a gentle slope can lead up to a higher cost. That is far too long.
            if (climbing := t * now > ROUNDING * cost).any():
                now[climbing & (self._cost(self.point + t * step) > cost)] = np.inf
            return now

        def curvature() -> Array:
            return self.mistakes.total(self.mistakes.change(D), D) + penalty_curvature

        t = step_length(
            slope_at, curvature, slope, np.ones_like(slope), level=0.1, trials=MOST_TRIALS
        )
        self.point = self.point + t * step
        return t

    def _cost(self, point: Array) -> Array:
        """At the point where `mistakes` were last found."""
        return self.mistakes.loss() + dot(self.decay * point, point) / 2

    def _has_optimum(self, mistakes: Mistakes) -> bool:
        """Whether the answers that are still in doubt pin down as many directions as all would.

        If not, some classes are separable, and larger weights would always cost a little less.
        """
        certain = (mistakes.P < CERTAIN) & self.labels.is_wrong
        doubtful, every = (
            hessian.rank(hessian.matrices(self.rows, Mistakes(self.labels, M), self.parts[0]))
            for M in (np.where(certain, -np.inf, 0), np.zeros(certain.shape))
        )
        return doubtful >= every

    def _margins(self, point: Array) -> Array:
        return self.labels.margins(self.rows.scores(point.reshape(-1, self.rows.width)))

    def _back(self, V: Array) -> Array:
        """From derivatives by the margins to derivatives by the parameters."""
        return self.rows.sums(self.labels.by_score(V).reshape(-1, self.rows.m)).reshape(len(V), -1)

    def _balanced(self, point: Array) -> Array:
        Theta = point.reshape(-1, self.rows.width)
        return balanced(Theta, self.labels.independent).reshape(point.shape)
