"""Hardmax and softmax, one-hot labels and cross-entropy."""

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from classlab.experiment.settings import Settings
from classlab.figures import charts
from classlab.figures.charts import Line
from classlab.figures.colours import colour
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore.activations import hardmax, softmax
from mlcore.data.splits import one_hot
from mlcore.losses import SoftmaxLoss

TITLE = "Softmax"
QUESTION = "Why not simply give everything to the highest score?"
SOURCE = (hardmax, softmax, one_hot, SoftmaxLoss.value)
RISING = np.arange(50) / 5
Z = np.column_stack([RISING, RISING[::-1]])


def play(picture: DeltaGenerator) -> None:
    help = "As A's score rises from 0 to 9.8, B's falls from 9.8 to 0."
    a = shared.slider("Score of class A", RISING.tolist(), 4.2, help)
    i, soft, hard, Y = round(a * 5), softmax(Z), hardmax(Z), one_hot([0], 2)
    b, p, loss = Z[i, 1], soft[i], SoftmaxLoss.value(Z[[i]], Y)[0]
    series = [
        line
        for k, name in enumerate("AB")
        for line in (
            Line(f"Softmax {name}", RISING, soft[:, k], colour(k)),
            Line(f"Softmax {name}", [a], [p[k]], colour(k)),
            Line("Hardmax", RISING, hard[:, k], colour(k), dashed=True),
        )
    ]
    across = "A's score, rising as B's falls"
    option = charts.lines(series, across, "Probability", share=True, mark=a, x_range=(0, 9.8))
    option["legend"] |= {"data": ["Softmax A", "Softmax B", "Hardmax"], "itemWidth": 22}
    with picture:
        show.chart(option, "softmax", "Softmax and hardmax for two classes", 440)
    shared.formula(
        (f"hardmax({a:.1f}, {b:.1f})", f"= **({hard[i, 0]:g}, {hard[i, 1]:g})**"),
        (
            "softmax: p(A) = e^{z(A)} / Σ e^{z}",
            f"= e^{{{a:.1f}}} / (e^{{{a:.1f}}} + e^{{{b:.1f}}}) = **{p[0]:.4g}**",
        ),
        ("The true class is A, so the one-hot label is", "y = **(1, 0)**"),
        ("cross-entropy = −Σ y log p", f"= −1·log {p[0]:.4g} − 0·log {p[1]:.4g} = **{loss:.4f}**"),
    )
    shared.notice(
        "Hardmax is flat but for one jump, so a small change teaches it nothing. Softmax moves "
        "with every change, which gives the cost a slope to follow."
    )
    shared.button("Train softmax on Iris", "train", Settings(data="iris", model="softmax"))
