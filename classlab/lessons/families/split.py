"""Place a tree's first cut yourself, and have it judged by the Gini impurity."""

from functools import cache

import numpy as np
from markupsafe import Markup

from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.figures.boundary import Plane
from classlab.figures.charts import Line
from classlab.figures.colours import ACCENT, GREY, TRAINING
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import Control, Lesson, Prediction, Scene, closest
from classlab.lessons.trained import Trained, trained
from mlcore.arrays import Array
from mlcore.models.tree import gini, grow

CUTS = tuple(mm + 0.5 for mm in range(180, 226))  # Between the whole millimetres that occur.
START = 184.5
FLIPPER, BILL = 3, 1  # Their columns among the penguins' features.
SETTINGS = Settings(data="penguins", columns=(FLIPPER, BILL), standardize=False).but(
    model="tree", max_depth=1
)


def stump() -> Trained:
    """The tree of one question."""
    return trained(SETTINGS)


def sides(cut: float) -> Array:
    """2 × K: each species' training rows to the left of the cut, and to its right."""
    rows = stump().rows
    left = rows.X[:, 0] <= cut
    return np.array([np.bincount(rows.y[side], minlength=3) for side in (left, ~left)])


def impurity(counts: Array) -> float:
    """(L·gini(left) + R·gini(right)) / (L + R), for sides of L and R rows."""
    return float(np.average(gini(counts), weights=counts.sum(axis=1)))


@cache
def impurities() -> dict[float, float]:
    return {cut: impurity(sides(cut)) for cut in CUTS}


def best_cut() -> float:
    return round(float(stump().model.nodes_.threshold[0]), 1)


@cache
def _plane() -> Plane:
    return Plane(stump().rows.train)


@cache
def _map(cut: float) -> Markup:
    plane, counts = _plane(), sides(cut)
    shares = counts / counts.sum(axis=1, keepdims=True)
    across, up = (Axis("", low, high) for low, high in zip(plane.low, plane.high, strict=True))
    line = graphs.strokes(across, up, [Line("", [cut, cut], [up.low, up.high], figures.INK)])
    return plane.draw(plane.shading(shares[(plane.grid[:, 0] > cut).astype(int)]), over=line)


def _graph(cut: float) -> Markup:
    plane, least = _plane(), impurity(sides(best_cut()))
    across = Axis("Cut (mm)", plane.low[0], plane.high[0])
    seen = [each for each in CUTS if each <= cut]
    lines = [
        Line("your cuts", seen, [impurities()[each] for each in seen], TRAINING),
        Line("the tree's best", [across.low, across.high], [least] * 2, GREY, dashed=True),
        Line("", [cut], [impurities()[cut]], ACCENT),
    ]
    return graphs.graph(across, Axis("Gini impurity", 0.28, 0.66), lines)


def scene(cut: float) -> Scene:
    counts, least = sides(cut), impurity(sides(best_cut()))
    (L, R), (left, right), now = counts.sum(axis=1), gini(counts), impurities()[cut]
    squares = [" + ".join(f"{n}²" for n in side) for side in counts]
    scores = text.headline(
        (f"{now:.3f}", "impurity after your cut"), (f"{least:.3f}", "after the tree's own cut")
    )
    return Scene(
        figures.pair(_map(cut) + _plane().legend(), _graph(cut), scores),
        "**No cut does better.** The tree would now cut each side again."
        if now <= least
        else "Each side has the colour of its commonest species. A purer cut is possible.",
        [
            ("left: 1 − Σ p²", f"= 1 − ({squares[0]}) / {L}² = **{left:.3f}**"),
            ("right", f"= 1 − ({squares[1]}) / {R}² = **{right:.3f}**"),
            ("both", f"= ({L} × {left:.3f} + {R} × {right:.3f}) / {L + R} = **{now:.3f}**"),
        ],
        stump().lab("Let the tree cut")._replace(meaning="held out, with the tree's own cut"),
    )


def prediction() -> Prediction:
    best = min(CUTS, key=impurities().__getitem__)
    gentoos, others = sides(best)[1, 2], sides(best)[1, :2].sum()
    return Prediction(
        "Look at the penguins. Which cut will leave the least impurity?",
        closest(best, {f"Near {mm} mm": mm for mm in (190, 198, 206, 214)}),
        best,
        f"It puts {gentoos} Gentoos on the right, with only {others} others. A tree has no eye for "
        "this. It tries every cut of every feature, bill length too, and keeps the purest.",
    )


LESSON = Lesson(
    id="split",
    title="A tree's split",
    question="Can you choose a cut as well as a tree does?",
    setting="Cut these training penguins in two, so that each side is as pure as can be. The "
    "**Gini impurity** is the chance that two penguins, drawn from one side with replacement, "
    "differ in species.",
    controls=(Control("Cut the flipper length at", CUTS, START, "", "{:g} mm".format),),
    scene=scene,
    prediction=prediction,
    source=(gini, impurity, grow),
    cover=lambda: _map(START),
)
