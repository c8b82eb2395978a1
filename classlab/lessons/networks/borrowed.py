"""Features that a network learnt on digits help another model to learn letters from a few."""

from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.experiment.settings import Settings
from classlab.figures import text, tiles
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT
from classlab.lessons import digits, figures, graphs
from classlab.lessons.lesson import OWN, Control, Lesson, OwnData, Prediction, Scene
from classlab.lessons.trained import Trained, rows_of, trained
from mlcore.arrays import Array
from mlcore.data.datasets import PIXEL_NAMES
from mlcore.data.images import PIXELS
from mlcore.explain import activity
from mlcore.handwriting import distort
from mlcore.handwriting.styles import skeleton, write

LETTERS = {  # As in assets/styles.toml: ! marks a corner, and | lifts the pen.
    "Γ": "7,0 0,0! 0,10",
    "Π": "0,10 0,0! 7,0! 7,10",
    "Σ": "7,0 0,0! 4,5! 0,10! 7,10",
    "Ξ": "0,0 7,0 | 1,5 6,5 | 0,10 7,10",
    "Φ": "4,2 0,5 4,8 8,5 4,2 | 4,0 4,10",
    "Ψ": "0,1 1,5 4,6.5 7,5 8,1 | 4,0 4,10",
    "Ω": "0,10 3,10! 0.5,4 4.5,0 8.5,4 6,10! 9,10",
    "λ": "1,0 3,2 7,10 | 4,4.5 0,10",
}
EACH = 30  # Of each letter. Those that do not train are held out.
LAYERS = range(4)
SHOWN = 2  # The letter whose features are drawn.
SETTINGS = Settings(data=OWN, standardize=False, held_out=0.9).but(model="softmax", lam=0.1)


def borrow(network: mlcore.ConvNet, X: Array, layers: int) -> Array:
    """What the network's first layers find in each picture. Their weights are left as they are."""
    _, (stages, inputs) = network.forward(network.unpack(network.theta_), X)
    found = [X, *(stage.maps.reshape(-1, len(X)).T for stage in stages), *inputs[1:]]
    return found[layers]


@cache
def letters() -> OwnData:
    rng, y = np.random.default_rng(0), np.arange(len(LETTERS)).repeat(EACH)
    X = distort(write([skeleton(strokes) for strokes in LETTERS.values()], y, rng), rng)
    return OwnData(
        "Made-up Greek letters", mlcore.Dataset(X, y, tuple(LETTERS), PIXEL_NAMES, holds="images")
    )


@cache
def seen_through(layers: int) -> OwnData:
    if not layers:
        return letters()
    name, data = letters()
    X = borrow(catalog.pretrained("reader"), data.X, layers).astype(float)
    names = tuple(f"feature {j + 1}" for j in range(X.shape[1]))
    table = mlcore.Dataset(X, data.y, data.class_names, names)
    return OwnData(f"{name}, through {text.count(layers, 'borrowed layer')}", table)


def fit(layers: int) -> Trained:
    return trained(SETTINGS, seen_through(layers))


@cache
def _training_letters() -> Markup:
    train = rows_of(SETTINGS, letters()).train
    by_letter = train.X[np.argsort(train.y, kind="stable")].reshape(len(LETTERS), -1, PIXELS)
    images = mlcore.as_images(by_letter.swapaxes(0, 1).reshape(-1, PIXELS))
    grid = tiles.tiles(map(tiles.ink, images), columns=len(LETTERS), size=80)
    return figures.captioned(f"All {len(images)} training letters", grid)


@cache
def _as_seen(layers: int) -> Markup:
    """The first training letter, as the numbers that the new model is given."""
    train = rows_of(SETTINGS, letters()).train
    x = train.X[np.argmax(train.y == SHOWN)]
    first, second, last = activity(catalog.pretrained("reader"), x)
    views = (mlcore.as_images(x[None]), 3), (first, 11), (second, 14), (last.reshape(1, 8, -1), 1)
    maps, columns = views[layers]
    grid = tiles.tiles([tiles.ink(each / maps.max()) for each in maps], columns=columns, size=600)
    caption = f"One {train.class_names[SHOWN]}, as the {maps.size:,} numbers that the model gets"
    return figures.captioned(caption, figures.group(grid, styles=["as-seen"]))


def _graph(layers: int) -> Markup:
    seen = LAYERS[: layers + 1]
    scores = [fit(n).held_out for n in seen]
    lines = [
        Line("held out", seen, scores, HELD_OUT, dots=True),
        Line("", [layers], scores[-1:], HELD_OUT),
    ]
    across = graphs.evenly("Borrowed layers", [str(n) for n in LAYERS])
    return graphs.graph(across, Axis("Accuracy", 0.5, 1.04, form=".0%"), lines)


def scene(layers: int) -> Scene:
    now, K = fit(layers), len(LETTERS)
    m, n = now.rows.X_held.shape
    lent = sum(units * width for units, width in catalog.pretrained("reader").shapes_[:layers])
    accuracy = text.percent(now.held_out)
    scores = text.headline(
        (f"{n:,}", "borrowed features" if layers else "pixels, and nothing borrowed"),
        (accuracy, f"on {m} held-out letters"),
    )
    return Scene(
        figures.pair(figures.group(_training_letters(), _as_seen(layers)), _graph(layers), scores),
        "This needs no download. For photos, Make can download a network that has learnt from a "
        "million of them, and borrow from that.",
        [
            ("Weights borrowed, and left as they are:", f"**{lent:,}**"),
            (
                "Weights learnt from the letters",
                f"= {K} × ({n:,} + 1) = **{now.model.n_parameters:,}**",
            ),
            ("held-out accuracy", f"= {round(now.held_out * m)} / {m} = **{accuracy}**"),
        ],
        now.lab("Train on these features"),
    )


def prediction() -> Prediction:
    best = max(LAYERS, key=lambda layers: fit(layers).held_out)
    pixels, most, last = (fit(layers).held_out for layers in (0, best, LAYERS[-1]))
    return Prediction(
        f"How many of the reader's {LAYERS[-1]} hidden layers is it best to borrow?",
        {"None": best == 0, "Some of them": 0 < best < LAYERS[-1], "All": best == LAYERS[-1]},
        LAYERS[-1],
        f"With {best}, the score goes from {pixels:.0%} to {most:.0%}, since letters have strokes "
        f"and corners too. The last layer is the most tied to digits, and gives {last:.0%}. Such "
        "borrowing is **transfer learning**.",
    )


LESSON = Lesson(
    id="borrowed-features",
    title="Borrowed features",
    question="Can a network that knows digits help you to learn Greek?",
    setting="Softmax regression must learn these made-up letters from three examples each. In "
    "place of pixels, it can **borrow** what the layers of Draw's digit reader find in them.",
    controls=(Control("Borrowed layers", LAYERS, 0, "With none, the model gets the pixels."),),
    scene=scene,
    prediction=prediction,
    source=(borrow, mlcore.ConvNet.forward),
    cover=lambda: digits.cover([*map(tiles.ink, mlcore.as_images(letters().data.X[:: 2 * EACH]))]),
)
