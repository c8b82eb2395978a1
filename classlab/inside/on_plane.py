"""The example, and the rows that a model relies on, drawn over its decision regions."""

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import sample
from classlab.figures.axes import SIDE, marks
from classlab.figures.boundary import MARKS, MOST_POINTS, Plane
from classlab.figures.colours import colour, symbol
from classlab.inside.parts import Stroke, strokes
from classlab.inside.subject import Focus, Panel, Subject

RING = "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"
BOLD_RING = "m-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0"


def ringed(plane: Plane, data: mlcore.Dataset) -> Markup:
    """These rows on the plane, each in a ring."""
    data = data.take(sample(len(data.y), MOST_POINTS))
    spots = plane.spots(data)
    known = np.isfinite(spots).all(axis=1)
    points = [
        Stroke(marks(spots[known & (data.y == k)], MARKS[symbol(k)]), width=0, fill=colour(k))
        for k in np.unique(data.y)
    ]
    return strokes([*points, Stroke(marks(spots[known], RING), width=1.2)])


def shading(subject: Subject, plane: Plane) -> str:
    return plane.shading(subject.pipeline.predict_proba(plane.grid), subject.model.classes_)


def example_ring(focus: Focus, plane: Plane) -> tuple[Markup, str]:
    """The example on the plane, and a note on what the plane does and does not show of it."""
    spot, k = plane.spots(focus.example), focus.example.y[0]
    ring, note = Markup(), "The example is not drawn: its value is missing, or off this plane."
    if ((spot >= 0) & (spot <= 1)).all():
        circle, point = marks(spot, BOLD_RING), marks(spot, MARKS[symbol(k)])
        paths = [
            Stroke(circle, "Canvas", 7),
            Stroke(circle, width=3.5),
            Stroke(point, width=1, fill=colour(k)),
        ]
        ring, note = strokes(paths), "The bold ring is the example."
    if plane is focus.plane and plane.is_slice:
        note += (
            " The shading is a slice, with the other features at typical values, so a real "
            "row's answer can differ from the colour under it."
        )
    elif plane.is_slice:
        note += (
            " The shading is a slice: what the model would say if only these features of the "
            "example changed. Other rows differ in the rest too, and may get other answers."
        )
    return ring, note


def panel(
    focus: Focus,
    title: str,
    sentence: str,
    over: str = "",
    *,
    plane: Plane | None = None,
    shade: str = "",
    faint: bool = False,
    caveat: str = "",
) -> Panel:
    """The decision regions with the example circled, and `over` drawn on top.

    `faint` dims the other rows. The `caveat` is added to what is said of a slice.
    """
    subject, plane, data = focus.subject, plane or focus.plane, focus.subject.rows.judged[0]
    drawn = np.arange(len(data.y))[sample(len(data.y), MOST_POINTS)]
    targets = [
        (row, subject.rows.number(row), SIDE * across, SIDE * (1 - up))
        for row, (across, up) in zip(drawn, plane.spots(data.take(drawn)).tolist(), strict=True)
        if np.isfinite(across + up)
    ]
    ring, note = example_ring(focus, plane)
    over = Markup().join([over, ring, focus.render("targets", targets=targets)])
    figure = plane.draw(shade or subject.kept(shading, plane), over=over) + plane.legend(
        with_slice=False
    )
    figure = Markup('<div class="cl-faint">{}</div>').format(figure) if faint else figure
    note = f"{note} {caveat * plane.is_slice}"
    hint = f"Click a {'hollow ' * plane.has_held}point to make it the example."
    return Panel(title, sentence, figure, note, hint)
