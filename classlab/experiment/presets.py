"""The classic runs, each with the figure that was published for it."""

from typing import NamedTuple

from classlab.experiment.settings import Settings
from mlcore import iris_lesson


class Preset(NamedTuple):
    """A classic run, and the figure to compare it with."""

    title: str
    settings: Settings
    published: float  # Accuracy on the training rows.
    remark: str


_ALL_DIGITS = Settings(data="digits", held_out=0.0, optimizer="lbfgs", epochs=100)
PRESETS = {
    "one-vs-all": Preset(
        "Course regression",
        _ALL_DIGITS.but(model="one-vs-all", lam=0.0),
        0.9746,
        "The published figure is where its solver gave up, short of the optimum.",
    ),
    "network": Preset(
        "Course network",
        _ALL_DIGITS.but(model="network", hidden=(25,), activation="sigmoid", outputs="sigmoid"),
        0.9752,
        "The published figure is for the weights that the course hands out.",
    ),
    "iris": Preset(
        "Iris lesson",
        Settings(
            data="iris",
            iris_lesson=True,
            standardize=False,
            model="softmax",
            optimizer="gd",
            lam=0.0,
            learning_rate=iris_lesson.LEARNING_RATE,
            epochs=iris_lesson.EPOCHS,
            passes=iris_lesson.STEPS_PER_EPOCH,
        ),
        iris_lesson.PUBLISHED_ACCURACY[-1] / 100,
        "The lesson also got 96.67% of its 30 held-out rows.",
    ),
}

# The Iris lesson ends by fitting other algorithms to all 150 rows, and scoring them on those rows.
ALL_ROWS_IRIS = Settings(data="iris", standardize=False, held_out=0.0)
