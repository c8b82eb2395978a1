"""The Iris lesson, epoch by epoch beside its published table."""

from streamlit.delta_generator import DeltaGenerator

from classlab.experiment.presets import PRESETS
from classlab.figures import charts, text
from classlab.figures.charts import Line
from classlab.figures.colours import GREY, TRAINING
from classlab.lessons import figures, iris
from classlab.ui.common import show
from classlab.ui.learn import shared
from mlcore import iris_lesson
from mlcore.iris_lesson import EPOCHS, PUBLISHED_ACCURACY, PUBLISHED_LOSS
from mlcore.metrics import binary_cross_entropy
from mlcore.optim.optimizers import GradientDescent

TITLE = "Iris"
QUESTION = "Can we reproduce the Iris lesson's table, digit for digit?"
SOURCE = (
    iris_lesson.printed_table,
    iris_lesson.printed_loss,
    binary_cross_entropy,
    GradientDescent.step,
)
NUMBERS = range(1, EPOCHS + 1)


def play(picture: DeltaGenerator) -> None:
    n = shared.slider("Epoch", NUMBERS, 5, "Each epoch is 100 steps of gradient descent.")
    epochs = iris.epochs()
    now = epochs[n - 1]
    series = [
        Line("Printed", NUMBERS, [epoch.printed_loss for epoch in epochs], TRAINING),
        Line("Descended", NUMBERS, [epoch.descended for epoch in epochs], GREY, dashed=True),
    ]
    rows = (
        [
            i,
            f"{ours.printed_loss:.2f}",
            f"{loss:.2f}",
            f"{ours.printed_accuracy:.2%}",
            f"{right:.2f}%",
        ]
        for i, ours, loss, right in zip(
            NUMBERS, epochs, PUBLISHED_LOSS, PUBLISHED_ACCURACY, strict=True
        )
    )
    header = ["Epoch", "Our loss", "Published", "Our accuracy", "Published"]
    left, right = picture.columns([4, 5])
    with left:
        option = charts.lines(
            series, "Epoch", "Loss on the 120 training rows", mark=n, x_range=(0, EPOCHS)
        )
        show.chart(option, "iris", "The loss by epoch", 420)
    right.html(figures.group(text.table(header, rows, marked=n - 1), styles=["epochs"]))
    shared.formula(
        ("Printed: mean −Σ [y log p + (1−y) log(1−p)]", f"= **{now.printed_loss:.2f}**"),
        ("Descended: mean −Σ y log p", f"= **{now.descended:.2f}**"),
    )
    shared.notice(
        "Yes, once we copy its three quirks.\n"
        "**1.** It descends one loss and prints another, as above.\n"
        f"**2.** It prints just before each epoch's last step: {now.printed_loss:.4f}, where the "
        f"epoch ends at {now.loss_after:.4f}.\n"
        "**3.** It scores the other algorithms on their own training rows. Lesson 9 shows why that "
        "misleads."
    )
    shared.button("Run the Iris lesson", "train", PRESETS["iris"].settings)
