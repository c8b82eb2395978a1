"""One row of text, perhaps reworded: its answer, and each word's push."""

from collections.abc import Mapping

from markupsafe import Markup

import mlcore
from classlab.evaluate.judged import Judged
from classlab.evaluate.views.plots import nearly
from classlab.figures import words
from classlab.figures.templates import render
from mlcore.data.cells import Cells
from mlcore.text.messages import encode


def reworded(data: mlcore.Dataset, row: int, changes: Mapping[int, float | str]) -> Cells:
    """The row, with these new messages, numbers or codes by column."""
    x, texts = data.X[row].astype(float), dict(data.categories)
    for j, value in changes.items():
        if isinstance(value, str):
            (x[j],), texts[data.feature_names[j]] = encode([value])
        else:
            x[j] = value
    return Cells(x[None], texts)


def figure(judged: Judged, row: int, changes: Mapping[int, float | str]) -> Markup:
    found = mlcore.word_pushes(judged.model, reworded(judged.inputs, row, changes))
    before = judged.answers.P[row, judged.names.index(found.answer)]
    return render(
        "words/reworded.html",
        answer=found.answer,
        probability=nearly(found.probability),
        before=bool(changes) and nearly(before),
        number=judged.number(row),
        label=judged.names[judged.y[row]],
        pushes=words.pushes(found, judged.names),
        note=words.how_pushes_are_found(judged.model.model),
    )
