"""Shapes that are no digit, for the reader to learn doubt from.

plain_shapes.py adds polygons and the like. The benchmarks measure other kinds too.
Keep those out of here, or they measure memory.
"""

import numpy as np

from mlcore.arrays import Array
from mlcore.data.images import as_images, unroll
from mlcore.handwriting.styles import Skeleton, skeleton, write

RING = "5,0 1.5,1.5 0,5 1.5,8.5 5,10 8.5,8.5 10,5 8.5,1.5 5,0"
SIGNS = {
    "A": "0,10 4,0! 8,10 | 1.5,6.5 6.5,6.5",
    "C": "8,1.3 4.5,0 1,1.7 0,5 1,8.3 4.5,10 8,8.7",
    "E": "6.5,0 0,0! 0,10! 6.5,10 | 0,5 5.5,5",
    "F": "6.5,0 0,0! 0,10 | 0,5 5,5",
    "H": "0,0 0,10 | 7,0 7,10 | 0,5 7,5",
    "K": "0,0 0,10 | 6,0 0,5.5! 6.5,10",
    "L": "0,0 0,10! 7,10",
    "M": "0,10 0.5,0! 4.5,7! 8.5,0! 9,10",
    "N": "0,10 0,0! 7,10! 7,0",
    "P": "0,10 0,0! 4,0.2 5.7,2.5 4,5 0,5.3",
    "R": "0,10 0,0! 4,0.2 5.5,2.5 4,4.7 0.5,5! 6.5,10",
    "T": "0,0 9,0 | 4.5,0 4.5,10",
    "U": "0,0 0.2,7 4,10 7.8,7 8,0",
    "V": "0,0 4.5,10! 9,0",
    "W": "0,0 2.5,10! 5.5,2! 8.5,10! 11,0",
    "X": "0,0 8,10 | 8,0 0,10",
    "Y": "0,0 4,5! 8,0 | 4,5 4,10",
    "h": "0,0 0,10! 0.7,6 3,4.5 5.3,6 5.5,10",
    "e": "0.3,5 8,4.5! 6.5,0.8 3.5,0 0.5,2.5 0.5,7.5 4,10 8,8.5",
    "greater than": "0,0 10,4.5! 0,9",
    "diamond": "5,0 10,5! 5,10! 0,5! 5,0",
    "asterisk": "5,0 5,10 | 0.5,2.5 9.5,7.5 | 9.5,2.5 0.5,7.5",
    "two bars": "0,0 0,10 | 5,0 5,10",
    "steps": "0,10 0,6.5! 3.5,6.5! 3.5,3! 7,3! 7,0! 10,0",
    "m": "0,0 0,7! 0.7,2 3,0.3 5,2 5,7! 5.7,2 8,0.3 10,2 10,7",
    "n": "0,10 0.5,3 4,0 7.5,3 8,10",
    "dash": "0,5 5,5 10,5",
    "equals": "0,3 10,3 | 0,7 10,7",
    "plus": "0,5 10,5 | 5,0 5,10",
    "less than": "9,0 0,4! 9,8",
    "roof": "0,8 5,0! 10,8",
    "tick": "0,6 3,10! 10,0",
    "triangle": "0,9 5,0! 10,9! 0,9",
    "triangle, point down": "0,0 10,0! 5,9! 0,0",
    "box": "0,0 11,0! 11,9! 0,9! 0,0",
    "crossed box": "0,0 10,0! 10,10! 0,10! 0,0! 10,10 | 10,0 0,10",
    "wheel": f"{RING} | 0,5 10,5 | 5,0 5,10",
    "target": f"{RING} | 5,3 3,5 5,7 7,5 5,3",
    "infinity": "6,3 2.5,0.5 0,3 2.5,5.5 9.5,0.5 12,3 9.5,5.5 6,3",
}


