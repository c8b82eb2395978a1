"""The cost of two weights as a landscape, and the boundary that each point of it means."""

from functools import cache
from typing import Any

import numpy as np
from markupsafe import Markup

from classlab.figures import text
from classlab.figures.axes import SIDE, Axis
from classlab.figures.charts import Line
from classlab.figures.colours import GREY, colour, rgb
from classlab.figures.contours import level_line
from classlab.figures.templates import render
from classlab.figures.tiles import png
from classlab.lessons import figures, graphs
from classlab.lessons.descent import paths
from classlab.lessons.descent.paths import ACROSS, CELLS, FIRST, RATE, STARTS, STEPS, UP, valley
from classlab.lessons.lesson import Control, Lesson, Plot, Prediction, Scene
from mlcore.arrays import Array
from mlcore.optim.optimizers import OPTIMIZERS, Adam, GradientDescent, Momentum

Start = tuple[int, int]
STYLES = {  # The classes have the first two colours.
    "gd": Line(GradientDescent.title, (), (), colour(2)),
    "momentum": Line(Momentum.title, (), (), colour(3), dashed=True),
    "adam": Line(Adam.title, (), (), colour(4), dotted=True),
}
VIEWS = {False: "Contours", True: "3-D"}
LEVELS = (1.03, 1.15, 1.4, 1.8, 2.5, 3.5, 5, 7, 10, 14, 19)  # Multiples of the lowest cost.
X1, X2 = Axis("x₁: the cells' smoothness", -3.5, 5), Axis("x₂: their compactness", -3.5, 5)
MESH = 24  # Points along each side of the 3-D surface.
NEAR = 0.05  # A cost within this share of the lowest counts as the bottom.


@cache
def _land(clickable: bool) -> tuple[str, Markup]:
    """Shading that deepens with the cost; and the contours, the bottom and the starts, as SVG."""
    height = np.log(paths.heights() / valley().lowest)
    shading = png(np.dstack([np.full((CELLS, CELLS, 3), rgb(GREY)), 130 * height / height.max()]))
    contours = "".join(level_line(height, np.log(level)) for level in LEVELS)
    places = graphs.spots(ACROSS, UP, *np.transpose([valley().best, *STARTS]))
    bottom, *starts = (places * [SIDE, -SIDE] + [0, SIDE]).round(1).tolist()
    starts = list(zip(STARTS, starts, strict=True)) * clickable
    return shading, render("lessons/land.html", contours=contours, bottom=bottom, starts=starts)


def _map(step: int, start: Start, clickable: bool = True) -> Markup:
    ways = {name: paths.path(name, start).W[: step + 1] for name in STYLES}
    lines = [STYLES[name]._replace(x=W[:, 0], y=W[:, 1]) for name, W in ways.items()]
    lines += [Line("", W[-1:, 0], W[-1:, 1], STYLES[name].colour) for name, W in ways.items()]
    shading, land = _land(clickable)
    return graphs.frame(ACROSS, UP, land + graphs.strokes(ACROSS, UP, lines), shading=shading)


def boundary(w: Array) -> Array:
    """Two points, far beyond the picture, of the line on which w·x + b = 0."""
    nearest = -valley().bias * w / (w @ w)
    return nearest + np.outer([-9, 9], [-w[1], w[0]]) / np.hypot(*w)


@cache
def _tumours() -> Markup:
    return graphs.examples(graphs.spots(X1, X2, *valley().X.T), valley().fit.rows.y)


def _boundaries(step: int, start: Start) -> Markup:
    """Each optimiser's line, with a stub on the side that it calls malignant."""
    lines = []
    for name, style in STYLES.items():
        w = paths.path(name, start).W[step]
        ends = boundary(w)
        stub = ends.mean(axis=0) + np.outer([0, 0.6], w / np.hypot(*w))
        lines += [
            style._replace(x=ends[:, 0], y=ends[:, 1]),
            Line("", stub[:, 0], stub[:, 1], style.colour),
        ]
    over = _tumours() + graphs.strokes(X1, X2, lines)
    return graphs.frame(X1, X2, over) + graphs.class_key(valley().fit.rows.train.class_names)


