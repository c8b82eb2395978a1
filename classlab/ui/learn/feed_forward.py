"""Feed-forward through 400-25-10, with our weights or the student's own."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import mlcore
from classlab import catalog
from classlab.experiment.presets import PRESETS
from classlab.figures import text, tiles
from classlab.lessons import digits, figures
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore.activations import sigmoid
from mlcore.explain import activity
from mlcore.layers import dense
from mlcore.metrics import baseline_accuracy
from mlcore.refusal import Refusal

TITLE = "Feed-forward"
QUESTION = "What happens to a digit on its way through a network?"
SOURCE = (mlcore.NeuralNet.forward, dense, sigmoid)


def play(picture: DeltaGenerator) -> None:
    row, data = shared.digit(), catalog.built_in("digits")
    own = st.session_state.get("learn_network")
    model = own or catalog.pretrained("network")
    x, (Theta1, Theta2) = data.X[row], model.unpack(model.theta_)
    a, z = activity(model, x)[0], model.class_scores(x)[0]
    h, best, j = sigmoid(z), int(z.argmax()), int(a.argmax())
    layers = figures.beside(
        figures.captioned(
            "400 pixels, x →", tiles.tiles([digits.picture(row)], columns=1, size=160)
        ),
        figures.captioned(
            f"{len(a)} hidden units, a →", figures.gauges(digits.first_layer(model), a, j)
        ),
        figures.captioned("10 outputs, h", text.bars(data.class_names, h, best=best)),
        layout="layers",
    )
    whose = f"{'Your' if own else 'Our'} weights get {digits.accuracy(model):.2%}"
    guess = f"Always naming one digit gets {baseline_accuracy(data.y, data.y):.0%}."
    with picture:
        show.figure(
            layers + figures.notice(f"{whose} of the 5,000 training digits right. {guess}"),
            "layers",
        )
    shared.formula(
        (
            "a = g(w·x + b)",
            f"= g({figures.score(Theta1[j], x)}) = **{a[j]:.3f}** for the ringed unit",
        ),
        (
            "h = g(w·a + b)",
            f"= g({figures.score(Theta2[best], a)}) = **{h[best]:.3f}** for the digit **{best}**",
        ),
    )
    shared.notice(
        "Each hidden unit looks for the pattern in its weights, and its bar shows how much it "
        "found. The outputs see only those bars. Both layers use the sigmoid, g."
    )
    shared.button("Train one like it", "train", PRESETS["network"].settings)
    _own_weights()


def _own_weights() -> None:
    state = st.session_state
    key = f"learn_weights_{state.get('learn_uploads', 0)}"

    def read() -> None:
        state.learn_uploads = state.get("learn_uploads", 0) + 1  # A new key empties the uploader.
        try:
            state.learn_network = digits.read_network(state[key])
        except Refusal as error:
            state.learn_refusal = str(error)

    if "learn_network" in state:
        st.button("Use our weights again", on_click=lambda: state.pop("learn_network", None))
        return
    help = "A .mat file with Theta1 and Theta2, as the course saves them."
    st.file_uploader(
        "Or use your own ex3weights.mat",
        "mat",
        key=key,
        help=help,
        on_change=read,
        max_upload_size=10,
    )
    if refusal := state.pop("learn_refusal", ""):
        st.error(show.plain(refusal))
