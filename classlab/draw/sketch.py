"""What is on a canvas: the strokes that can be seen, and the earlier drawings for Undo."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

Point = list[float]
Strokes = list[list[Point]]

SIDE, LINE = 300, 11  # In the canvas's own pixels, whatever its size on the screen.
MOST_UNDOS = 200


class Sketch:
    """A drawing that is changed one step at a time, and can go back through those steps."""

    def __init__(self) -> None:
        self.strokes: Strokes = []
        self.earlier: deque[Strokes] = deque(maxlen=MOST_UNDOS)
        self.received = 0  # The number of the browser's latest stroke.

    def receive(self, number: int, points: Sequence[Point]) -> None:
        """Add a stroke from the browser, which may send the same one several times."""
        if number > self.received:
            self.received = number
            self.replace(self.strokes + visible_parts(points))

    def replace(self, strokes: Strokes) -> None:
        if strokes != self.strokes:
            self.earlier.append(self.strokes)
            self.strokes = strokes

    def undo(self) -> None:
        if self.earlier:
            self.strokes = self.earlier.pop()


def visible_parts(points: Sequence[Point]) -> Strokes:
    """The stretches of a stroke that leave ink on the canvas, each ending at the edge."""
    parts: Strokes = []
    outside = True
    for start, end in pairwise([*points[:1], *points]):
        enters, leaves = _visible_span(start, end)
        if enters <= leaves:
            if outside:
                parts.append([_along(start, end, enters)])
            parts[-1].append(_along(start, end, leaves))
        outside = enters > leaves or leaves < 1
    return parts


def _visible_span(start: Point, end: Point) -> tuple[float, float]:
    """The t, from 0 to 1, at which start + t·(end − start) comes into sight, and goes out of it."""
    low, high = -LINE / 2, SIDE + LINE / 2  # A line just beyond the edge still shows.
    enters, leaves = 0.0, 1.0
    for a, b in zip(start, end, strict=True):
        if a != b:
            first, last = sorted([(low - a) / (b - a), (high - a) / (b - a)])
            enters, leaves = max(enters, first), min(leaves, last)
        elif not low <= a <= high:
            return 1, 0
    return enters, leaves


def _along(start: Point, end: Point, t: float) -> Point:
    return [round(min(max(a + t * (b - a), 0), SIDE), 1) for a, b in zip(start, end, strict=True)]