def non_digits(count: int, digits: Array, rng: np.random.Generator) -> Array:
    """Rows of 400: letters and signs, random doodles, blots, and jumbles of the given digits."""
    share = count // 10
    signs = [skeleton(text) for text in SIGNS.values()]
    doodles = [_doodle(rng) for _ in range(share // 2)]
    doodles += [_outline(rng) for _ in range(share // 6)]
    return np.concatenate(
        [
            write(signs, rng.integers(len(signs), size=2 * share), rng),
            write(doodles, rng.integers(len(doodles), size=count - 4 * share), rng),
            _blots(share, rng),
            _jumbles(share, digits, rng),
        ]
    )


def _doodle(rng: np.random.Generator) -> Skeleton:
    """Random curves and corners in one to five strokes, with too many turns to be a digit."""
    strokes = rng.choice([1, 1, 1, 2, 2, 3, 4, 5])
    sharp = rng.choice([0, 0.5, 1])
    mirrored = rng.random() < 0.3  # Like most things that people draw.
    paths = []
    for _ in range(strokes):
        knots = rng.integers(7, 18) if strokes == 1 else rng.integers(2 + (strokes == 2), 6)
        points = rng.uniform(0, 10, (knots, 2))
        if rng.random() < 0.4:  # An outline with dents, since a smooth one is a 0.
            angles = np.sort(rng.uniform(0, 2 * np.pi, knots))
            radii = rng.uniform(3, 6, (knots, 1))
            radii[rng.integers(knots, size=knots // 2)] *= rng.uniform(0.1, 0.5)
            points = rng.uniform(3, 7, 2) + radii * np.c_[np.cos(angles), np.sin(angles)]
            points = np.vstack([points, points[0]])
        elif mirrored:
            half = points[: 2 + knots // 3]
            points = np.vstack([half, np.abs(half[::-1] - [10, 0])])
        paths.append(_text(points, rng.random(len(points)) < sharp))
    return skeleton(" | ".join(paths))


def _outline(rng: np.random.Generator) -> Skeleton:
    """A closed, mirrored shape with a sharp notch or several: nearly a 0, and yet not one."""
    knots = rng.integers(4, 9)
    angles = np.linspace(0, np.pi, knots) + np.r_[0, rng.normal(0, 0.15, knots - 2), 0]
    radii, sharp = rng.uniform(4, 6, knots), rng.random(knots) < 0.3
    notches = rng.integers(knots, size=rng.integers(1, 3))
    radii[notches], sharp[notches] = rng.uniform(0, 2.8, len(notches)), True
    around = np.r_[:knots, knots - 2 : -1 : -1]
    angles = np.r_[angles, -angles[-2::-1]] + np.pi / 2 * rng.choice([0, 1, 1, 2, 3, 3])
    points = 5 + radii[around, None] * np.c_[np.cos(angles), np.sin(angles)]
    return skeleton(_text(points, sharp[around]))


def _text(points: Array, sharp: Array) -> str:
    words = zip(points, np.where(sharp, "!", ""), strict=True)
    return " ".join(f"{x},{y}{mark}" for (x, y), mark in words)


def _blots(count: int, rng: np.random.Generator) -> Array:
    """Solid or speckled patches of ink."""
    y, x = np.indices((20, 20)) - 9.85
    wide, tall = rng.uniform(3.8, 7.5, (2, count, 1, 1))
    power, lean = rng.uniform(1.3, 5, (count, 1, 1)), rng.normal(0, 0.25, (count, 1, 1))
    radius = (np.abs((x + lean * y) / wide) ** power + np.abs(y / tall) ** power) ** (1 / power)
    speckle = rng.normal(0, 1, (count, 20, 20)) * rng.uniform(-0.5, 0.6, (count, 1, 1)).clip(0)
    ink = ((1 - radius) * wide + 0.5).clip(0, 1) * (1 + speckle).clip(0, 1)
    return unroll(ink).astype(np.float32)


def _jumbles(count: int, digits: Array, rng: np.random.Generator) -> Array:
    """Two digits on top of each other, one on its side and the other on its side or upside down."""
    first, second = as_images(digits[rng.integers(len(digits), size=(2, count))])
    second = np.where(rng.random((count, 1, 1)) < 0.5, second[:, ::-1], second.mT[:, ::-1])
    return unroll(np.maximum(first.mT, second))
