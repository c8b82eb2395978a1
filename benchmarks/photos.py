"""Made-up photos of digits, one kind for each thing that goes wrong in a real photo."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from sklearn.datasets import load_sample_image

from mlcore.arrays import Array

Rng = np.random.Generator
KINDS = (
    *("plain", "hairline", "marker", "pencil", "coloured", "blackboard", "shadow", "vignette"),
    *("ruled", "squared", "pencil on rules", "table edge", "sheet on table", "small sheet"),
    *("ruled sheet on table", "small", "tight crop", "dust", "transparent"),
    *("boxed", "finger shadow", "out of focus", "sheet held up"),
)
COLOURS = [(0.8, 0.1, 0.1), (0.1, 0.2, 0.7), (0.1, 0.6, 0.2), (0.95, 0.85, 0.1), (1, 0.5, 0.7)]


def photo(strokes: list[Array], kind: str, rng: Rng, width: int = 640) -> Array:
    """The strokes, or none, as the pixels that a camera might have given."""
    shape = (width * 3 // 4, width) if rng.random() < 0.5 else (width, width * 3 // 4)
    y, x = (np.indices(shape, np.float32) - np.reshape(shape, (2, 1, 1)) / 2) / min(shape)
    size = rng.uniform(0.25, 0.8)
    if "sheet" in kind or "small" in kind:
        size = rng.uniform(0.06, 0.13) if "small" in kind else rng.uniform(0.15, 0.4)
    room = 0.03 if "sheet" in kind else (0.85 - size) / 2
    line = {"hairline": 0.004, "marker": rng.uniform(0.1, 0.17)}.get(kind, rng.uniform(0.02, 0.06))
    if strokes:  # A number is wider than a digit, but is written about as tall, with the same pen.
        across, down = np.ptp(np.concatenate(strokes), axis=0)
        wide = max(across / down, 1)
        grown = min(
            size * wide, 0.5 if "sheet" in kind else 0.8, 0.2 if kind == "small sheet" else 1
        )
        size, line, room = grown, line / wide, min(room, (0.85 - grown) / 2)
    ink = _ink(strokes, shape, size, line, rng.uniform(-room, room, 2))
    if kind == "transparent":
        flat = np.full((*shape, 3), rng.choice([0, 255]))
        return np.dstack([flat, 255 * ink]).astype(np.uint8)

    paper, colour = rng.uniform(0.7, 0.95) * rng.uniform(0.92, 1, 3), rng.uniform(0.05, 0.3, 3)
    if kind == "blackboard":
        paper, colour = rng.uniform(0.1, 0.3, 3), np.full(3, 0.9)
    elif kind == "coloured":
        colour = paper * COLOURS[rng.integers(len(COLOURS))]
    elif "pencil" in kind:
        colour = paper * rng.uniform(0.5, 0.7)
    if kind == "blackboard" or "pencil" in kind:
        ink = ink * rng.uniform(0.5, 1, shape)
    if kind == "boxed":
        ink = np.maximum(ink, np.abs(np.maximum(np.abs(x), np.abs(y)) - 0.47) < 0.005)
    if kind == "dust":
        for spot in rng.uniform(-0.5, 0.5, (8, 2)):
            ink = np.maximum(ink, np.hypot(x - spot[0], y - spot[1]) < rng.uniform(0.002, 0.007))
    scene = paper + ink[..., None] * (colour - paper)

    turn = rng.normal(0, 0.12)
    u, v = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    u, v = np.array([u, v]) / (1 + rng.normal(0, 0.04) * x + rng.normal(0, 0.04) * y)
    v += rng.normal(0, 0.015) * u**2  # Paper is never quite flat.
    if "rule" in kind or kind == "squared":
        pitch, depth = rng.uniform(0.05, 0.3), rng.uniform(0.15, 0.5) * np.array([1, 0.8, 0.4])
        for way in (v, u)[: 1 + (kind == "squared")]:
            away = np.abs((way + rng.random()) % pitch - pitch / 2)
            scene = scene * (1 - depth * (1.5 - away / 0.002).clip(0, 1)[..., None])
    if "table" in kind or "sheet" in kind:
        half = rng.uniform(0.11, 0.2, 2) if "small" in kind else rng.uniform(0.3, 0.55, 2)
        off = v > 0.46 if kind == "table edge" else (np.abs(u) > half[0]) | (np.abs(v) > half[1])
        grain = 1 + 0.12 * np.sin(90 * y + 4 * np.sin(5 * x)) * np.sin(23 * y)
        scene[off] = grain[off, None] * rng.uniform(0.2, 0.7) * np.array([1, 0.7, 0.45])
        if kind == "sheet held up":
            view = Image.fromarray(load_sample_image(rng.choice(["china.jpg", "flower.jpg"])))
            scene[off] = np.asarray(view.resize(shape[::-1]))[off] / 255

    light = 1 + rng.normal(0, 0.12) * x + rng.normal(0, 0.12) * y
    if kind == "shadow":
        side = np.sin(rng.uniform(0, 7)) * x + np.cos(rng.uniform(0, 7)) * y + 0.1 * np.sin(6 * x)
        light *= 1 - rng.uniform(0.15, 0.3) * (1 + np.tanh(side / rng.uniform(0.005, 0.08)))
    elif kind == "finger shadow":
        away = np.hypot(u - rng.normal(0, 0.15), v.clip(max=0)) - rng.uniform(0.08, 0.2)
        light *= 1 - rng.uniform(0.1, 0.25) * (1 - np.tanh(away / rng.uniform(0.01, 0.06)))
    elif kind == "vignette":
        light *= 1 - rng.uniform(0.5, 1) * (x**2 + y**2)
    scene = scene * light[..., None] + rng.normal(0, rng.uniform(0.005, 0.03), (*shape, 1))
    if kind == "tight crop" and ink.any():
        rows, columns = np.nonzero(ink > 0.5)
        scene = scene[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    file, blur = BytesIO(), width / 150 if kind == "out of focus" else 0.6
    image = Image.fromarray((255 * scene.clip(0, 1)).astype(np.uint8))
    image.filter(ImageFilter.GaussianBlur(blur)).save(
        file, "JPEG", quality=int(rng.integers(40, 90))
    )
    return np.asarray(Image.open(file))


def _ink(
    strokes: list[Array], shape: tuple[int, int], size: float, line: float, at: Array
) -> Array:
    """Drawn at twice the size and reduced, for smooth edges."""
    image = Image.new("L", (2 * shape[1], 2 * shape[0]))
    pen, unit = ImageDraw.Draw(image), 2 * min(shape)
    radius = max(1, line * size * unit / 2)
    for stroke in strokes:
        every = np.concatenate(strokes)
        points = (stroke - (every.min(axis=0) + every.max(axis=0)) / 2) / np.ptp(
            every, axis=0
        ).max()
        points = (points * size + at) * unit + shape[::-1]
        pen.line(points.ravel().tolist(), 255, round(2 * radius))
        for point in points:
            pen.circle(tuple(point), radius - 0.5, 255)
    return np.asarray(image.reduce(2), np.float32) / 255
