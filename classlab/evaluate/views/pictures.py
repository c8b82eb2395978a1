"""Where a model of photos or doodles looks: in one picture, and over many."""

import numpy as np
from markupsafe import Markup

from classlab.evaluate.judged import Judged, Progress, unwatched
from classlab.evaluate.views.plots import nearly
from classlab.figures import pictures
from classlab.figures.templates import render
from mlcore.arrays import Array

MOST_PICTURES = 24  # Each goes through the network again, since only its row was kept.


def _counted(judged: Judged, row: int, k: int) -> tuple[Array, Array]:
    from classlab.pictures.examples import counted  # Its decoders are slow to import.

    return counted(judged.model, judged.inputs, row, judged.model.column_of(judged.names[k]))


def one(judged: Judged, row: int, k: int) -> Markup:
    name = judged.names[k]
    captions = "The picture", f"Green speaks for {name}, and pink against"
    return render(
        "evaluate/counted.html",
        figure=pictures.counted(*_counted(judged, row, k), captions),
        name=name,
        said=judged.names[judged.answers.predicted[row]],
        label=judged.names[judged.y[row]],
        number=judged.number(row),
        probability=nearly(judged.answers.P[row, k]),
    )


def overall(judged: Judged, progress: Progress = unwatched) -> Markup:
    """The parts that spoke for the model's own answers, averaged over some of the pictures."""
    rows, found = judged.sample(MOST_PICTURES), []
    for done, row in enumerate(rows):
        progress(done / len(rows))
        found.append(_counted(judged, row, judged.answers.predicted[row]))
    picture, parts = (np.mean(each, axis=0) for each in zip(*found, strict=True))
    captions = "The mean picture", "Green speaks for the answers, and pink against"
    figure = pictures.counted(picture, parts, captions)
    return render("evaluate/counted.html", figure=figure, number=0, count=len(rows))
