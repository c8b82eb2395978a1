"""One-vs-all: ten classifiers vote on a digit."""

from streamlit.delta_generator import DeltaGenerator

import mlcore
from classlab import catalog
from classlab.experiment.presets import PRESETS
from classlab.figures import text, tiles
from classlab.lessons import digits, figures
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore.activations import sigmoid
from mlcore.layers import dense

TITLE = "One-vs-all"
QUESTION = "How can yes-or-no classifiers choose among ten digits?"
SOURCE = (dense, sigmoid, mlcore.Classifier.predict)


def play(picture: DeltaGenerator) -> None:
    row, data, model = shared.digit(), catalog.built_in("digits"), catalog.pretrained("one-vs-all")
    z = model.class_scores(data.X[row])[0]
    h, best, Theta = sigmoid(z), int(z.argmax()), model.unpack(model.theta_)[0]
    shown = tiles.tiles([digits.picture(row)], columns=1, size=240)
    votes = text.bars([f"Is it {k}?" for k in range(10)], h, best=best)
    weights = tiles.tiles(
        digits.first_layer(model),
        data.class_names,
        columns=10,
        size=80,
        marked=(z == z[best]).tolist(),
    )
    with picture:
        top = figures.beside(
            figures.captioned(f"A training digit, labelled {data.y[row]}", shown),
            figures.captioned("Each classifier's own answer, h", votes),
            layout="vote",
        )
        caption = "Their weights: ink on green says yes, and ink on pink says no"
        show.figure(top + figures.captioned(caption, weights), "votes")
    shared.formula(
        (
            "z = w·x + b",
            f"= {figures.score(Theta[best], data.X[row])} = {z[best]:.2f} for classifier {best}",
        ),
        ("h = 1 / (1 + e^{−z})", f"= {h[best]:.3f}, the highest: **it says {best}**"),
    )
    shared.notice(
        "Each classifier learnt one digit against all the rest, and the surest one wins. They "
        f"never confer, so their answers need not add up to 100%. Here the sum is {h.sum():.0%}."
    )
    shared.button("Train all ten", "train", PRESETS["one-vs-all"].settings.but(lam=model.lam))
