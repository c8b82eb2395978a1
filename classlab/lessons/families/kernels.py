"""A support vector machine's margin, and how a kernel bends it."""

from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import axes, contours, text
from classlab.figures.axes import Axis
from classlab.figures.boundary import Plane
from classlab.figures.charts import Line
from classlab.figures.templates import render
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import Control, Lesson, Prediction, Scene, closest
from classlab.lessons.trained import Trained, rows_of, trained
from mlcore.arrays import Array

STRAIGHT = 0.0  # Stands for the linear kernel, which has no γ.
GAMMAS = (STRAIGHT, 0.3, 0.5, 1.0, 2.0, 3.0, 10.0, 30.0, 100.0)
SETTINGS = Settings(data="moons", size=160, noise=0.2, held_out=0.5, standardize=False).but(
    model="svm", C=10.0
)
POINT = 0  # The held-out point whose score is worked out.


def fit(gamma: float) -> Trained:
    return trained(SETTINGS.but(gamma=gamma) if gamma else SETTINGS.but(kernel="linear"))


def kernel(vectors: Array, x: Array, gamma: float) -> Array:
    """k(xᵢ, x) for each support vector: exp(−γ‖xᵢ − x‖²), or xᵢ·x for a straight boundary."""
    return np.exp(-gamma * ((vectors - x) ** 2).sum(axis=1)) if gamma else vectors @ x


def terms(svm: mlcore.SVM, x: Array, gamma: float) -> tuple[Array, float]:
    """f(x) = Σᵢ yᵢαᵢ k(xᵢ, x) + b, as each support vector's term, and b."""
    pair = svm.pair()
    return pair.coefficients * kernel(svm.support_vectors_[pair.support], x, gamma), pair.intercept


@cache
def _map(gamma: float) -> Markup:
    now, plane = fit(gamma), _training_plane()
    f = now.model.pair_score(plane.grid)
    lean = np.sign(f) * np.where(abs(f) < 1, 1e-3, 0.5)  # Pale within the margin.
    low, middle, high = (contours.level_line(f.reshape(plane.side, -1), z) for z in (-1, 0, 1))
    lines = render("lessons/borders.html", lines=[low, high], hue=figures.INK, truth=middle)
    rings = figures.rings(plane.spots(now.rows.train)[now.model.support_])
    return plane.draw(plane.shading(np.c_[0.5 - lean, 0.5 + lean]), over=lines + rings)


@cache
def _training_plane() -> Plane:
    return Plane(rows_of(SETTINGS).train)


@cache
def _scores(gamma: float) -> Markup:
    """The training points at the height of their scores, where the boundary is always level."""
    now, plane = fit(gamma), _training_plane()
    f = now.model.pair_score(now.rows.X)
    reach = max(1.5, 1.1 * abs(f).max())
    across, up = Axis("x₁", plane.low[0], plane.high[0]), Axis("Score, f(x)", -reach, reach)
    ends, spots = [across.low, across.high], graphs.spots(across, up, now.rows.X[:, 0], f)
    margin = [Line("margin", ends, [z, z], figures.INK) for z in (-1, 1)]
    svg = graphs.strokes(across, up, margin, 1.5)
    svg += graphs.strokes(across, up, [Line("", ends, [0, 0], figures.INK)])
    svg += graphs.examples(spots, now.rows.y) + figures.rings(spots[now.model.support_])
    return graphs.frame(across, up, svg)


def scene(gamma: float) -> Scene:
    now = fit(gamma)
    x, vectors = now.rows.X_held[POINT], now.model.support_vectors_
    pulls, b = terms(now.model, x, gamma)
    near = vectors[np.linalg.norm(vectors - x, axis=1).argmin()]
    k, f = kernel(near[None], x, gamma)[0], pulls.sum() + b
    worked = (
        ("k = e^{−γ ‖xᵢ − x‖²}", f"= e^{{−{gamma:g} × {np.sum((near - x) ** 2):.4f}}}")
        if gamma
        else ("k = xᵢ·x", f"= {near[0]:.2f} × {x[0]:.2f} + {near[1]:.2f} × {x[1]:.2f}")
    )
    scores = text.headline(
        (f"{len(vectors)} of {len(now.rows.y)}", "training points are support vectors"),
        (text.percent(now.held_out), f"on {len(now.rows.held.y)} held-out points"),
    )
    return Scene(
        figures.pair(_map(gamma) + _training_plane().legend(), _scores(gamma), scores),
        "On the right, each point stands at its score. There the boundary is always straight, "
        "however it bends on the left.",
        [
            (
                f"Imagine a new point at x = ({x[0]:.2f}, {x[1]:.2f}). With its nearest ring, xᵢ,",
                "",
            ),
            (worked[0], f"{worked[1]} = **{k:.3f}**"),
            (
                "Over all rings, f = Σ yᵢαᵢk + b",
                f"= {pulls.sum():.2f} {'−' if b < 0 else '+'} {abs(b):.2f} = **{f:.2f}**, "
                f"so class {'B' if f > 0 else 'A'}",
            ),
        ],
        now.lab("Train this SVM"),
    )


def prediction() -> Prediction:
    last = fit(GAMMAS[-1])
    best = max(GAMMAS, key=lambda gamma: fit(gamma).held_out)
    m, rings = len(last.rows.y), len(last.model.support_)
    return Prediction(
        f"A larger γ shortens each point's reach. At γ = {GAMMAS[-1]:g}, how many points will be "
        "support vectors?",
        closest(rings / m, {"A handful": 0.05, "About half": 0.5, "Nearly all": 1}),
        GAMMAS[-1],
        f"{rings} of {m} are. With so short a reach, the boundary hugs single points, and "
        f"overfits. γ = {best:g} bends just enough to follow the gap, and gets "
        f"{fit(best).held_out:.0%}.",
    )


def _cover() -> Markup:
    """A sketch of a margin, since the solver takes a moment to load."""
    low, middle, high = (axes.line(np.array([[0, up], [1, up + 0.7]])) for up in (0.05, 0.17, 0.29))
    road = render("lessons/borders.html", lines=[low, high], hue=figures.INK, truth=middle)
    return _training_plane().draw(over=road)


LESSON = Lesson(
    id="kernels",
    title="Margins and kernels",
    question="How do you draw the widest road between two classes?",
    setting="An SVM wants a wide **margin** between these made-up classes. Only the ringed "
    "**support vectors** place its thin lines. A **kernel**, k, says how alike two points are.",
    controls=(
        Control(
            "Kernel",
            GAMMAS,
            STRAIGHT,
            "Straight is the linear kernel, and the others are RBF kernels.",
            lambda gamma: f"γ = {gamma:g}" if gamma else "straight",
        ),
    ),
    scene=scene,
    prediction=prediction,
    source=(kernel, terms),
    cover=_cover,
)
