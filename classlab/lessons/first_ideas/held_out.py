"""The score on training rows against the score on held-out rows."""

from classlab.experiment.settings import Settings
from classlab.figures.text import percent
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import Control, Lesson, Prediction, Scene, closest
from classlab.lessons.trained import Trained, trained
from mlcore.data.splits import split
from mlcore.metrics import accuracy, accuracy_interval

NOISES = tuple(tenths / 10 for tenths in range(1, 11))
SETTINGS = Settings(data="moons", size=200, held_out=0.4).but(model="tree")


def tree(noise: float) -> Trained:
    return trained(SETTINGS.but(noise=noise))


def scene(noise: float) -> Scene:
    fit, now = tree(noise), NOISES.index(noise)
    m, held = len(fit.rows.y), len(fit.rows.held.y)
    right, held_right = round(fit.training * m), round(fit.held_out * held)
    low, high = accuracy_interval(fit.held_out, held)
    across = graphs.evenly("Noise", [f"{each:g}" for each in NOISES])
    curves = graphs.accuracies(across, [tree(each) for each in NOISES], now, range(now + 1))
    return Scene(
        figures.pair(fit.boundary + fit.plane.legend(), curves, fit.scores()),
        f"A point on the other class's colour is a mistake. The tree makes **{m - right}** on "
        f"the points that it learnt from, and **{held - held_right}** on those that it never saw.",
        [
            ("training accuracy = right / all", f"= {right} / {m} = **{percent(fit.training)}**"),
            ("held-out accuracy", f"= {held_right} / {held} = **{percent(fit.held_out)}**"),
            (f"With only {held} points, its 95% interval is", f"{low:.0%} to {high:.0%}"),
        ],
        fit.lab("Grow this tree"),
    )


def prediction() -> Prediction:
    fit = tree(NOISES[-1])
    return Prediction(
        f"At noise {NOISES[-1]:g} the classes are badly mixed. What will the tree score on its "
        "training points?",
        closest(fit.training, {"About 60%": 0.6, "About 80%": 0.8, "100%": 1}),
        NOISES[-1],
        "With no limit on its depth, a tree cuts until it has memorised every training point, so "
        f"that score says nothing. On new points it gets {fit.held_out:.0%}, and a coin would get "
        "about half. Always judge a model on held-out data.",
    )


LESSON = Lesson(
    id="9",
    title="Held-out data",
    question="A decision tree scores 100%. Is it any good?",
    setting="The tree cuts the plane into boxes, to sort the filled **training** points. The "
    "hollow points are **held out**: it never sees them, so they are a fair test.",
    controls=(Control("Noise", NOISES, NOISES[0], "How far the points stray.", "{:g}".format),),
    scene=scene,
    prediction=prediction,
    source=(accuracy, accuracy_interval, split),
    cover=lambda: tree(0.4).boundary,
)
