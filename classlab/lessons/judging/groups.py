"""One rule for all penguins, which makes different mistakes for females and for males."""

from dataclasses import replace
from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.lessons import figures
from classlab.lessons.judging.lanes import lanes
from classlab.lessons.lesson import Control, Lab, Lesson, Prediction, Scene
from classlab.lessons.trained import rows_of, trained
from mlcore.arrays import Array
from mlcore.evaluation.groups import rates
from mlcore.evaluation.thresholds import Counts

CUTS = range(3900, 5500, 100)
START = 4800
MASS, GENTOO = 4, 2  # The column of the body mass, and the class that is looked for.
GRAIN = 25  # The penguins were weighed to this many grams.
SEXES = ("female", "male")
SETTINGS = Settings(data="penguins", columns=(MASS,), held_out=0.6).but(model="softmax")
ACROSS = Axis("Body mass (g)", 2600, 6400)


@cache
def penguins(sex: str) -> tuple[Array, Array]:
    """The masses of the held-out penguins of one sex, and whether each is a Gentoo."""
    held = catalog.built_in("penguins").take(rows_of(SETTINGS).origins)
    group = held.take(held.values("sex") == sex)
    return group.X[:, MASS], group.y == GENTOO


def counts(sex: str, cut: int) -> Counts:
    mass, gentoo = penguins(sex)
    return Counts.of(gentoo, mass >= cut)


def model(cut: int) -> mlcore.Pipeline:
    """Softmax regression on the mass, with the threshold that it passes just below the cut."""
    pipeline = trained(SETTINGS).pipeline
    p = pipeline.predict_proba(np.array([[cut - GRAIN / 2]]))[0, GENTOO]
    return replace(pipeline, threshold=mlcore.Threshold("Gentoo", round(float(p), 4)))


def _lanes(sex: str, cut: int) -> Markup:
    title = f"{len(penguins(sex)[0])} held-out {sex}s"
    return lanes(ACROSS, *penguins(sex), cut - GRAIN / 2, ("other", "Gentoo"), title)


def scene(cut: int) -> Scene:
    both = {sex: counts(sex, cut) for sex in SEXES}
    panels = [
        text.headline((f"{c.recall:.1%}", "recall"), (f"{c.false_alarm_rate:.1%}", "false alarms"))
        for c in both.values()
    ]
    steps = [
        (f"recall, {sex}s", f"= {c.found} / {c.found + c.missed} = **{c.recall:.1%}**")
        for sex, c in both.items()
    ] + [
        (
            f"false alarm rate, {sex}s",
            f"= {c.false_alarms} / {c.false_alarms + c.cleared} = **{c.false_alarm_rate:.1%}**",
        )
        for sex, c in both.items()
    ]
    female, male = both.values()
    by_recall = male.recall - female.recall >= male.false_alarm_rate - female.false_alarm_rate
    rate = "recall" if by_recall else "false_alarm_rate"  # Whichever is the more unequal.
    left, right = (_lanes(sex, cut) for sex in SEXES)
    scores = figures.beside(*map(figures.group, panels), layout="twin")
    return Scene(
        figures.group(figures.pair(left, right, scores), styles=["groups"]),
        f"Red dots are mistakes: **{female.missed + female.false_alarms}** among the females, and "
        f"**{male.missed + male.false_alarms}** among the males.",
        steps,
        Lab(
            "See where it fails",
            SETTINGS,
            f"{getattr(female, rate):.1%}",
            "recall for females" if by_recall else "as the females' false alarm rate",
            "evaluate",
            ("Body mass", model(cut)),
            (("view", "failures"), ("rate", rate), ("positive", "Gentoo")),
        ),
    )


def prediction() -> Prediction:
    cut = max(cut for cut in CUTS if not any(counts(sex, cut).missed for sex in SEXES))
    female, male = (counts(sex, cut) for sex in SEXES)
    gap = float(male.false_alarm_rate - female.false_alarm_rate)
    return Prediction(
        f"Lower the line to {cut:,} g, and no Gentoo of either sex is missed. Who then gets more "
        "false alarms?",
        {"Females": gap < -0.05, "Both alike": abs(gap) <= 0.05, "Males": gap > 0.05},
        cut,
        "In each species males tend to be heavier, so no line suits both sexes. Hiding a group "
        "from a model does not make its errors equal, for penguins or for people. So measure each.",
    )


LESSON = Lesson(
    id="groups",
    title="Unequal errors",
    question="If the rule is the same for everyone, are its mistakes?",
    setting="Gentoo penguins are heavy, so this model calls a penguin a Gentoo from a certain mass "
    "upward. It is **never told the sex**. Each dot is a real penguin whose sex was recorded.",
    controls=(
        Control("Call it a Gentoo from", CUTS, START, "One line for both sexes.", "{:,} g".format),
    ),
    scene=scene,
    prediction=prediction,
    source=(Counts.of, rates),
    cover=lambda: _lanes(SEXES[0], START),
)
