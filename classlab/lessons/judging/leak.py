"""Copies of a row on both sides of the split, which make a useless model look good."""

from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import OWN, Control, Lesson, OwnData, Prediction, Scene, closest
from classlab.lessons.trained import Trained, trained
from mlcore.arrays import Array

COPIES = range(1, 6)
PATIENTS, NEW_PATIENTS = 80, 2000
SETTINGS = Settings(data=OWN, held_out=0.3, group_copies=False).but(model="tree")


@cache
def patients(count: int, seed: int) -> mlcore.Dataset:
    """Their labels are coin tosses, so there is nothing to learn."""
    rng = np.random.default_rng(seed)
    X, y = rng.uniform([20, 50], [80, 100], (count, 2)), rng.integers(2, size=count)
    return mlcore.Dataset(X, y, ("heads", "tails"), ("age", "weight (kg)"))


@cache
def fit(copies: int) -> Trained:
    table = patients(PATIENTS, 0).take(np.arange(PATIENTS).repeat(copies))
    return trained(
        SETTINGS, OwnData(f"Made-up coin tosses, {text.count(copies, 'row')} each", table)
    )


def leaked(train: mlcore.Dataset, held: mlcore.Dataset) -> Array:
    """For each held-out row, whether the very same row is among the training rows."""
    return (held.X[:, None] == train.X).all(axis=2).any(axis=1)


@cache
def on_new_patients(copies: int) -> float:
    new = patients(NEW_PATIENTS, 1)
    return fit(copies).pipeline.score(new.X, new.y)


@cache
def _map(copies: int) -> Markup:
    now = fit(copies)
    spots = now.plane.spots(now.rows.held)[leaked(now.rows.train, now.rows.held)]
    return now.plane.of(now.pipeline, over=figures.rings(np.unique(spots, axis=0)))


def _graph(copies: int) -> Markup:
    seen = COPIES[:copies]
    lines = [
        Line("held out", seen, [fit(n).held_out for n in seen], HELD_OUT),
        Line("new patients", seen, [on_new_patients(n) for n in seen], figures.INK, dashed=True),
    ]
    lines += [Line("", [copies], line.y[-1:], line.colour) for line in lines]
    across = Axis("Rows for each patient", 0.6, COPIES[-1] + 0.4, least_step=1)
    return graphs.graph(across, Axis("Accuracy", 0.3, 1.03, form=".0%"), lines)


def scene(copies: int) -> Scene:
    now = fit(copies)
    known = leaked(now.rows.train, now.rows.held)
    right = now.model.predict(now.rows.X_held) == now.rows.held.y
    scores = text.headline(
        (text.percent(now.held_out), f"on {len(known)} held-out rows"),
        (text.percent(on_new_patients(copies)), f"on {NEW_PATIENTS:,} new patients"),
    )
    return Scene(
        figures.pair(_map(copies) + now.plane.legend(), _graph(copies), scores),
        f"**{known.sum()}** of the {len(known)} held-out rows have a copy among the training rows. "
        "A ring marks any such patient.",
        [
            ("Right, of the rows with a copy:", f"{right[known].sum()} of {known.sum()}"),
            ("Right, of the others:", f"{right[~known].sum()} of {np.sum(~known)}"),
            (
                "held-out accuracy",
                f"= ({right[known].sum()} + {right[~known].sum()}) / {len(known)} = "
                f"**{text.percent(now.held_out)}**",
            ),
        ],
        now.lab("Train with this split"),
    )


def prediction() -> Prediction:
    most = COPIES[-1]
    return Prediction(
        f"Each patient's row is entered {most} times, and then the rows are split. What will the "
        "held-out score be?",
        closest(fit(most).held_out, {"About 50%": 0.5, "About 75%": 0.75, "About 100%": 1}),
        most,
        "The tree is tested on rows that it has memorised. That is a **leak**: on new patients it "
        f"still gets {on_new_patients(most):.0%}. On Train, under More settings, switch **Keep "
        "copies of a row together** back on, and the score collapses.",
    )


LESSON = Lesson(
    id="leak",
    title="A leak",
    question="Can a model predict the toss of a coin?",
    setting=f"Each of {PATIENTS} made-up patients tosses a coin, and a tree tries to predict it "
    "from their age and weight. But the clinic enters a patient's row again at every visit.",
    controls=(Control("Rows for each patient", COPIES, 1, "How often the same row is entered."),),
    scene=scene,
    prediction=prediction,
    source=(leaked, mlcore.split),
    cover=lambda: _map(2),
)
