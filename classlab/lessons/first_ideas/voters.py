"""One held-out point and the neighbours that vote on it, for both lessons on nearest neighbours."""

import numpy as np
from markupsafe import Markup

from classlab.figures import axes
from classlab.figures.templates import render
from classlab.lessons import figures
from classlab.lessons.trained import Trained
from mlcore.arrays import Array


def voters(fit: Trained, point: int) -> Array:
    """The training rows that vote on this held-out row, nearest first."""
    return fit.model.neighbours(fit.rows.X_held[[point]])[0][0]


def votes(fit: Trained, point: int) -> Array:
    """How many of them are of each class."""
    return np.bincount(fit.rows.y[voters(fit, point)], minlength=len(fit.rows.train.class_names))


def star(hub: Array, ends: Array) -> Markup:
    """SVG that rings one spot of a plane, and joins it to others."""
    path = "".join(axes.line(np.array([hub, end])) for end in ends if np.isfinite(end).all())
    faint = min(1, 3 / len(ends) ** 0.5)
    return render("lessons/spokes.html", path=path, opacity=faint) + figures.rings(hub[None])


def spokes(fit: Trained, point: int) -> Markup:
    hub, ends = fit.plane.spots(fit.rows.held)[point], fit.plane.spots(fit.rows.train)
    return star(hub, ends[voters(fit, point)])


def first_rescued(worse: Trained, better: Trained) -> int:
    """The first held-out row that one model gets wrong and the other gets right."""
    rows = worse.rows.held
    before, after = (fit.model.predict(fit.rows.X_held) == rows.y for fit in (worse, better))
    return int(np.flatnonzero(~before & after & np.isfinite(rows.X).all(axis=1))[0])


def outcome(fit: Trained, point: int) -> str:
    """Such as "**B**, which is right"."""
    names, said, truth = fit.rows.train.class_names, votes(fit, point).argmax(), fit.rows.held.y
    return f"**{names[said]}**, which is {'right' if said == truth[point] else 'wrong'}"
