"""An image is a row of 400 numbers."""

import numpy as np

from classlab import catalog
from classlab.experiment.settings import Settings
from classlab.figures import matrix, tiles
from classlab.lessons import digits, figures
from classlab.lessons.lesson import Control, Lab, Lesson, Prediction, Scene, closest
from mlcore.data.images import PIXELS, SIDE, as_images, unroll

ROW, FIRST_COLUMN = 1500, 9


def scene(c: int) -> Scene:
    X = catalog.built_in("digits").X
    image, start = as_images(X[ROW]), SIDE * c
    r = int(image[:, c].round(2).argmax())
    row = figures.spotlight(tiles.strip(X[ROW]), c / SIDE, 1 / SIDE)
    row = figures.captioned(f"The same digit as one row, x[0] to x[{PIXELS - 1}]", row)
    return Scene(
        figures.group(matrix.pixel_values(image, c), row, styles=["unrolled"]),
        f"Column {c} becomes **x[{start}] to x[{start + SIDE - 1}]**. A model gets only this row, "
        f"and each number in it is called a feature. The {len(X):,} digits' rows make a matrix, X.",
        [
            (f"image[r, c] = x[{SIDE}·c + r]", ""),
            (
                f"image[{r}, {c}] = x[{SIDE}·{c} + {r}]",
                f"= x[{start + r}] = **{X[ROW, start + r]:z.2f}**",
            ),
        ],
        Lab("Browse the digits", Settings(data="digits"), f"{len(X):,}", "digits", "data"),
    )


def prediction() -> Prediction:
    here, beside = as_images(np.arange(PIXELS))[0, FIRST_COLUMN : FIRST_COLUMN + 2].astype(int)
    return Prediction(
        "Two pixels sit side by side in the picture. How far apart are they in the row?",
        closest(beside - here, {"1 place": 1, "20 places": 20, "200 places": 200}),
        FIRST_COLUMN + 1,
        f"Whole columns are laid end to end, so x[{here}] has x[{beside}] on its right. Most "
        "models are never told which pixels touch.",
    )


LESSON = Lesson(
    id="1",
    title="Pixels",
    question="What does a model see when you show it a digit?",
    setting="It sees only numbers: one for each pixel, about 0 for paper and about 1 for ink.",
    controls=(Control("Column", range(SIDE), FIRST_COLUMN, "The column to follow into the row."),),
    scene=scene,
    prediction=prediction,
    source=(unroll, as_images),
    cover=lambda: digits.cover([digits.picture(ROW)]),
)
