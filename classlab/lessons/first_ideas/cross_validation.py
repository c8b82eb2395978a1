"""Five tests in place of one."""

from functools import cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.boundary import Plane
from classlab.figures.templates import render
from classlab.lessons import figures
from classlab.lessons.lesson import Control, Lab, Lesson, Prediction, Scene
from classlab.lessons.trained import rows_of
from mlcore.arrays import Array

FOLDS = 5
SETTINGS = Settings(data="moons", size=125, noise=0.35, seed=1).but(model="knn")


class Round(NamedTuple):
    """A model that learnt from all the folds but one, and how it did on that one."""

    rows: experiment.Experiment
    model: mlcore.Pipeline
    right: Array  # For each point of the fold.


@cache
def rounds() -> list[Round]:
    """As Compare does it: within the training rows, with the scaling fitted afresh each time."""
    data, found = rows_of(SETTINGS).train, []
    for inner, outer in mlcore.folds(data.y, FOLDS, SETTINGS.seed):
        rows = experiment.between(data, inner, outer, SETTINGS)
        model = SETTINGS.make_model().fit(rows.X, rows.y)
        found.append(Round(rows, rows.pipeline(model), model.predict(rows.X_held) == rows.held.y))
    return found


def scores() -> Array:
    return np.array([each.right.mean() for each in rounds()])


@cache
def _map(number: int) -> Markup:
    rows, model, right = rounds()[number - 1]
    plane = Plane(rows.train, rows.held)
    return plane.of(model, over=figures.rings(plane.spots(rows.held)[~right])) + plane.legend()


def _plan(number: int) -> Markup:
    """A row of folds for each round, with the scores so far."""
    so_far = [f"{score:.0%}" for score in scores()[:number]]
    return render("lessons/folds.html", folds=FOLDS, scores=so_far)


def scene(number: int) -> Scene:
    rows, _, right = rounds()[number - 1]
    so_far, mean = scores()[:number], text.percent(scores()[:number].mean())
    summary = text.headline((mean, f"the mean of {text.count(number, 'round')}"))
    terms = " + ".join(f"{score:.0%}" for score in so_far)
    return Scene(
        figures.beside(
            figures.group(_map(number)),
            figures.group(summary, _plan(number)),
            layout="graph-and-bars",
        ),
        f"In round {number}, a new model learns from {len(rows.y)} points and is tested on the "
        f"{len(right)} hollow ones. It gets **{np.sum(~right)}** wrong. A ring marks a mistake.",
        [
            ("This round's accuracy", f"= {right.sum()} / {len(right)} = **{right.mean():.0%}**"),
            ("The mean so far", f"= ({terms}) / {number} = **{mean}**"),
        ],
        Lab(
            "Cross-validate",
            SETTINGS,
            text.percent(scores().mean()),
            f"in its table, as the mean of all {FOLDS} rounds",
            "compare",
        ),
    )


def prediction() -> Prediction:
    low, high, tested = scores().min(), scores().max(), len(rounds()[0].right)
    points = round(100 * (high - low))
    return Prediction(
        "Each round tests another fold. How many percentage points will separate best and worst?",
        {"Under 3": points < 3, "3 to 9": 3 <= points < 10, "10 or more": points >= 10},
        FOLDS,
        f"They run from {low:.0%} to {high:.0%}. With {tested} points in a test, each one "
        f"is worth {1 / tested:.0%}, so a single split is partly luck. The mean tests all "
        f"{FOLDS * tested} points, so use it to choose a setting such as k.",
    )


LESSON = Lesson(
    id="cross-validation",
    title="Cross-validation",
    question="Was that held-out score just a lucky split?",
    setting=f"Deal the training points into {FOLDS} **folds**, and hold each one out in turn. "
    "That is **cross-validation**. The model is nearest neighbours again.",
    controls=(Control("Round", range(1, FOLDS + 1), 1, "Which fold is held out."),),
    scene=scene,
    prediction=prediction,
    source=(mlcore.folds, rounds),
    cover=lambda: render("lessons/folds.html", folds=FOLDS, scores=[""] * FOLDS),
)
