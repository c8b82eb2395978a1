"""What each threshold would cost, and what the cheapest one does on other rows."""

import numpy as np
from markupsafe import Markup

from classlab.evaluate.costs import Advice
from classlab.evaluate.judged import FEW_ROWS
from classlab.evaluate.views.plots import Curve, Dot, Odds, chance, plot, round_axis
from classlab.figures import text
from classlab.figures.templates import render
from classlab.figures.text import percent
from mlcore.evaluation.thresholds import ROUNDING, counts_at


def figure(advice: Advice) -> Markup:
    judged, prices = advice.judged, advice.prices
    name, positive = judged.names[advice.k], advice.validation.y == advice.k
    rules = {
        f"Threshold of {chance(advice.at)}" if advice.threshold else "The cheapest": advice.best,
        "As it answers now": advice.own,
        f"No model: always “{name}”": advice.always,
        f"No model: never “{name}”": advice.never,
    }
    rows = (
        [
            rule,
            f"{c.missed:,}",
            f"{c.false_alarms:,}",
            percent(float(c.accuracy), 1),
            _sum(float(c.cost(*prices))),
        ]
        for rule, c in rules.items()
    )
    fewest = min(positive.sum(), np.sum(~positive))
    return render(
        "evaluate/costs.html",
        advice=advice,
        name=name,
        at=advice.threshold and chance(advice.at),
        prices=[_sum(price) for price in prices],
        best=advice.best.cost(*prices),
        own=advice.own.cost(*prices),
        sum=_sum,
        few=fewest if fewest < FEW_ROWS else 0,
        chart=_chart(advice),
        table=text.table(["Rule", "Missed", "False alarms", "Accuracy", "Cost"], rows),
    )


def _sum(cost: float) -> str:
    return f"{cost:,.10g}"


def _chart(advice: Advice) -> Markup:
    positive, p = advice.validation.y == advice.k, advice.validation.P[:, advice.k]
    scale, (miss, false_alarm) = Odds.around(p), advice.prices
    stops = np.unique(np.r_[scale.stops, advice.at])
    counts, x = counts_at(positive, p, stops * ROUNDING), scale.place(stops)
    total, best = counts.cost(miss, false_alarm), stops.searchsorted(advice.at)
    # One end may cost a hundred times the other, and would flatten the valley between them.
    most = min(total.max(), 1.5 * max(min(total[0], total[-1]), total[stops.searchsorted(0.5)]))
    up, top = round_axis("Cost of the mistakes", most or total.max())
    curves = [
        Curve(x, counts.cost(miss, 0) / top, "var(--cl-misses)", "9 5"),
        Curve(x, counts.cost(0, false_alarm) / top, "var(--cl-alarms)", "2 5"),
        Curve(x, total / top),
    ]
    dot = Dot(x[best], total[best] / top, label="cheapest")
    return plot("On the validation rows", scale.axis("Threshold"), up, curves, [dot])
