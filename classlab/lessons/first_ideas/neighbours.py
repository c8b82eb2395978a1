"""Nearest neighbours, and what k does."""

from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.lessons import figures, graphs
from classlab.lessons.first_ideas import voters
from classlab.lessons.lesson import Control, Lesson, Prediction, Scene
from classlab.lessons.trained import Trained, plane_of, rows_of, trained
from mlcore.arrays import Array

KS = (1, 3, 5, 9, 15, 25, 45, 75, 101)  # Odd, so that no vote is tied. The last is every row.
SETTINGS = Settings(data="moons", size=202, noise=0.35, held_out=0.5, standardize=False, seed=1)


def fit(k: int) -> Trained:
    return trained(SETTINGS.but(model="knn", n_neighbors=k))


@cache
def _classes_by_distance() -> Array:
    """For each cell of the map, every training point's class, nearest first. It serves every k."""
    everyone = fit(KS[-1])
    return everyone.rows.y.astype(np.int8)[everyone.model.neighbours(everyone.plane.grid)[0]]


def shares(k: int) -> Array:
    """Each class's share of the votes, at each cell of the map."""
    second = _classes_by_distance()[:, :k].mean(axis=1)
    return np.column_stack([1 - second, second])


@cache
def ringed() -> int:
    return voters.first_rescued(fit(1), fit(9))


def _map(k: int) -> Markup:
    plane = fit(k).plane
    return plane.draw(plane.shading(shares(k)), over=voters.spokes(fit(k), ringed()))


def scene(k: int) -> Scene:
    now, at = fit(k), KS.index(k)
    a, b = voters.votes(now, ringed())
    here = now.rows.held.X[ringed()]
    dx, dy = np.abs(here - now.rows.train.X[voters.voters(now, ringed())[-1]])
    across = graphs.evenly("Neighbours, k", [str(each) for each in KS])
    curves = graphs.accuracies(across, [fit(each) for each in KS], at, range(at + 1))
    return Scene(
        figures.pair(_map(k) + now.plane.legend(), curves, now.scores()),
        f"The ringed point is held out. With {text.count(k, 'vote')}, it is called "
        f"{voters.outcome(now, ringed())}. Every spot on the map is coloured by such a vote.",
        [
            (
                "Its furthest voter is at √(Δx₁² + Δx₂²)",
                f"= √({dx:.2f}² + {dy:.2f}²) = **{np.hypot(dx, dy):.2f}**",
            ),
            ("p(A) = votes for A / k", f"= {a} / {k} = **{a / k:.3f}**"),
            ("p(B) = votes for B / k", f"= {b} / {k} = **{b / k:.3f}**"),
        ],
        now.lab(f"Train with k = {k}"),
    )


def _border(k: int) -> int:
    """How many pairs of touching cells of the map differ in colour."""
    side = fit(k).plane.side
    regions = shares(k).argmax(axis=1).reshape(side, side)
    return sum(int(np.count_nonzero(np.diff(regions, axis=axis))) for axis in (0, 1))


def prediction() -> Prediction:
    first, last = _border(KS[0]), _border(KS[-1])
    best = max(KS, key=lambda k: fit(k).held_out)
    return Prediction(
        f"What will the map look like when all {KS[-1]} training points vote?",
        {
            "More ragged": last >= first,
            "One smooth border": 0 < last < first,
            "One colour": not last,
        },
        KS[-1],
        "Every spot then has the same voters, so the commoner class always wins. With k = 1, each "
        f"stray point gets its own island. A k in between does better: {best} gets "
        f"{fit(best).held_out:.0%} of the held-out points.",
    )


def _cover() -> Markup:
    """Without a model, whose search takes a moment to load."""
    rows = rows_of(SETTINGS)
    spots, hub = plane_of(rows).spots(rows.train), np.array([0.5, 0.5])
    nearest = np.argsort(np.hypot(*(spots - hub).T))[:25]
    return plane_of(rows).draw(over=voters.star(hub, spots[nearest]))


LESSON = Lesson(
    id="neighbours",
    title="Nearest neighbours",
    question="Can you classify a point just by asking its neighbours?",
    setting="This model only remembers its training points. To classify a new one, it finds the "
    "**k nearest**, and they vote.",
    controls=(Control("Neighbours, k", KS, KS[0], "How many of the nearest points vote."),),
    scene=scene,
    prediction=prediction,
    source=(mlcore.KNeighbors.neighbours, mlcore.KNeighbors.scores),
    cover=_cover,
)
