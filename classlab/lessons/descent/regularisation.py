"""A curved boundary under each λ, and why the penalty leaves the bias out."""

from functools import cache

import numpy as np

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import Aside, Control, Lesson, Prediction, Scene, trend
from classlab.lessons.trained import Trained, trained
from mlcore.activations import sigmoid
from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.optim.objective import Objective

LAMBDAS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10_000.0)
SETTINGS = Settings(data="blobs", size=160, noise=0.25, degree=8, held_out=0.5, epochs=1000)
WIDE_GAP = 0.08  # Between two accuracies. It is more than six of the 80 points.
ASKED = 10.0
B = 1  # The class whose bias is looked at.
write = "{:,g}".format


def fit(lam: float) -> Trained:
    return trained(SETTINGS.but(lam=lam))


def _remark(now: Trained) -> str:
    best = max(fit(lam).held_out for lam in LAMBDAS)
    if now.training - now.held_out > WIDE_GAP:
        return (
            "The boundary bends around single training points, and does worse on new ones. "
            "This is **overfitting**."
        )
    if best - now.held_out > WIDE_GAP:
        return (
            "The weights are so small that the model does worse on both kinds of point, and the "
            "pale colours show that it is unsure. This is **underfitting**."
        )
    return "The boundary is smoother, and it does nearly as well on new points as on its own."


def scene(lam: float) -> Scene:
    now, at = fit(lam), LAMBDAS.index(lam)
    squares = float(np.sum(now.model.coef_**2))
    across = graphs.evenly("λ", [write(each) for each in LAMBDAS])
    curves = graphs.accuracies(across, [fit(each) for each in LAMBDAS], at, range(at + 1))
    size = f"{squares:,.0f}" if squares >= 1000 else f"{squares:.4g}"
    return Scene(
        figures.pair(now.boundary + now.plane.legend(), curves, now.scores()),
        _remark(now),
        [
            ("The size of the weights is Σ w²", f"= **{size}**"),
            (
                "J = mean loss + λ/2m · Σ w²",
                f"= {now.figures.loss:.4f} + {write(lam)}/{2 * len(now.rows.y)} · {size} "
                f"= **{now.figures.cost:.4f}**",
            ),
        ],
        now.lab(f"Train with λ = {write(lam)}"),
    )


def prediction() -> Prediction:
    free, tamed = fit(LAMBDAS[0]), fit(ASKED)
    return Prediction(
        f"At λ = {write(ASKED)} the training accuracy drops to {tamed.training:.0%}. What "
        "happens to the held-out accuracy?",
        trend(free.held_out, tamed.held_out, 0.02),
        ASKED,
        f"It goes from {free.held_out:.0%} to {tamed.held_out:.0%} at λ = {write(ASKED)}. Sharp "
        "bends need large weights, so the penalty makes the model give up stray points and follow "
        "the broad pattern. A far larger λ is too much of a good thing.",
    )


class _BiasPenalised(mlcore.OneVsAll):
    def weights_only(self, theta: Array) -> Array:
        return theta.copy()


@cache
def mean_answers(lam: float) -> tuple[float, float]:
    """Class B's mean h on the training rows, with a free bias and with a penalised one."""
    rows, model = fit(lam).rows, fit(lam).model
    theta, Y = model.unpack(model.theta_)[0][B], 1.0 * (rows.y[:, None] == B)
    # The linear models' own problem always spares the bias, so this takes the general one.
    other = _BiasPenalised(lam).build(rows.X.shape[1], np.array([B]))
    problem = Classifier.problem(other, theta.copy(), Objective(other, rows.X, Y))
    penalised = [theta, *problem.descend(1e-8)][-1]  # It may need no step at all.
    free, held_back = (sigmoid(other.scores_at(t, rows.X)).mean() for t in (theta, penalised))
    return float(free), float(held_back)


def _why_spare_the_bias() -> str:
    share, strong = np.mean(fit(ASKED).rows.y == B), LAMBDAS[LAMBDAS.index(ASKED) :]
    free, penalised = mean_answers(strong[1])
    words = figures.notice(
        "The bias bends nothing: it only allows for how common a class is. Class B is "
        f"**{share:.1%}** of the training points. At λ = {write(strong[1])}, its classifier's mean "
        f"answer is still {free:.1%}. If the bias were penalised too, it would be "
        f"**{penalised:.1%}**, on its way to a coin's 50%."
    )
    rows = ([write(lam), *(f"{h:.1%}" for h in mean_answers(lam))] for lam in strong)
    return words + text.table(["λ", "Mean h, bias free", "Mean h, bias penalised"], rows)


LESSON = Lesson(
    id="3",
    title="Regularisation",
    question="Can a model get better by fitting its examples worse?",
    setting=f"This model has powers of x₁ and x₂ up to degree {SETTINGS.degree}, so its boundary "
    "can bend freely. **Regularisation** adds a penalty on large weights to the cost, and λ sets "
    "its strength.",
    controls=(Control("λ", LAMBDAS, LAMBDAS[0], "The price of large weights.", write),),
    scene=scene,
    prediction=prediction,
    source=(Classifier.cost, Classifier.penalty, Classifier.weights_only),
    cover=lambda: fit(LAMBDAS[0]).boundary,
    asides=(Aside("Why the penalty spares the bias", _why_spare_the_bias),),
)
