"""A confusion matrix made of dots: a lane for each true side, and a line through both."""

import numpy as np
from markupsafe import Markup

from classlab.figures import axes
from classlab.figures.axes import Axis
from classlab.figures.templates import render
from classlab.lessons import graphs
from mlcore.arrays import Array
from mlcore.evaluation.thresholds import Counts

GOLDEN = 0.618034  # Multiples of it, modulo 1, spread dots evenly over a lane.
CROWD = 200  # A lane with more dots than this gets small ones.


def lanes(
    across: Axis,
    values: Array,
    positive: Array,
    line: float,
    sides: tuple[str, str],
    title: str = "",
) -> Markup:
    """Each row at its value. Those from the line onward are called positive, the second side."""
    up, called = Axis("", -0.5, 1.5, sides), values >= line
    heights = positive - 0.42 + 0.68 * (np.arange(len(values)) * GOLDEN % 1)
    spots = graphs.spots(across, up, values, heights).clip(0.01, 0.99)
    cells = [
        (axes.marks(spots[lane & (called == said)]), side != said, 4 if lane.sum() > CROWD else 8)
        for side, lane in ((False, ~positive), (True, positive))
        for said in (False, True)
    ]
    counts, at = Counts.of(positive, called), axes.SIDE * across.share(line)
    svg = render("lessons/lanes.html", cells=cells, counts=counts, at=at)
    return graphs.frame(across, up, svg, title)
