"""An image is a row of 400 numbers."""

from streamlit.delta_generator import DeltaGenerator

from classlab import catalog
from classlab.experiment.settings import Settings
from classlab.figures import matrix, tiles
from classlab.lessons import figures
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore.data.images import SIDE, as_images, unroll

TITLE = "Pixels"
QUESTION = "What does a model see when you show it a digit?"
SOURCE = (unroll, as_images)
ROW = 1500


def play(picture: DeltaGenerator) -> None:
    c = shared.slider("Column", range(SIDE), 9, "Which column of the image to follow into the row.")
    x = catalog.built_in("digits").X[ROW]
    image, start = as_images(x), SIDE * c
    with picture:
        row = figures.spotlight(tiles.strip(x), c / SIDE, 1 / SIDE)
        row = figures.captioned("The same digit as one row, x[0] to x[399]", row)
        show.figure(
            figures.group(matrix.pixel_values(image, c), row, styles=["unrolled"]), "pixels"
        )
    r = int(image[:, c].round(2).argmax())
    shared.formula(
        ("image[r, c] = x[20·c + r],", f"so column {c} is **x[{start}] to x[{start + SIDE - 1}]**"),
        (f"image[{r}, {c}] = x[20·{c} + {r}]", f"= x[{start + r}] = **{x[start + r]:z.2f}**"),
    )
    shared.notice(
        "Only numbers: 0 for paper, and about 1 for ink. The 20 columns are laid end to end, so "
        "pixels that sit side by side end up 20 places apart.\n"
        "Stack 5,000 such rows and you have the course's matrix X."
    )
    shared.button("Browse the digits", "data", Settings(data="digits"))
