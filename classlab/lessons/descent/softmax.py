"""Hardmax and softmax, one-hot labels and cross-entropy, on the length of a petal."""

from functools import cache

import numpy as np
from markupsafe import Markup

from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import colour
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import Aside, Control, Lesson, Prediction, Scene, closest
from classlab.lessons.trained import trained
from mlcore.activations import hardmax, softmax
from mlcore.arrays import Array
from mlcore.data.splits import one_hot
from mlcore.losses import SoftmaxLoss

LENGTHS = tuple(tenths / 10 for tenths in range(10, 71))
SETTINGS = Settings(data="iris", columns=(2,), model="softmax")
VERSICOLOR, VIRGINICA = 1, 2
CHANCE = Axis("Probability", -0.04, 1.04, form=".0%")


@cache
def scores() -> Array:
    """Each species' score at each of the lengths."""
    fit = trained(SETTINGS)
    return fit.model.class_scores(fit.pipeline.prepare(np.array(LENGTHS)[:, None]))


def _curves(x: Array, Z: Array, names: tuple[str, ...]) -> list[Line]:
    soft = [Line(name, x, softmax(Z)[:, k], colour(k)) for k, name in enumerate(names)]
    return soft + [Line("", x, hardmax(Z)[:, k], colour(k), dotted=True) for k in range(len(names))]


def _graph(at: int) -> Markup:
    lines = _curves(np.array(LENGTHS), scores(), trained(SETTINGS).rows.train.class_names)
    dots = [Line("", [LENGTHS[at]], [p], colour(k)) for k, p in enumerate(softmax(scores())[at])]
    return graphs.graph(Axis("Petal length (cm)", 0.8, 7.2), CHANCE, lines + dots)


def scene(length: float) -> Scene:
    fit, at = trained(SETTINGS), LENGTHS.index(length)
    Z, names = scores()[[at]], fit.rows.train.class_names
    z, p, best = Z[0], softmax(Z)[0], int(Z.argmax())
    loss = SoftmaxLoss.value(Z, one_hot([VERSICOLOR], 3))[0]
    bars = figures.captioned("Hardmax (dotted lines)", text.bars(names, hardmax(Z)[0], best=best))
    shares = text.bars(names, p, [text.chance(each) for each in p], best)
    return Scene(
        figures.beside(
            figures.group(_graph(at)),
            figures.group(bars, figures.captioned("Softmax (solid lines)", shares)),
            layout="graph-and-bars",
        ),
        f"Hardmax gives everything to {names[best]}, and softmax gives it "
        f"**{text.chance(p[best])}**. The **cross-entropy** is the cost of this flower: the less "
        "that its true species gets, the higher it is.",
        [
            ("The scores z = w·x + b are", ", ".join(f"{each:.2f}" for each in z)),
            (
                "p(versicolor) = e^{z} / Σ e^{z}",
                f"= {np.exp(z[VERSICOLOR]):.2f} / {np.exp(z).sum():.2f} = **{p[VERSICOLOR]:.4f}**",
            ),
            ("If it is a versicolor, its one-hot label is", "y = (0, 1, 0)"),
            ("cross-entropy = −Σ y log p", f"= −log {p[VERSICOLOR]:.4f} = **{loss:.2f}**"),
        ],
        fit.lab("Train softmax on petal length"),
    )


def prediction() -> Prediction:
    at = int(np.argmax(scores().argmax(axis=1) == VIRGINICA))
    before, after = softmax(scores())[at - 1 : at + 1, VIRGINICA]
    return Prediction(
        f"At {LENGTHS[at]:g} cm, hardmax jumps to 100% virginica. What does softmax give it there?",
        closest(after, {"About 50%": 0.5, "About 75%": 0.75, "About 100%": 1}),
        LENGTHS[at],
        f"Virginica has only just taken the lead, so softmax moves from {before:.0%} to "
        f"{after:.0%}. Hardmax is flat but for its jumps. Softmax moves with every change, which "
        "gives gradient descent a slope to follow.",
    )


def _two_scores() -> str:
    rising = np.arange(50) / 5
    lines = _curves(rising, np.column_stack([rising, rising[::-1]]), ("class A", "class B"))
    graph = graphs.graph(Axis("A's score, rising as B's falls", 0, 9.8), CHANCE, lines)
    caption = "With two classes, softmax is the sigmoid of the gap between their scores."
    return figures.captioned(f"{caption} The dotted lines are hardmax.", graph)


LESSON = Lesson(
    id="5",
    title="Softmax",
    question="Why not simply give everything to the highest score?",
    setting="Three species of iris each get a score from the length of a petal. **Hardmax** gives "
    "the highest score 100%, and **softmax** shares the 100% out.",
    controls=(
        Control("Petal length", LENGTHS, 4.0, "Of the flower to classify.", "{:.1f} cm".format),
    ),
    scene=scene,
    prediction=prediction,
    source=(hardmax, softmax, one_hot, SoftmaxLoss.value),
    cover=lambda: _graph(LENGTHS.index(4.0)),
    asides=(Aside("With only two classes", _two_scores),),
)
