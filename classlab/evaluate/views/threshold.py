"""The two sides' probabilities, with a line to drag. assets/threshold.js moves it.

Everything that can be shown is worked out here, for a bounded number of thresholds. The script only
looks up the row of that table which is nearest to the pointer.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

import mlcore
from classlab.evaluate.judged import Judged
from classlab.evaluate.views.plots import INK, Axis, Curve, Dot, Odds, chance, plot
from classlab.figures.colours import GREY, colour
from classlab.figures.templates import render
from classlab.figures.text import percent
from mlcore.arrays import Array
from mlcore.evaluation.thresholds import ROUNDING, Counts, average_precision, counts_at, curve
from mlcore.refusal import Refusal

# The judged model, and those laid over it. None has the colour of either of two classes.
STYLES = ((INK, ""), (colour(3), "9 5"), (colour(4), "2 5"), (colour(6), "12 4 2 4"))
MOST_OVERLAID = len(STYLES) - 1
CELLS = Counts._fields
MEASURES = ("recall", "precision", "accuracy")


def figure(models: Mapping[str, Judged], k: int) -> dict[str, Any]:
    """The HTML and the table for class k. The first model is the judged one, and has the bars."""
    judged = next(iter(models.values()))
    positive, p = judged.against_rest(k)
    if positive.all():
        raise Refusal("These rows are all of one class, and a threshold needs two.")
    scale, names = Odds.around(p), judged.names
    stops, start, own = _stops(judged, k, scale)
    texts = {"at": ["never" if t > 1 else chance(t) for t in stops]}
    points, keys, roc, recalls = {}, [], [], []
    for i, (title, other) in enumerate(models.items()):
        scores = other.answers.P[:, other.names.index(names[k])]
        whole, counts = curve(positive, scores)[1], counts_at(positive, scores, stops * ROUNDING)
        texts |= {f"{cell}{i}": [f"{n:,}" for n in getattr(counts, cell)] for cell in CELLS}
        points[f"roc{i}"] = _points(counts.false_alarm_rate, counts.recall)
        points[f"recall{i}"] = _points(counts.recall, counts.precision)
        if i == 0:
            texts |= {name: [percent(x, 1) for x in getattr(counts, name)] for name in MEASURES}
            texts["alarms"] = ["false alarm" + "s" * (n != 1) for n in counts.false_alarms.tolist()]
        roc.append(Curve(whole.false_alarm_rate, whole.recall, *STYLES[i]))
        steps = whole.recall.repeat(2)[1:-1], whole.precision.repeat(2)[2:]
        recalls.append(Curve(*steps, *STYLES[i]))
        keys.append((title, *STYLES[i], mlcore.auc(positive, scores), average_precision(whole)))

    def dots(name: str) -> list[Dot]:
        return [Dot(colour=STYLES[i][0], name=f"{name}{i}") for i in range(len(models))][::-1]

    guess = Curve([0, 1], [0, 1], faint=True), Curve([0, 1], [positive.mean()] * 2, faint=True)
    rest = names[1 - k] if len(names) == 2 else None
    words, yes = judged.baseline_against_rest(k)
    html = render(
        "evaluate/threshold.html",
        name=names[k],
        rest=rest,
        sides=[
            (colour(k), positive.sum(), _bars(p[positive], scale, stops[start])),
            (
                GREY if rest is None else colour(1 - k),
                np.sum(~positive),
                _bars(p[~positive], scale, stops[start]),
            ),
        ],
        axis=scale.axis(""),
        start=float(scale.place(stops[start])),
        own=own,
        judged=judged,
        own_counts=judged.counts(k),
        baseline=(words, percent(np.mean(positive == yes), 1)),
        keys=keys,
        roc=plot("ROC", Axis("False alarm rate"), Axis("Recall"), [guess[0], *roc], dots("roc")),
        recalls=plot(
            "Precision-recall",
            Axis("Recall"),
            Axis("Precision"),
            [guess[1], *recalls],
            dots("recall"),
        ),
    )
    places = scale.place(stops).round(5).tolist()
    return {"html": html, "start": start, "places": places, "texts": texts, "points": points}


def _stops(judged: Judged, k: int, scale: Odds) -> tuple[Array, int, bool]:
    """The line's stops, the one that it starts at, and whether the model itself answers so."""
    kept, (positive, p) = judged.model.threshold, judged.against_rest(k)
    at = kept.at if kept and kept.positive == judged.names[k] else 0.5
    if kept and len(judged.names) == 2 and kept.positive != judged.names[k]:
        at = round(1 - kept.at, 15)
    said = judged.answers.predicted == k
    for tried in (at, round(at + 0.001, 15)):  # A tie at the line may go to the other class.
        if own := np.array_equal(p >= tried * ROUNDING, said):
            at = tried
            break
    # A timid model's probabilities may all lie between two round stops.
    crowded = [float(f"{t:.3g}") for t in np.quantile(p[positive], np.linspace(0, 1, 41))]
    inside = [t for t in crowded if scale.stops[1] < t < scale.stops[-2]]
    stops = np.unique(np.r_[scale.stops, inside, at])
    return stops, int(stops.searchsorted(at)), own


def _bars(p: Array, scale: Odds, at: float) -> list[list[float]]:
    """Each bar's left edge, width and height, from 0 to 1.

    Heights go by the root of the count, so that a few stray rows show. No bar straddles `at`, or
    rows that are tied just below that line would be drawn above it.
    """
    edges = scale.edges
    if edges[1] < at < edges[-2]:
        edges[1 + np.abs(scale.place(edges[1:-1]) - scale.place(at)).argmin()] = at
    counts, places = np.histogram(p, edges * ROUNDING)[0], scale.place(edges)
    heights = np.sqrt(counts / counts.max()).clip(0.03)
    return np.column_stack([places[:-1], np.diff(places), heights])[counts > 0].tolist()


def _points(x: Array, y: Array) -> list[list[float] | None]:
    pairs = zip(x.round(4).tolist(), y.round(4).tolist(), strict=True)
    return [None if np.isnan(b) else [a, b] for a, b in pairs]
