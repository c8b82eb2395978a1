"""Softmax learns three species of iris, in the very run whose table was published."""

from functools import cache
from typing import Any

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import experiment
from classlab.experiment.presets import PRESETS
from classlab.figures import text
from classlab.lessons import figures
from classlab.lessons.lesson import Aside, Control, Lab, Lesson, Prediction, Scene
from classlab.lessons.trained import plane_of, rows_of
from mlcore import iris_lesson
from mlcore.activations import softmax
from mlcore.iris_lesson import EPOCHS, PUBLISHED_ACCURACY, PUBLISHED_LOSS, STEPS_PER_EPOCH
from mlcore.layers import dense
from mlcore.losses import SoftmaxLoss
from mlcore.optim.optimizers import GradientDescent

SETTINGS = PRESETS["iris"].settings
PETAL_LENGTH, PETAL_WIDTH = PETALS = 2, 3
FLOWER = 4  # Among the held-out rows: a versicolor.


@cache
def models() -> list[Any]:
    """The model at the start, and after each epoch."""
    rows, model = rows_of(SETTINGS), SETTINGS.make_model()
    return [step.model for step in mlcore.train(model, rows.X, rows.y, start=iris_lesson.START)]


def _flowers(model: mlcore.Model) -> Markup:
    """All the flowers by their petals, with a ring around each mistake."""
    rows = rows_of(SETTINGS)
    plane, sides = plane_of(rows, PETALS), (rows.train, rows.held)
    wrong = np.vstack([plane.spots(side)[model.predict(side.X) != side.y] for side in sides])
    shading = plane.shading(model.predict_proba(plane.grid))
    return plane.draw(shading, over=figures.rings(wrong)) + plane.legend()


def scene(epoch: int) -> Scene:
    rows, model = rows_of(SETTINGS), models()[epoch]
    now, names = experiment.measure(model, rows), rows.train.class_names
    x, k = rows.held.X[FLOWER], rows.held.y[FLOWER]
    z, p = model.class_scores(x)[0], model.predict_proba(x[None])[0]
    wrong = sum(np.sum(model.predict(side.X) != side.y) for side in (rows.train, rows.held))
    scores = text.headline(
        (text.percent(now.accuracy), f"on {len(rows.y)} training flowers"),
        (text.percent(now.held_accuracy), f"on {len(rows.held.y)} held-out flowers"),
    )
    one = figures.captioned(
        f"Its answer for one held-out {names[k]}, whose sepal is {x[0]:g} × {x[1]:g} cm and whose "
        f"petal is {x[2]:g} × {x[3]:g} cm",
        text.bars(names, p, [text.chance(each) for each in p], int(p.argmax())),
    )
    return Scene(
        figures.beside(
            figures.group(_flowers(model)), figures.group(scores, one), layout="graph-and-bars"
        ),
        f"After {epoch * STEPS_PER_EPOCH:,} small steps from random weights, it names the wrong "
        f"species for the **{wrong}** ringed flowers.",
        [
            ("That flower's scores z = W·x + b are", ", ".join(f"{each:.2f}" for each in z)),
            (
                f"p({names[k]}) = e^{{z}} / Σ e^{{z}}",
                f"= {np.exp(z[k]):.3g} / {np.exp(z).sum():.3g} = **{p[k]:.3f}**",
            ),
            ("Over the training flowers, J = mean of −log p", f"= **{now.cost:.4f}**"),
        ],
        Lab(
            f"Train for {text.count(epoch, 'epoch')}",
            SETTINGS.but(epochs=epoch),
            text.decimal(now.cost),
            "as the cost J",
        ),
    )


def prediction() -> Prediction:
    iris, model = mlcore.load_iris(), models()[-1]
    counts = mlcore.confusion(iris.y, model.predict(iris.X), 3)
    mixed_up = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
    clear, lengths = iris.y == mixed_up.argmin(), iris.X[:, PETAL_LENGTH]
    return Prediction(
        f"After {EPOCHS} epochs, which species will it never mix up with another?",
        {name: bool(mixed_up[k] == 0) for k, name in enumerate(iris.class_names)},
        EPOCHS,
        f"Its petals are at most {lengths[clear].max():g} cm long, and all the others at least "
        f"{lengths[~clear].min():g} cm. The other two species overlap, and "
        f"{len(iris.y) - counts.trace()} flowers there are still wrong.",
    )


@cache
def _published_table() -> str:
    ours = iris_lesson.printed_table()
    first, last = (experiment.measure(models()[epoch], rows_of(SETTINGS)) for epoch in (1, EPOCHS))
    ended = iris_lesson.printed_loss(models()[-1], rows_of(SETTINGS).train)
    quirks = figures.notice(
        "This run repeats a published workshop, with its split, its starting weights and its "
        "learning rate. The table matches to the digit once we copy two of its habits.\n"
        "**It descends one loss and prints another.** It descends the mean of −Σ y log p, which "
        f"ends at {last.cost:.4f}. It prints the mean of −Σ [y log p + (1 − y) log(1 − p)], which "
        f"ends at {ended:.4f}.\n"
        "**It prints just before each epoch's last step,** so its first accuracy is "
        f"{ours[0][1]:.2%}, where that epoch ends at {first.accuracy:.2%}.\n"
        "It then scores other algorithms on their own training rows, which flatters them. "
        "On Compare, **Iris lesson's table** sets those scores beside fair ones."
    )
    rows = (
        [epoch, f"{loss:.2f}", f"{its_loss:.2f}", f"{right:.2%}", f"{its_right:.2f}%"]
        for epoch, ((loss, right), its_loss, its_right) in enumerate(
            zip(ours, PUBLISHED_LOSS, PUBLISHED_ACCURACY, strict=True), 1
        )
    )
    table = text.table(["Epoch", "Our loss", "Published", "Our accuracy", "Published"], rows)
    return figures.beside(quirks, table, layout="halves")


LESSON = Lesson(
    id="6",
    title="Iris",
    question="Can a model learn to name a flower from four measurements?",
    setting="We have the length and width of a petal and a sepal from 150 irises. Each species "
    "adds up the four with its own weights, softmax turns the sums into probabilities, and "
    "gradient descent improves the weights.",
    controls=(
        Control(
            "Epoch",
            range(1, EPOCHS + 1),
            1,
            f"A round of training. Here each is {STEPS_PER_EPOCH} steps of gradient descent.",
        ),
    ),
    scene=scene,
    prediction=prediction,
    source=(dense, softmax, SoftmaxLoss.value, SoftmaxLoss.slope, GradientDescent.step),
    cover=lambda: plane_of(rows_of(SETTINGS), PETALS).draw(),
    asides=(Aside("The published table of this run, and its quirks", _published_table),),
)
