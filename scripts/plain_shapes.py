"""Plain closed shapes, which are the non-digits that come nearest to a 0, a 6 or an 8."""

import numpy as np

from mlcore.arrays import Array
from mlcore.handwriting.styles import skeleton, write

Rng = np.random.Generator
COPIES = 20  # How many hands draw each shape.
RADIUS = 5.5  # Skeletons are about 10 units tall.


def plain_shapes(count: int, rng: Rng) -> Array:
    """Rows of 400: polygons, boxes with roofs, stars, rings with marks inside, and thin rods."""
    kinds = [_polygon, _roofed_box, _star, _marked_ring, _rod, _dome]
    picks = rng.choice(len(kinds), count // COPIES, p=[0.42, 0.27, 0.07, 0.12, 0.06, 0.06])
    shapes = [skeleton(kinds[pick](rng)) for pick in picks]
    return write(shapes, rng.integers(len(shapes), size=count), rng)


def _polygon(rng: Rng) -> str:
    """Three to six sides. Most stand on a side or on a corner, as people draw them."""
    sides = rng.choice([3, 4, 5, 6], p=[0.24, 0.32, 0.3, 0.14])
    turn = rng.choice([0.5, 0, rng.random()], p=[0.6, 0.25, 0.15])
    corners = _around((np.arange(sides) + turn) / sides + 0.25, RADIUS)
    if sides < 5:  # Right-angled triangles, oblongs and trapezia. More sides would blur into a 0.
        corners += rng.normal(0, rng.choice([0, 0, 1.2]), corners.shape)
        corners *= [rng.choice([0.7, 1, 1, 1.6]), 1]
    return _closed(corners, rng)


def _roofed_box(rng: Rng) -> str:
    """Walls under a pointed or flat-topped roof, with or without a ceiling, eaves and a door."""
    half, eaves = rng.uniform(3, 5.5), rng.uniform(2.5, 5.5)
    ridge, overhang = rng.choice([0, 0, 0, 0, half / 2]), rng.choice([0, 0, rng.uniform(0, 1.8)])
    walls = np.array([[half, eaves], [half, 10], [-half, 10], [-half, eaves]])
    roof = np.array([[-half - overhang, eaves], [-ridge, 0], [ridge, 0], [half + overhang, eaves]])
    roof = roof if ridge else roof[[0, 1, 3]]
    strokes = [
        [_closed(np.vstack([walls, roof[1:-1]]), rng)],
        [_closed(walls, rng), _straight(roof, rng)],
        [_straight(walls, rng), _closed(roof, rng)],
    ][rng.choice(3, p=[0.4, 0.35, 0.25])]
    if rng.random() < 0.2:
        strokes.append(_straight(np.array([[-1, 10], [-1, 7], [1, 7], [1, 10]]), rng))
    return " | ".join(strokes)


def _star(rng: Rng) -> str:
    corners = 2 * rng.integers(4, 8)
    radii = RADIUS * np.resize([1, rng.uniform(0.35, 0.65)], (corners, 1))
    return _closed(_around(np.arange(corners) / corners - 0.25, radii), rng)


def _marked_ring(rng: Rng) -> str:
    """Two to four short lines in a ring. One line alone would make a slashed 0."""
    spokes = rng.integers(2, 5)
    ends = _around(rng.random(spokes), rng.uniform(2, 4, (spokes, 1)))
    starts = rng.normal(0, rng.choice([0, 1.2]), ends.shape)
    marks = [_straight(np.array(line), rng) for line in zip(starts, ends, strict=True)]
    return " | ".join([_curve(_around(np.linspace(0, 1, 9), RADIUS)), *marks])


def _rod(rng: Rng) -> str:
    """A long, thin outline with a square or a pointed end, at any angle."""
    half, point = rng.uniform(0.9, 1.7), rng.choice([0.2, 2, 3])
    corners = np.array([[-half, 0], [half, 0], [half, 11 - point], [0, 11], [-half, 11 - point]])
    return _closed(corners @ _around(rng.random() + np.array([0, 0.25]), 1), rng)


def _dome(rng: Rng) -> str:
    """A slice of a disc, or half of one."""
    span, middle = rng.choice([0.25, 0.5, 0.5]), rng.choice([0.25, 0.75, 0.75])
    arc = _around(middle + span * np.linspace(-0.5, 0.5, 5), RADIUS * 0.5 / span)
    return f"{_curve(arc)}! 0,0! {_curve(arc[:1])}"


def _around(turns: Array, radius: Array | float) -> Array:
    return radius * np.c_[np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)]


def _closed(corners: Array, rng: Rng) -> str:
    """From any corner, all the way round."""
    corners = np.roll(corners, rng.integers(len(corners)), axis=0)
    return _straight(np.vstack([corners, corners[0]]), rng)


def _straight(corners: Array, rng: Rng) -> str:
    """Lines from corner to corner. A hurried hand cuts the corners a little."""
    if rng.random() < 0.7:
        return "! ".join(_curve(corner[None]) for corner in corners)
    cut = rng.uniform(0.04, 0.12) * np.diff(corners, axis=0)
    ends = np.stack([corners[:-1] + cut, corners[1:] - cut], axis=1).reshape(-1, 2)
    ends[[0, -1]] = corners[[0, -1]]
    return "! ".join(_curve(end[None]) for end in ends)


def _curve(points: Array) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
