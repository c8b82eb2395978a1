"""What matters to a model over all rows, and what decided its answer for one."""

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.evaluate.importance import Importance
from classlab.evaluate.judged import Judged
from classlab.evaluate.parts import ACROSS, PATCH
from classlab.evaluate.views.plots import nearly
from classlab.evaluate.what_if import WhatIf
from classlab.figures import examples, tiles, words
from classlab.figures.colours import NEGATIVE, POSITIVE
from classlab.figures.templates import render
from mlcore.arrays import Array

MOST_RANKED, MOST_SHARES = 20, 8


def importance(judged: Judged, found: Importance) -> Markup:
    data, falls = judged.inputs, 100 * found.falls
    means = falls.mean(axis=1)
    order = np.argsort(-means, kind="stable")
    low, high = min(0, falls[order[:MOST_RANKED]].min()), max(falls.max(), 0.1)
    bars = [
        (data.feature_names[j], means[j], (np.r_[0, means[j], falls[j]] - low) / (high - low))
        for j in order[:MOST_RANKED]
    ]
    by_column = render(
        "evaluate/importance.html",
        found=found,
        bars=bars,
        count=len(order),
        clear=falls[order[0]].min() > 0,
        patch=PATCH,
        picture=data.images and _patches(data.X.mean(axis=0), means),
    )
    if not data.messages:
        return by_column
    lists = words.telling(judged.model, judged.model.prepare(data))
    return by_column + render("words/telling.html", lists=lists)


def shares(judged: Judged, found: WhatIf, clickable: bool = False) -> Markup:
    """A walk from the typical answer to this row's. A click on an image gives a patch's number."""
    data, (start, values) = judged.inputs, found.shares
    order = np.argsort(-np.abs(values), kind="stable")
    if data.images:
        steps = [("Patches in favour", values.clip(0).sum())]
        steps.append(("Patches against", values.clip(max=0).sum()))
    else:
        steps = [
            (f"{data.feature_names[j]} = {examples.cell(data, j, found.x[j])}", values[j])
            for j in order[:MOST_SHARES]
        ]
        if len(rest := order[MOST_SHARES:]):
            steps.append(
                (f"The other {len(rest):,}" + " together" * (len(rest) > 1), values[rest].sum())
            )
    names, moves = zip(*steps, strict=True)
    ends = start + np.r_[0, np.cumsum(moves)]
    low, high = min(0, ends.min()), max(1, ends.max())
    # The running totals are rounded, not the shares, so that the figures on show add up too.
    shown = np.round(100 * ends, 1) + 0.0
    changed = not np.array_equal(found.x, data.X[found.row], equal_nan=True)
    return render(
        "evaluate/shares.html",
        name=judged.names[found.k],
        said=judged.names[found.said],
        label=judged.names[judged.y[found.row]],
        number=judged.number(found.row),
        probability=nearly(round(found.shares.answer, 12) + 0.0),
        before=changed and nearly(judged.answers.P[found.row, found.k]),
        shown=shown,
        places=(ends - low) / (high - low),
        zero=-low / (high - low),
        names=names,
        colours=(POSITIVE, NEGATIVE),
        picture=data.images and _patches(found.x, 100 * values, clickable),
    )


def _patches(row: Array, values: Array, clickable: bool = False) -> Markup:
    """An image, with a value written on each of its patches."""
    reach = np.abs(values).max() or 1
    cells = [
        (value, f"{POSITIVE if value > 0 else NEGATIVE}{int(150 * abs(value) / reach):02x}")
        for value in values
    ]
    image = tiles.ink(0.7 * mlcore.as_images(row) / (row.max() or 1))
    return render(
        "evaluate/patches.html", image=image, cells=cells, across=ACROSS, clickable=clickable
    )