@cache
def _in_three_dimensions() -> dict[str, Any]:
    """The surface, then an empty trail for each optimiser, and then a ball for each."""
    w1, w2 = (W := graphs.cells(ACROSS, UP, MESH)).T
    J = valley().costs(W)
    # Plotly would refine a "surface" to at least 120 points a side, again at every move.
    surface = {"type": "mesh3d", "x": w1, "y": w2, "z": J, "intensity": np.log(J)}
    corners = np.arange(MESH**2).reshape(MESH, MESH)[:-1, :-1].reshape(-1, 1)
    triangles = np.r_[corners + np.array([0, 1, MESH]), corners + np.array([MESH + 1, MESH, 1])]
    surface |= dict(zip("ijk", triangles.T, strict=True))
    surface |= {"colorscale": [[0, "#e4e7ee"], [1, "#5c6273"]], "showscale": False, "opacity": 0.85}
    surface["hovertemplate"] = "w₁ %{x:.1f}, w₂ %{y:.1f}: J %{z:.3f}<extra></extra>"
    trails = [
        {"type": "scatter3d", "x": [], "y": [], "z": [], "name": style.name, "hoverinfo": "name"}
        | {"mode": mode, part: {"color": style.colour, measure: 7}}
        for mode, part, measure in (("lines", "line", "width"), ("markers", "marker", "size"))
        for style in STYLES.values()
    ]
    spans = {"w₁": (ACROSS.low, ACROSS.high), "w₂": (UP.low, UP.high), "Cost J": (0, J.max())}
    space: dict[str, Any] = {
        f"{side}axis": {"title": {"text": title}, "range": span, "nticks": 5}
        for side, (title, span) in zip("xyz", spans.items(), strict=True)
    }
    space |= {
        "aspectratio": {"x": 1, "y": 1, "z": 0.8},
        "camera": {"eye": {"x": 1.9, "y": 1.0, "z": 1.25}},
    }
    layout = {"scene": space, "showlegend": False, "margin": dict.fromkeys("lrtb", 0)}
    return {"data": [surface, *trails], "layout": layout}


def _plot(step: int, start: Start) -> Plot:
    ways = [paths.path(name, start) for name in STYLES]
    walked = [np.c_[way.W, way.J][: step + 1].round(4) for way in ways]
    traces = walked + [points[-1:] for points in walked]
    trails = {side: [points[:, i].tolist() for points in traces] for i, side in enumerate("xyz")}
    return Plot(_in_three_dimensions(), trails, "The cost over both weights, with three paths")


def _next_steps(step: int, start: Start) -> list[tuple[str, str]]:
    plain, rolling, adam = (paths.path(name, start) for name in OPTIMIZERS)
    after, t = adam.states[step + 1], step + 1
    mean, square = after.m[0] / (1 - Adam.beta1**t), after.v[0] / (1 - Adam.beta2**t)
    moves = (
        (plain, "Descent: w₁ − α g", f"({plain.slopes[step, 0]:z.3f})"),
        (
            rolling,
            "Momentum: w₁ − α (0.9 v + g)",
            f"(0.9 · {rolling.states[step].velocity[0]:.2f} + {rolling.slopes[step, 0]:.2f})",
        ),
        (adam, "Adam: w₁ − α ḡ / √(mean g²)", f"({mean:.3f} / {square**0.5:.3f})"),
    )
    return [(f"The next step, with slope g, velocity v and learning rate α = {RATE:g}", "")] + [
        (rule, f"= {way.W[step, 0]:.2f} − α {move.replace('+ -', '− ')} = **{way.W[t, 0]:.2f}**")
        for way, rule, move in moves
    ]


def scene(step: int, start: Start, solid: bool) -> Scene:
    costs = (text.decimal(paths.path(name, start).J[step]) for name in STYLES)
    scores = render("lessons/racers.html", racers=zip(STYLES.values(), costs, strict=True))
    lines = _boundaries(step, start)
    if solid:
        picture, hint = figures.group(scores, lines), "Drag the surface to turn it."
    else:
        hint = "Click the map to start elsewhere."
        land = _map(step, start) + render(
            "figures/legend.html", keys=[], notes=["+ the lowest cost"]
        )
        picture = figures.pair(land, lines, scores)
    return Scene(
        picture,
        f"Each point of the landscape is one line through the tumours, with a stub on the side "
        f"that it calls malignant. {hint}",
        _next_steps(step, start),
        valley().lab("momentum", RATE, 200),
        plot=_plot(step, start) if solid else None,
    )


def prediction() -> Prediction:
    J, lowest = paths.path("momentum", FIRST).J[: STEPS + 1], valley().lowest
    climbs, returns = bool((np.diff(J) > 0).any()), bool(J[-1] < (1 + NEAR) * lowest)
    turn = int(np.argmax(np.diff(J) > 0))
    return Prediction(
        "Momentum keeps most of its speed from step to step. What will it do at the valley floor?",
        {
            "Stop there": not climbs,
            "Overshoot, then return": climbs and returns,
            "Leave for good": climbs and not returns,
        },
        STEPS,
        f"From the opening start, it rolls uphill after step {turn}, yet ends at {J[-1]:.4f}. "
        "From there, plain descent never climbs, but crawls where the slope is gentle, and ends at "
        f"{paths.path('gd', FIRST).J[STEPS]:.4f}.",
    )


LESSON = Lesson(
    id="descent",
    title="The cost surface",
    question="How do you find the bottom of a valley that you cannot see?",
    setting="With two weights, the cost is a landscape. An **optimiser** feels only the slope "
    "under its feet, and three of them set off from the same point. Each dot on the map is a "
    "start, and each contour joins weights that cost the same.",
    controls=(
        Control("Step", range(STEPS + 1), 0, "How many steps each optimiser has taken."),
        Control("Start", STARTS, FIRST, kind="clicks"),
        Control("View", (False, True), False, write=VIEWS.__getitem__, kind="buttons"),
    ),
    scene=scene,
    prediction=prediction,
    source=(GradientDescent, Momentum, Adam),
    cover=lambda: _map(STEPS, FIRST, clickable=False),
)
