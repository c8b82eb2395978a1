"""The sigmoid, the cost and its gradient, and a loop against a matrix product."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from classlab.experiment.settings import Settings
from classlab.figures import charts, text
from classlab.figures.charts import Line
from classlab.figures.colours import GREY, POSITIVE, TRAINING, colour, symbol
from classlab.lessons import figures, logistic
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore.activations import sigmoid
from mlcore.classifier import Classifier
from mlcore.layers import dense, dense_gradient
from mlcore.losses import SigmoidLoss

TITLE = "Cost"
QUESTION = "How does a classifier know which way to change a weight?"
SOURCE = (
    sigmoid,
    SigmoidLoss.value,
    SigmoidLoss.slope,
    Classifier.gradient,
    dense,
    dense_gradient,
    logistic.gradient_by_loop,
)
WEIGHTS = range(-4, 31)


def play(picture: DeltaGenerator) -> None:
    with picture:  # On a phone, a slider below both charts would be out of their sight.
        hint = "How strongly a wide petal counts towards virginica."
        w = shared.slider("Weight w", WEIGHTS, 2, hint)
        J, slope = logistic.cost_and_slope(w)
        left, right = st.columns(2)
        with left:
            show.chart(_curve(w), "sigmoid", "The sigmoid over the flowers", 380)
        with right:
            show.chart(_bowl(w, J, slope), "bowl", "The cost against the weight", 380)
    shared.formula(
        (
            "At x = 0.3, h = 1 / (1 + e^{−wx})",
            f"= 1 / (1 + e^{{{-0.3 * w:z.1f}}}) = **{sigmoid(np.array(0.3 * w)):.3f}**",
        ),
        ("J = mean of −y log h − (1 − y) log(1 − h)", f"= **{J:.4f}**"),
        ("∂J/∂w = mean of (h − y)·x", f"= **{slope:.4f}**"),
    )
    way = "negative, so a larger" if slope < 0 else "positive, so a smaller"
    shared.notice(
        "The sigmoid turns a score into a probability, and the cost charges most for being sure "
        f"and wrong. Here the slope is {way} w costs less. Gradient descent steps that way."
    )
    descent = Settings(data="iris", columns=(2, 3), optimizer="gd", lam=0.0)
    shared.button("Watch gradient descent", "train", descent)
    _race()


def _curve(w: float) -> charts.Option:
    x, y = logistic.flowers()
    across = np.linspace(-0.9, 0.9, 91)
    curve = Line("h", across, sigmoid(w * across), TRAINING)
    option = charts.lines(
        [curve], "x: petal width above the mean, cm", "Virginica?", x_range=(-0.9, 0.9)
    )
    option["yAxis"] |= {"min": 0, "max": 1}
    option["legend"] |= {"itemStyle": {}, "itemWidth": 12, "data": ["versicolor", "virginica"]}
    option["series"] += [
        {"type": "scatter", "name": name, "data": [[a, k] for a in np.unique(x[y == k]).tolist()]}
        | {"color": colour(k + 1), "symbol": symbol(k + 1), "symbolSize": 12}
        for k, name in enumerate(["versicolor", "virginica"])
    ]
    return option


def _bowl(w: float, J: float, slope: float) -> charts.Option:
    near = np.array([w - 5, w + 5])
    series = [
        Line("Cost", WEIGHTS, [logistic.cost_and_slope(a)[0] for a in WEIGHTS], GREY),
        Line("Slope", near, J + slope * (near - w), POSITIVE),
        Line("Slope", [w], [J], POSITIVE),
    ]
    option = charts.lines(series, "Weight w", "Cost J", x_range=(-5, WEIGHTS[-1]))
    option["yAxis"] |= {"min": 0, "max": 1.8}
    return option


def _race() -> None:
    result = st.container()
    again = st.button("Time them again", help="Run both ways once more, on this computer.")
    if again or "learn_race" not in st.session_state:
        st.session_state.learn_race = logistic.race()
    loop, matrix, gap = st.session_state.learn_race
    times = text.headline(
        (text.duration(loop), "by a Python loop"),
        (text.duration(matrix), "by a matrix product"),
        (f"{loop / matrix:,.0f}×", "as fast"),
    )
    caption = f"One gradient over {logistic.TIMED_DIGITS} digits, twice. They differ by {gap:.0e}."
    result.html(figures.captioned(caption, times))
