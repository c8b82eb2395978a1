"""Regularisation, and why the bias is left out."""

from streamlit.delta_generator import DeltaGenerator

from classlab.figures import text
from classlab.lessons import figures, penalty
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore.classifier import Classifier
from mlcore.metrics import baseline_accuracy

TITLE = "Regularisation"
QUESTION = "What does λ do, and why does it spare the bias?"
SOURCE = (Classifier.cost, Classifier.penalty, Classifier.weights_only)


def play(picture: DeltaGenerator) -> None:
    help = "The price of large weights."
    lam = shared.slider("λ", penalty.LAMBDAS, 0.001, help, format_func="{:,g}".format)
    fit, (train, held) = penalty.fit(lam), penalty.rows()
    m, share = len(train.y), (train.y == 1).mean()
    squares = f"{fit.squares:,.0f}" if fit.squares >= 100 else f"{fit.squares:.3g}"
    scores = text.headline(
        (text.percent(fit.training, 1), f"on the {m} training points (filled)"),
        (text.percent(fit.held_out, 1), f"on {len(held.y)} held-out points (hollow)"),
        (
            text.percent(baseline_accuracy(train.y, held.y), 1),
            "by always naming the commoner class",
        ),
        (squares, "Σ w², the size of B's weights"),
    )
    with picture:
        show.figure(figures.beside(figures.group(fit.figure), scores, layout="boundary"), "penalty")
    charge = lam / (2 * m) * fit.squares
    shared.formula(
        (
            "For class B, J = mean loss + λ/2m · Σ w²",
            f"= {fit.loss:.3f} + {lam:,g}/{2 * m} · {squares} = **{fit.loss + charge:.3f}**",
        )
    )
    shared.notice(
        "A small λ lets the boundary bend around single points. A large λ shrinks the weights "
        "until the model is sure of nothing.\n"
        f"The bias bends nothing: it allows for how common a class is. B is "
        f"**{share:.1%}** of the points, and with a free bias ({fit.bias:.2f}) its mean h is "
        f"**{fit.mean_h:.1%}**. With the bias penalised too, it is "
        f"**{fit.mean_h_if_penalised:.1%}**, and drifts towards 50% as λ grows."
    )
    shared.button(f"Train with λ = {lam:,g}", "train", penalty.SETTINGS.but(lam=float(lam)))
