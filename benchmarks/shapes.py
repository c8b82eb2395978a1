"""Drawings that are no digit, nearly all of kinds that the reader is not taught."""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import Array

Rng = np.random.Generator
T = np.linspace(0, 1, 200)


def _polar(radius: Array | float, turns: Array) -> Array:
    return np.c_[radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)]


def _lines(*strokes: list[float]) -> list[Array]:
    return [np.reshape(stroke, (-1, 2)) for stroke in strokes]


def house(rng: Rng) -> list[Array]:
    walls = [-0.8, -0.2, -0.8, 1, 0.8, 1, 0.8, -0.2]
    roof, door = [-1, -0.2, 0, -1, 1, -0.2, -1, -0.2], [-0.2, 1, -0.2, 0.4, 0.2, 0.4, 0.2, 1]
    return _lines(walls, roof, door)[: rng.integers(2, 4)]


def star(rng: Rng) -> list[Array]:
    return [_polar(1, np.arange(6) * 0.4 - 0.25)]


def spiral(rng: Rng) -> list[Array]:
    return [_polar(T, rng.random() + T * rng.uniform(2, 4) * rng.choice([-1, 1]))]


def heart(rng: Rng) -> list[Array]:
    t = 2 * np.pi * T
    down = -13 * np.cos(t) + 5 * np.cos(2 * t) + 2 * np.cos(3 * t) + np.cos(4 * t)
    return [np.c_[np.sin(t) ** 3, down / 16]]


def face(rng: Rng) -> list[Array]:
    eyes = _lines([-0.35, -0.45, -0.35, -0.15], [0.35, -0.45, 0.35, -0.15])
    return [_polar(1, T), _polar(0.6, 0.08 + 0.34 * T), *eyes]


def arrow(rng: Rng) -> list[Array]:
    turn = np.linalg.matrix_power(np.array([[0, 1], [-1, 0]]), int(rng.integers(4)))
    return [line @ turn for line in _lines([-1, 0, 1, 0], [0.4, -0.55, 1, 0, 0.4, 0.55])]


def grid(rng: Rng) -> list[Array]:
    rows = _lines([-1, -0.35, 1, -0.35], [-1, 0.35, 1, 0.35])
    return rows + [row[:, ::-1] for row in rows]


def wave(rng: Rng) -> list[Array]:
    return [np.c_[2 * T - 1, rng.uniform(0.2, 0.7) * np.sin(2 * np.pi * T * rng.uniform(2, 5))]]


def sun(rng: Rng) -> list[Array]:
    rays = rng.integers(6, 10)
    ends = np.array([0.55, 1])
    return [_polar(0.45, T), *(_polar(ends, np.full(2, i / rays)) for i in range(rays))]


def flower(rng: Rng) -> list[Array]:
    return [_polar(np.abs(np.sin(np.pi * T * rng.integers(4, 7))), T + rng.random())]


def stick_figure(rng: Rng) -> list[Array]:
    limbs = _lines([0, -0.5, 0, 0.35], [-0.55, -0.2, 0.55, -0.2], [-0.5, 1, 0, 0.35, 0.5, 1])
    return [_polar(0.25, T) - [0, 0.75], *limbs]


def fish(rng: Rng) -> list[Array]:
    t = 2 * np.pi * T
    return [np.c_[(np.cos(t) - np.sin(t) ** 2 / 2**0.5) * rng.choice([-1, 1]), np.sin(2 * t) / 2]]


def scribble(rng: Rng) -> list[Array]:
    """A hand that swings at several rates at once."""
    swings = np.sin(2 * np.pi * (T[:, None, None] * rng.uniform(1, 7, (2, 3)) + rng.random((2, 3))))
    return [swings.sum(axis=2) / 2]


def shading(rng: Rng) -> list[Array]:
    """Back and forth, to fill a round patch."""
    across = np.linspace(-0.95, 0.95, rng.integers(10, 40))
    patch = np.c_[across, np.sqrt(1 - across**2) * (-1) ** np.arange(len(across))]
    return [patch @ _polar(1, rng.random() + np.array([0, 0.25]))]


def umbrella(rng: Rng) -> list[Array]:
    hook = np.vstack([[0, 0], _polar(0.2, T / 2) + np.array([-0.2, 0.8])])
    return [np.vstack([_polar(1, -T / 2), [1, 0]]), hook]


def moon(rng: Rng) -> list[Array]:
    arc = _polar(1, 0.25 + T / 2)
    return [np.vstack([arc, arc[::-1] * [rng.uniform(0.2, 0.5), 1]])]


def boat(rng: Rng) -> list[Array]:
    return _lines(
        [-1, 0.4, 1, 0.4, 0.6, 0.9, -0.6, 0.9, -1, 0.4], [0, 0.4, 0, -1, 0.7, 0.1, 0, 0.1]
    )


def tree(rng: Rng) -> list[Array]:
    side = np.array([[0, -1], [0.45, -0.3], [0.2, -0.3], [0.75, 0.6], [0, 0.6], [0, 1]])
    return [side, side * [-1, 1]]


def cup(rng: Rng) -> list[Array]:
    handle = _polar(0.4, T / 2 - 0.25) + np.array([0.5, 0])
    return [*_lines([-0.8, -0.7, -0.7, 0.8, 0.4, 0.8, 0.5, -0.7, -0.8, -0.7]), handle]


def pi(rng: Rng) -> list[Array]:
    return _lines([-1, -0.7, 1, -0.8], [-0.4, -0.7, -0.55, 0.8], [0.4, -0.7, 0.4, 0.6, 0.7, 0.8])


def per_cent(rng: Rng) -> list[Array]:
    return [_polar(0.3, T) - 0.6, _polar(0.3, T) + 0.6, *_lines([0.7, -1, -0.7, 1])]


def coil(rng: Rng) -> list[Array]:
    return [_polar(0.5, T * rng.uniform(3, 6)) + np.c_[2 * T - 1, 0 * T]]


KINDS: list[Callable[[Rng], list[Array]]] = [
    *(house, star, spiral, heart, face, arrow, grid, wave, sun, flower, stick_figure, fish),
    *(scribble, shading, umbrella, moon, boat, tree, cup, pi, per_cent, coil),
]


def drawn(kind: Callable[[Rng], list[Array]], rng: Rng) -> list[Array]:
    """One drawing of this kind, a little lopsided, with each stroke a little out of place."""
    lopsided = np.eye(2) + rng.normal(0, 0.1, (2, 2))
    return [100 * (stroke + rng.normal(0, 0.03, 2)) @ lopsided for stroke in kind(rng)]
