"""The accuracy paradox, and how a threshold moves along the ROC curve."""

from dataclasses import replace
from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import ACCENT, GREY, HELD_OUT
from classlab.lessons import figures, graphs
from classlab.lessons.judging.lanes import lanes
from classlab.lessons.lesson import OWN, Control, Lab, Lesson, OwnData, Prediction, Scene, trend
from classlab.lessons.trained import Trained, trained
from mlcore.arrays import Array
from mlcore.evaluation.thresholds import Counts, counts_at, curve

THRESHOLDS = (0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9, 0.99)
START = 0.05
PATIENTS, ONE_IN = 2000, 20
SIDES = ("healthy", "ill")
SETTINGS = Settings(data=OWN, held_out=0.5)
# Each tick has a hundred times the odds of the last, which spreads out small probabilities.
ODDS = Axis("The model's probability of “ill”", 0.2, 3.15, ("0.01%", "1%", "50%", "99%"))


@cache
def patients() -> OwnData:
    """One blood test each, which tends to be higher in the few who are ill."""
    ill = (np.arange(PATIENTS) % ONE_IN == 0).astype(int)
    result = np.random.default_rng(0).normal(100 + 17 * ill, 10)
    return OwnData("Made-up blood tests", mlcore.Dataset(result[:, None], ill, SIDES, ("result",)))


def fit() -> Trained:
    return trained(SETTINGS, patients())


@cache
def held_out() -> tuple[Array, Array]:
    """Who is ill, and the probability that the model gives to that."""
    return fit().rows.held.y == 1, fit().pipeline.predict_proba(fit().rows.held)[:, 1]


def counts(threshold: float) -> Counts:
    return counts_at(*held_out(), threshold)


def _place(p: Array | float) -> Array:
    return 2 + np.log10(p / (1 - np.asarray(p))) / 2


def _roc(threshold: float) -> Markup:
    whole, now = curve(*held_out())[1], counts(threshold)
    area = f"every threshold (area {mlcore.auc(*held_out()):.2f})"
    lines = [
        Line("guessing", [0, 1], [0, 1], GREY, dashed=True),
        Line(area, whole.false_alarm_rate, whole.recall, HELD_OUT),
        Line("", [float(now.false_alarm_rate)], [float(now.recall)], ACCENT),
    ]
    across, up = (Axis(name, -0.03, 1.03, form=".0%") for name in ("False alarm rate", "Recall"))
    return graphs.graph(across, up, lines)


def _lanes(threshold: float) -> Markup:
    ill, p = held_out()
    return lanes(ODDS, _place(p), ill, float(_place(threshold)), SIDES)


def scene(threshold: float) -> Scene:
    now, m = counts(threshold), len(held_out()[0])
    found, missed, alarms, cleared = map(int, now)
    accuracy, recall = (text.percent(float(x), 1) for x in (now.accuracy, now.recall))
    scores = text.headline(
        (accuracy, f"accuracy on {m:,} held-out patients"),
        (recall, f"recall: the share of the {found + missed} ill who are found"),
    )
    kept = replace(fit().pipeline, threshold=mlcore.Threshold(SIDES[1], threshold))
    return Scene(
        figures.pair(_lanes(threshold), _roc(threshold), scores),
        "Red dots are mistakes. On the **ROC curve**, the large dot shows what this threshold "
        "finds, against the false alarms that it costs.",
        [
            ("accuracy = right / all", f"= ({found} + {cleared}) / {m} = **{accuracy}**"),
            ("recall = found / ill", f"= {found} / {found + missed} = **{recall}**"),
            (
                "false alarm rate",
                f"= {alarms} / {alarms + cleared} = **{now.false_alarm_rate:.1%}**",
            ),
        ],
        Lab(
            "Evaluate it",
            SETTINGS,
            accuracy,
            "accuracy at this threshold",
            "evaluate",
            ("Blood test", kept),
            (("view", "threshold"), ("positive", SIDES[1])),
            patients(),
        ),
    )


def prediction() -> Prediction:
    before, after = counts(START), counts(THRESHOLDS[-1])
    return Prediction(
        f"At a threshold of {THRESHOLDS[-1]:.0%}, it calls nobody ill. What happens to its "
        "accuracy?",
        trend(float(before.accuracy), float(after.accuracy), 0.02),
        THRESHOLDS[-1],
        f"It goes from {before.accuracy:.0%} to {after.accuracy:.0%}, since that many are healthy, "
        f"yet all {after.missed} ill patients are missed. That is the **accuracy paradox**. For a "
        "rare class, look at recall and false alarms.",
    )


LESSON = Lesson(
    id="thresholds",
    title="Thresholds and ROC",
    question="Is the more accurate test always the better one?",
    setting="Each dot is a made-up patient, and few of them are ill. From a blood test, a model "
    "gives each a probability, and it calls them ill if that reaches the **threshold**.",
    controls=(
        Control(
            "Threshold",
            THRESHOLDS,
            START,
            "The probability from which a patient is called ill.",
            lambda threshold: f"{100 * threshold:.3g}%",
        ),
    ),
    scene=scene,
    prediction=prediction,
    source=(counts_at, curve),
    cover=lambda: _roc(START),
)
