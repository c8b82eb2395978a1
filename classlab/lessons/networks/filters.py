"""One of the reader's filters slides over a digit, and leaves a map of where it fits."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.experiment.settings import Settings
from classlab.figures import axes, text, tiles
from classlab.figures.templates import render
from classlab.lessons import digits, figures
from classlab.lessons.lesson import OWN, Control, Lab, Lesson, OwnData, Prediction, Scene
from mlcore.arrays import Array
from mlcore.data.images import SIDE
from mlcore.models.convnet import KERNELS
from mlcore.models.convolution import patches

WINDOW = KERNELS[0]
STOPS = SIDE - WINDOW + 1  # Along each side.
START = 2 * STOPS + 1
EDGE = (0, 0, 1, -1, 0)  # Row by row: ink in the middle, and none below it.
BAR_ENDS = 8  # The first row of the digit, a 7, that has only its stem.


def seven() -> Array:
    return mlcore.as_images(digits.unseen().X[0])


@cache
def chosen() -> tuple[Array, float]:
    """The weights and bias of the reader's filter that is most like a level edge."""
    reader = catalog.pretrained("reader")
    W = reader.filters_.astype(float)
    j = (W.sum(axis=2) @ EDGE / np.linalg.norm(W, axis=(1, 2))).argmax()
    return W[j], float(reader.unpack(reader.theta_)[0][j, 0])


def slide(image: Array, weights: Array, bias: float) -> Array:
    """The map: max(0, w·window + b), with the same w and b at every place."""
    windows = patches(image[:, :, None, None], len(weights))[..., 0]
    return np.maximum(0, windows @ weights.ravel() + bias)


@cache
def feature_map() -> Array:
    return slide(seven(), *chosen())


@cache
def _lab() -> Lab:
    reader, data = catalog.pretrained("reader"), digits.unseen()
    return Lab(
        "Test the whole network",
        Settings(data=OWN),
        text.percent(reader.score(data.X, data.y), 1),
        f"on {len(data.y)} test digits",
        "evaluate",
        ("The reader", reader),
        (("view", "confusion"),),
        OwnData(f"{len(data.y)} test digits", data),
    )


def _framed(source: str, alt: str, row: int, column: int, size: int, side: int) -> Markup:
    """A picture of `side` cells each way, with a frame around `size` of them."""
    x, y, width = (axes.SIDE * cells / side for cells in (column, row, size))
    frame = f"M{x:g} {y:g}h{width:g}v{width:g}h-{width:g}z"
    return tiles.tiles([source], columns=1, size=400, alts=[alt], outlines=[frame])


def _numbers(
    caption: str, source: str, values: Array, places: int, inks: Sequence[str] = ()
) -> Markup:
    cells = [figures.minus(f"{value:z.{places}f}") for value in values.ravel()]
    grid = render("lessons/numbers.html", source=source, cells=cells, inks=inks)
    return figures.captioned(caption, grid)


def scene(stop: int) -> Scene:
    (row, column), (W, b), whole = divmod(stop, STOPS), chosen(), feature_map()
    window = seven()[row : row + WINDOW, column : column + WINDOW]
    done = np.arange(STOPS**2).reshape(STOPS, STOPS) <= stop
    grey = 255 * whole / whole.max()
    so_far = tiles.png(np.dstack([grey, grey, grey, 255 * done]))
    inks = ["#000" if pixel > 0.5 else "#fff" for pixel in window.flat]
    products = W * window
    plus, minus = products[products > 0].sum(), abs(products[products < 0].sum())
    z = products.sum() + b
    picture = figures.beside(
        figures.captioned(
            "The digit", _framed(tiles.ink(seven()), "A 7", row, column, WINDOW, SIDE)
        ),
        figures.group(
            _numbers("The window, x", tiles.ink(window), window, 1, inks),
            _numbers("× the filter, w", tiles.signed(W, 1.3 * abs(W).max()), W, 2),
        ),
        figures.captioned("The map", _framed(so_far, "The map so far", row, column, 1, STOPS)),
        layout="sliding",
    )
    return Scene(
        picture,
        f"The same {W.size} weights are used at all {STOPS**2} places, so a stroke that is learnt "
        "in one place is known everywhere.",
        [
            ("w·x = the green terms − the pink terms", f"= {plus:.2f} − {minus:.2f}"),
            ("z = w·x + b", f"= {figures.score(np.r_[b, W.ravel()], window.ravel())} = {z:z.2f}"),
            ("The map gets max(0, z)", f"= **{whole[row, column]:.2f}**"),
        ],
        _lab(),
    )


def prediction() -> Prediction:
    bar, stem = feature_map()[: BAR_ENDS - WINDOW // 2].max(), feature_map()[BAR_ENDS:].max()
    return Prediction(
        "Look at the filter's weights. Which part of the 7 will be brightest on the finished map?",
        {
            "The level bar": bar > 1.5 * stem,
            "The slanting stem": stem > 1.5 * bar,
            "Both alike": max(bar, stem) <= 1.5 * min(bar, stem),
        },
        STOPS**2 - 1,
        f"A level stroke can cover the green and miss the pink, and scores up to {bar:.2f}. The "
        f"stem crosses both, and gets {stem:.2f} at most. Nobody designed this filter: the "
        f"network learnt it, with {len(catalog.pretrained('reader').filters_) - 1} others.",
    )


LESSON = Lesson(
    id="filters",
    title="A sliding filter",
    question="How does a network find a stroke, wherever it is?",
    setting=f"A **convolutional network** slides a {WINDOW} × {WINDOW} **filter** over the "
    "picture. At each place it multiplies pixels by weights, and adds them up. This filter is "
    "from Draw's reader.",
    controls=(
        Control(
            "The window's place",
            range(STOPS**2),
            START,
            "It goes along each row in turn. The arrow keys move it by one pixel.",
            lambda stop: f"row {stop // STOPS + 1}, column {stop % STOPS + 1}",
        ),
    ),
    scene=scene,
    prediction=prediction,
    source=(slide, patches, mlcore.ConvNet.forward),
    cover=lambda: digits.cover([*map(tiles.signed, catalog.pretrained("reader").filters_[:9])]),
)
