"""Backpropagation, checked against a numerical gradient."""

from streamlit.delta_generator import DeltaGenerator

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.lessons import backprop, figures
from classlab.lessons.backprop import EPSILON, WEIGHTS
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore.gradcheck import numerical_slope
from mlcore.layers import dense_back, dense_gradient

TITLE = "Backpropagation"
QUESTION = "How much of the error is one weight's fault?"
SOURCE = (mlcore.NeuralNet.backward, dense_gradient, dense_back, numerical_slope)
BY_NAME = {str(weight): weight for weight in WEIGHTS}


def play(picture: DeltaGenerator) -> None:
    help = "The weight to trace: the output layer's first, and then the hidden layer's."
    w, trip = BY_NAME[shared.slider("Weight", list(BY_NAME), "x₂ → a₂", help)], backprop.trip()
    exact, (higher, lower, nudged) = trip.slope(w), trip.nudged(w)
    delta, given = trip.deltas[w.layer][w.unit], trip.values[w.layer][w.source]
    out = trip.values[w.layer + 1][w.unit]
    both = text.headline(
        (figures.minus(f"{exact:.7f}"), "∂J/∂w by backpropagation"),
        (figures.minus(f"{nudged:.7f}"), "∂J/∂w by nudging the weight"),
    )
    with picture:
        show.figure(trip.figure(w) + both, "backprop")
    if w.layer:
        blame = "δ = h − y", f"= {out:.4f} − {trip.Y[0, w.unit]:g} = {delta:.4f}"
    else:
        back = dense_back(trip.Thetas[1], trip.deltas[1][None])[0, w.unit]
        blame = (
            "δ = (Σ w·δ of the outputs) · a(1 − a)",
            f"= {back:.4f} · {out * (1 - out):.4f} = {delta:.4f}",
        )
    shared.formula(
        blame,
        (
            f"∂J/∂w = δ · {backprop.name(w.layer, w.source)}",
            f"= {delta:.4f} · {given:.4f} = **{exact:.4f}**",
        ),
        (
            "check: (J(w + ε) − J(w − ε)) / 2ε",
            f"= ({higher:.9f} − {lower:.9f}) / {2 * EPSILON:g} = **{nudged:.4f}**",
        ),
    )
    shared.notice(
        "The error δ starts at the outputs and flows back along the weights. One trip back gives "
        "every slope, whereas nudging takes two trips for each weight. On all 150 flowers, the two "
        f"differ by a relative {trip.whole_gap:.0e}."
    )
    small = Settings(
        data="iris", model="network", hidden=(3,), activation="sigmoid", optimizer="gd"
    )
    shared.button("Train this network", "train", small)
