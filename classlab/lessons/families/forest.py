"""Trees make different mistakes, so their vote is better than the usual tree."""

from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text, tiles
from classlab.lessons import digits, figures
from classlab.lessons.lesson import Control, Lab, Lesson, Prediction, Scene, trend
from classlab.lessons.trained import Trained, trained
from mlcore.arrays import Array

TREES = (1, 3, 5, 7, 9, 15, 25, 35, 49)  # Odd, so that no vote is tied.
SHOWN = 9
SETTINGS = Settings(data="moons", size=400, noise=0.35, held_out=0.5).but(
    model="forest", n_estimators=TREES[-1]
)


def whole() -> Trained:
    """The largest forest. Each smaller one is its first trees."""
    return trained(SETTINGS)


@cache
def votes() -> Array:
    """Trees × held-out points: each tree's answer, 0 for A and 1 for B."""
    forest, X = whole().model, whole().rows.X_held
    return np.array([forest.tree(i).predict(X) for i in range(TREES[-1])])


def accuracies(trees: int) -> tuple[Array, float]:
    """Of each of the first trees, and of their vote."""
    y, said = whole().rows.held.y, votes()[:trees]
    return (said == y).mean(axis=1), float(np.mean((said.mean(axis=0) > 0.5) == y))


@cache
def ringed() -> int:
    """The first held-out point that the first tree gets wrong, and the whole forest right."""
    right = votes() == whole().rows.held.y
    return int(np.argmax(~right[0] & (right.mean(axis=0) > 0.5)))


@cache
def _regions(tree: int) -> Array:
    return whole().model.tree(tree).predict_proba(whole().pipeline.prepare(whole().plane.grid))


@cache
def _tile(tree: int) -> str:
    return whole().plane.shading(_regions(tree))


@cache
def _map(trees: int) -> Markup:
    plane, P = whole().plane, np.mean([_regions(i) for i in range(trees)], axis=0)
    ring = figures.rings(plane.spots(whole().rows.held)[[ringed()]])
    return plane.draw(plane.shading(P), over=ring) + plane.legend()


def _trees(trees: int) -> Markup:
    """The newest trees, each with its own accuracy, and blanks for those to come."""
    shown, each = range(trees)[-SHOWN:], accuracies(trees)[0]
    blanks = SHOWN - len(shown)
    grid = tiles.tiles(
        [*map(_tile, shown), *[figures.BLANK] * blanks],
        [*(f"{i + 1}: {each[i]:.1%}" for i in shown), *"–" * blanks],
        columns=3,
        size=200,
    )
    return figures.group(grid, styles=["trees"])


def scene(trees: int) -> Scene:
    (each, together), y = accuracies(trees), whole().rows.held.y
    own, name = int(np.sum(votes()[:trees, ringed()] == y[ringed()])), "AB"[y[ringed()]]
    scores = text.headline(
        (text.percent(each.mean()), f"for the average tree, on {len(y)} held-out points"),
        (text.percent(together), f"for the vote of {text.count(trees, 'tree')}"),
    )
    return Scene(
        figures.pair(_trees(trees), _map(trees), scores),
        f"The ringed point is held out, and is of class {name}. The vote gets it "
        f"**{'right' if 2 * own > trees else 'wrong'}**. Where the trees disagree, the map is "
        "fainter.",
        [
            (f"p({name}) = votes for {name} / trees", f"= {own} / {trees} = **{own / trees:.3f}**"),
            (
                "The vote's accuracy",
                f"= {round(together * len(y))} / {len(y)} = **{text.percent(together)}**",
            ),
            (
                "The average tree's",
                f"= {each.sum() * len(y):,.0f} / ({trees} × {len(y)}) = **{each.mean():.2%}**",
            ),
        ],
        Lab(
            "Grow this forest",
            SETTINGS.until(trees) if trees < TREES[-1] else SETTINGS,
            text.percent(together),
            "on the held-out rows",
        ),
    )


def prediction() -> Prediction:
    each, together = accuracies(TREES[-1])
    answers = ("Better", "About the same", "Worse")
    return Prediction(
        f"How will the vote of {TREES[-1]} such trees do, against the average tree among them?",
        dict(zip(answers, trend(each.mean(), together, 0.02).values(), strict=True)),
        TREES[-1],
        f"It gets {together:.1%}, and beats {np.sum(each < together)} of its {TREES[-1]} trees. "
        "Each tree follows the strays of its own sample, so their mistakes fall in different "
        "places, and many are outvoted.",
    )


LESSON = Lesson(
    id="forest",
    title="Random forests",
    question="Can a crowd of poor trees make a good model?",
    setting="Each tree learns from its own random sample of these made-up points, and each of its "
    "questions is about a random feature. In a **random forest**, they all vote.",
    controls=(Control("Trees", TREES, 1, f"How many vote. The newest {SHOWN} are drawn."),),
    scene=scene,
    prediction=prediction,
    source=(mlcore.RandomForest.scores, mlcore.RandomForest.learn),
    cover=lambda: digits.cover([_tile(i) for i in range(4)]),
)
