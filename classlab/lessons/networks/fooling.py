"""Many tiny changes, each aimed along the gradient, add up to another answer."""

from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.experiment.settings import Settings
from classlab.figures import text, tiles
from classlab.lessons import digits, figures
from classlab.lessons.digits import WHITE
from classlab.lessons.lesson import OWN, Control, Lab, Lesson, OwnData, Prediction, Scene
from mlcore.arrays import Array
from mlcore.data.datasets import digit_set
from mlcore.data.splits import one_hot
from mlcore.layers import dense_back
from mlcore.metrics import best_other

LEVELS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
FAINT = 4  # About 2 units of lightness L*, where 2.3 is the usual "just noticeable difference".


def network() -> mlcore.NeuralNet:
    return catalog.pretrained("network")


def slopes(model: mlcore.NeuralNet, X: Array, y: Array) -> Array:
    """∂(the best wrong score − the right score)/∂x: backpropagation, carried on to the pixels."""
    Thetas = model.unpack(model.theta_)
    Z, trace = model.forward(Thetas, X)
    right = one_hot(y, Z.shape[1])
    rival = one_hot(best_other(Z, y), Z.shape[1])
    unused = model.unpack(np.empty_like(model.theta_))  # For the weights' own slopes.
    return dense_back(Thetas[0], model.backward(Thetas, trace, rival - right, unused))


def nudge(X: Array, directions: Array, levels: int) -> Array:
    """Each pixel goes up or down by this many grey levels, but stays between black and white."""
    return np.clip(X + levels / WHITE * np.sign(directions), 0, 1)


@cache
def directions(aimed: bool) -> Array:
    data = digits.unseen()
    chance = np.random.default_rng(0).choice([-1, 1], data.X.shape)
    return slopes(network(), data.X, data.y) if aimed else chance


def changed(levels: int, aimed: bool = True) -> Array:
    return nudge(digits.unseen().X, directions(aimed), levels)


@cache
def accuracy(levels: int, aimed: bool = True) -> float:
    return network().score(changed(levels, aimed), digits.unseen().y)


@cache
def victim() -> int:
    """Of the digits that the faint change makes it get wrong, the one that it was surest of."""
    data = digits.unseen()
    sure = network().predict_proba(data.X)[np.arange(len(data.y)), data.y]
    return int(np.argmax(sure * (network().predict(changed(FAINT)) != data.y)))


def _ink(x: Array) -> str:
    return tiles.png(np.round(WHITE * mlcore.as_images(x)))


def _answer(x: Array) -> str:
    P = network().predict_proba(x[None])[0]
    return f"“{P.argmax()}”, {P.max():.0%} sure"


def _picture(x: Array, new: Array, levels: int) -> Markup:
    change = tiles.signed(mlcore.as_images(new - x), 1.3 * levels / WHITE)
    row = tiles.tiles(
        [_ink(x), change, _ink(new)],
        [f"Before: {_answer(x)}", "The change, made visible", f"After: {_answer(new)}"],
        columns=3,
        size=400,
    )
    m = len(digits.unseen().y)
    scores = text.headline(
        (text.percent(accuracy(levels), 1), f"on {m} test digits, each with its own aimed change"),
        (text.percent(accuracy(levels, False), 1), "with random changes of the same size"),
    )
    return figures.group(row, scores, styles=["fooled"])


def scene(levels: int) -> Scene:
    data, row, X = digits.unseen(), victim(), changed(levels)
    x, y, new = data.X[row], data.y[row], X[row]
    Z = network().class_scores(np.array([x, new]))
    rival = int(best_other(Z, y)[0])
    before, after = (
        f"= {own:.2f} − ({other:.2f}) = **{own - other:.2f}**" for own, other in Z[:, [y, rival]]
    )
    return Scene(
        _picture(x, new, levels),
        f"The network says **{Z[1].argmax()}**. Green pixels are made lighter and pink ones "
        "darker, though none can pass black or white.",
        [
            (
                "x′ = x + ε · sign(slope), with ε",
                f"= {levels} / {WHITE} = **{levels / WHITE:.3f}**",
            ),
            ("Pixels that change:", f"{np.count_nonzero(new != x)} of {len(x)}"),
            (f"Before, the score of {y} less that of {rival}", before),
            ("After the change", after),
        ],
        Lab(
            "See its mistakes",
            Settings(data=OWN),
            text.percent(accuracy(levels), 1),
            "on the changed digits",
            "evaluate",
            ("Our 400-25-10 network", network()),
            (("view", "confusion"),),
            OwnData(
                f"Test digits, changed by {text.count(levels, 'grey level')}", digit_set(X, data.y)
            ),
        ),
    )


def prediction() -> Prediction:
    data, row = digits.unseen(), victim()
    y, said = data.y[row], {n: network().predict(changed(n)[[row]])[0] for n in LEVELS}
    least = min(n for n in LEVELS if said[n] != y)
    lost = round((accuracy(0) - accuracy(least)) * len(data.y))
    return Prediction(
        f"By how many grey levels, of {WHITE}, must each pixel change to make it misread this {y}?",
        {"Under 5": least < 5, "5 to 20": 5 <= least <= 20, "Over 20": least > 20},
        least,
        f"{least} levels are too faint to see, but hundreds of aimed pushes add up, while random "
        f"ones mostly cancel. We picked a striking case: so faint a change costs it {lost} of "
        f"{len(data.y)} digits. Unchanged, it reads {accuracy(0):.1%} of them rightly.",
    )


def _cover() -> Markup:
    """From the course's digits, which the contents page has loaded already."""
    digit = catalog.built_in("digits").take(np.array([digits.samples()[4]]))
    new = nudge(digit.X, slopes(network(), digit.X, digit.y), 2 * LEVELS[-1])
    return digits.cover([_ink(new[0])])


LESSON = Lesson(
    id="fooling",
    title="Fooling a network",
    question="How small a change can fool a network?",
    setting="Backpropagation can also give each **pixel's** slope: whether more ink there helps a "
    "wrong answer. Nudge every pixel that way, and you have an **adversarial example**.",
    controls=(Control("Change, in grey levels", LEVELS, 1, f"Black is 0, and white is {WHITE}."),),
    scene=scene,
    prediction=prediction,
    source=(slopes, nudge),
    cover=_cover,
)
