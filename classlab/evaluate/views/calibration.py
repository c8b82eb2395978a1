"""Does 80% mean 80%? What was promised, against what came true."""

from math import comb

import numpy as np
from markupsafe import Markup

from classlab.evaluate.judged import Judged
from classlab.evaluate.views.plots import INK, Axis, Curve, Dot, plot
from classlab.figures import text
from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.figures.text import percent
from mlcore.evaluation.calibration import Band, brier, calibration_error, reliability

TICKS = [(i / 5, f"{i / 5:.0%}") for i in range(6)]
FEW_ROWS, LUCK = 30, 0.025  # On so few rows Wilson's interval can be too narrow.


def figure(judged: Judged, k: int | None) -> Markup:
    """For the probability of class k or, with None, for that of whichever class is answered."""
    said, P = judged.answers
    answered = said == judged.y, P[np.arange(len(said)), said]
    happened, p = answered if k is None else judged.against_rest(k)
    bands, hue = (
        reliability(happened, p, originals=judged.originals),
        INK if k is None else colour(k),
    )
    event = "right" if k is None else f"“{judged.names[k]}”"
    curves = [Curve([b.promised] * 2, b.came_true.interval, hue) for b in bands]
    chart = plot(
        f"On {judged.on}",
        Axis("The probability that the model gave", TICKS),
        Axis(f"Share that really were {event}", TICKS),
        [Curve([0, 1], [0, 1], faint=True), *curves],
        [Dot(b.promised, b.came_true.share, hue) for b in bands],
    )
    rows = (
        [
            f"{b.low:.0%} to {b.high:.0%}",
            f"{b.came_true.rows:,}",
            percent(b.promised, 1),
            percent(b.came_true.share, 1),
            _verdict(b),
        ]
        for b in bands
    )
    example = min(bands, key=lambda band: abs(band.promised - 0.8))
    return render(
        "evaluate/calibration.html",
        chart=chart,
        event=event,
        band=example,
        verdict=_verdict(example),
        error=100 * calibration_error(bands),
        brier=brier(happened, p),
        table=text.table(["Band", "Rows", "Promised", "Came true", "The promise is"], rows),
    )


def _verdict(band: Band) -> str:
    low, high = np.round(band.came_true.interval, 9)
    if low <= band.promised <= high:
        return "plausible"
    if band.came_true.rows - band.came_true.repeats <= FEW_ROWS and _luck(band) > LUCK:
        return "hard to judge from so few rows"
    return "too high" if band.promised > high else "too low"


def _luck(band: Band) -> float:
    """The chance of a count so far to one side, if the promise is right."""
    n, p = band.came_true.rows - band.came_true.repeats, band.promised
    hits = round(band.came_true.share * n)
    chances = [comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
    return min(sum(chances[: hits + 1]), sum(chances[hits:]))
