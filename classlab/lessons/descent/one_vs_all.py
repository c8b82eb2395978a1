"""One-vs-all: ten classifiers vote on a digit."""

import mlcore
from classlab import catalog
from classlab.experiment.presets import PRESETS
from classlab.figures import text, tiles
from classlab.lessons import digits, figures
from classlab.lessons.lesson import Lab, Lesson, Prediction, Scene
from mlcore.activations import sigmoid
from mlcore.arrays import Array
from mlcore.layers import dense

ASKED = digits.HARDER + 7


def scores(sample: int) -> Array:
    x = catalog.built_in("digits").X[digits.samples()[sample]]
    return catalog.pretrained("one-vs-all").class_scores(x)[0]


def scene(sample: int) -> Scene:
    data, model = catalog.built_in("digits"), catalog.pretrained("one-vs-all")
    row, z = digits.samples()[sample], scores(sample)
    h, best, Theta = sigmoid(z), int(z.argmax()), model.unpack(model.theta_)[0]
    shown = tiles.tiles([digits.picture(row)], columns=1, size=240)
    votes = text.bars([f"Is it {k}?" for k in range(10)], h, best=best)
    top = figures.beside(
        figures.captioned(f"A training digit, labelled {data.y[row]}", shown),
        figures.captioned("Each classifier's own answer, h", votes),
        layout="vote",
    )
    weights = tiles.tiles(
        digits.first_layer(model), data.class_names, columns=10, size=80, marked=z == z[best]
    )
    outcome = "right" if best == data.y[row] else f"wrong: the label is {data.y[row]}"
    return Scene(
        top + figures.captioned("Their weights: ink on green says yes, and on pink no", weights),
        f"The surest classifier wins, so the answer is **{best}**, which is {outcome}. The ten "
        f"answers add up to {h.sum():.0%}.",
        [
            (
                f"For classifier {best}, z = w·x + b",
                f"= {figures.score(Theta[best], data.X[row])} = {z[best]:.2f}",
            ),
            ("h = 1 / (1 + e^{−z})", f"= **{h[best]:.3f}**"),
        ],
        Lab(
            "Train all ten",
            PRESETS["one-vs-all"].settings.but(lam=model.lam),
            text.percent(digits.accuracy(model)),
            f"on the {len(data.y):,} training digits",
        ),
        digits.picker(sample),
    )


def prediction() -> Prediction:
    h = sigmoid(scores(ASKED))
    yes, (second, first) = int((h > 0.5).sum()), h.argsort()[-2:]
    return Prediction(
        "How many of the ten will say yes, with over 50%, to the 7 in the second row?",
        {"None": yes == 0, "Exactly one": yes == 1, "More than one": yes > 1},
        ASKED,
        f"Classifier {first} says {h[first]:.0%} and classifier {second} says {h[second]:.0%}. "
        "Each learnt its own question, and they never confer, so several can say yes, or none.",
    )


LESSON = Lesson(
    id="4",
    title="One-vs-all",
    question="How can yes-or-no classifiers choose among ten digits?",
    setting="Train ten of them. Each learns one digit against all the rest, with a weight for "
    "every pixel.",
    controls=(digits.CONTROL,),
    scene=scene,
    prediction=prediction,
    source=(dense, sigmoid, mlcore.Classifier.predict),
    cover=lambda: digits.cover(digits.first_layer(catalog.pretrained("one-vs-all"))[:4]),
)
