"""The first things to know of a model: what it misses, and how it compares with no model at all."""

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.evaluate.judged import FEW_ROWS, Judged
from classlab.evaluate.views.plots import chance, nearly
from classlab.evaluate.what_if import mistakes
from classlab.experiment.imbalance import untested
from classlab.figures import examples, pictures, text, tiles
from classlab.figures.templates import render
from classlab.figures.text import percent
from mlcore.arrays import Array
from mlcore.evaluation.groups import Rate

MOST_MISTAKES = 20


def headline(judged: Judged, k: int) -> Markup:
    counts, kept = judged.counts(k), judged.model.threshold
    positives = judged.originals[judged.y == k]
    missed = Rate(int(counts.missed), len(positives), len(positives) - len(np.unique(positives)))
    return render(
        "evaluate/headline.html",
        judged=judged,
        name=judged.names[k],
        counts=counts,
        few=missed if 0 < missed.rows - missed.repeats < FEW_ROWS and not judged.caveat else None,
        accuracy=percent(mlcore.accuracy(judged.y, judged.answers.predicted), 1),
        baseline=percent(np.mean(judged.y == judged.commonest), 1),
        untested=untested(judged.rows.train, judged.rows.held.y) if judged.rows else "",
        kept=kept and (kept.positive, chance(kept.at)),
    )


def per_class(judged: Judged) -> Markup:
    counts = judged.confusion
    precision, recall = mlcore.precision_recall(counts)
    rows = (
        [judged.names[k], f"{counts[k].sum():,}", percent(precision[k], 1), percent(recall[k], 1)]
        for k in np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
    )
    return text.table(["Class", "Examples", "Precision", "Recall"], rows, height=420)


def rows(judged: Judged, chosen: Array, clickable: bool = False) -> Markup:
    """Some judged rows, each with its label, the model's answer, and how sure that was.

    A click on one gives its place among the judged rows.
    """
    data, (said, P) = judged.data, judged.answers
    answers = [(judged.names[said[row]], nearly(P[row, said[row]])) for row in chosen]
    labels = [judged.names[k] for k in data.y[chosen]]
    if data.visual:
        return tiles.tiles(
            pictures.sources(data, chosen),
            [f"{label} → {name} ({p})" for label, (name, p) in zip(labels, answers, strict=True)],
            size=90,
            picks=chosen.tolist() if clickable else (),
        )
    names = data.feature_names[: examples.MOST_COLUMNS]
    lines = []
    for row, label, answer in zip(chosen, labels, answers, strict=True):
        cells = (examples.cell(data, j, data.X[row, j]) for j in range(len(names)))
        lines.append((row, judged.number(row), [label, *answer, *cells]))
    return render("evaluate/rows.html", names=names, lines=lines, clickable=clickable)


def surest_mistakes(judged: Judged, clickable: bool = False) -> Markup:
    wrong = mistakes(judged)
    return render(
        "evaluate/mistakes.html",
        judged=judged,
        count=len(wrong),
        rows=rows(judged, wrong[:MOST_MISTAKES], clickable),
        clickable=clickable,
    )
