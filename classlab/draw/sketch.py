"""What is on a canvas: the strokes that can be seen, and the earlier drawings for Undo."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from threading import Lock
from typing import Literal

import numpy as np

from mlcore.handwriting.styles import example

Point = list[float]
Strokes = list[list[Point]]

SIDE, LINE = 300, 11  # In the canvas's own pixels, whatever its size on the screen.
MOST_UNDOS = 200


@dataclass
class Gesture:
    """A stroke, or a press of a button. The browser numbers them in the order they were made."""

    number: int
    kind: Literal["stroke", "clear", "undo", "example"]
    points: Sequence[Point] = ()


class Sketch:
    """A drawing that is changed one step at a time, and can go back through those steps."""

    def __init__(self) -> None:
        self.strokes: Strokes = []
        self.earlier: deque[Strokes] = deque(maxlen=MOST_UNDOS)
        self.received = 0  # The number of the browser's latest gesture.
        self._lock = Lock()  # A page's run may begin before the one that it replaces has ended.

    def receive(self, gestures: Iterable[Gesture]) -> tuple[Strokes, int]:
        """Follow each gesture once, however often it is sent. Returns `strokes` and `received`."""
        with self._lock:
            for gesture in gestures:
                if gesture.number > self.received:
                    self.received = gesture.number
                    self._follow(gesture)
            return self.strokes, self.received

    def _follow(self, gesture: Gesture) -> None:
        match gesture.kind:
            case "stroke":
                self.replace(self.strokes + visible_parts(gesture.points))
            case "clear":
                self.replace([])
            case "example":
                self.replace(_example())
            case "undo" if self.earlier:
                self.strokes = self.earlier.pop()

    def replace(self, strokes: Strokes) -> None:
        if strokes != self.strokes:
            self.earlier.append(self.strokes)
            self.strokes = strokes


def _example() -> Strokes:
    return [(SIDE * (0.15 + 0.7 * s)).round(1).tolist() for s in example(np.random.default_rng())]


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
