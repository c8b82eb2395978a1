"""Lines on a square grid of values, as SVG paths. The grid's first row is at the top."""

import numpy as np

from classlab.figures.axes import SIDE
from mlcore.arrays import Array


def level_line(values: Array, level: float) -> str:
    """Where the values pass a level, by marching squares between the centres of the cells."""
    above = values > level
    corners_above = above[:-1, :-1].astype(int) + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
    top, left = np.nonzero(corners_above % 4)  # The squares that the line goes through.
    down, across = np.add.outer(top, [0, 0, 1, 1]), np.add.outer(left, [0, 1, 1, 0])
    corners = np.dstack([across + 0.5, down + 0.5, values[down, across] - level])
    following = np.roll(corners, -1, axis=1)
    crossed = (corners[..., 2] > 0) != (following[..., 2] > 0)  # Two or four edges of a square.
    start, end = corners[crossed], following[crossed]
    crossings = start + (end - start) * start[:, 2:] / (start[:, 2:] - end[:, 2:])
    segments = crossings[:, :2].reshape(-1, 4) * SIDE / len(values)
    return "M%.1f %.1fL%.1f %.1f" * len(segments) % tuple(segments.ravel().tolist())


def borders(regions: Array) -> str:
    """The edges between cells that hold different numbers."""
    cell, path = SIDE / len(regions), []
    for grid, form in (
        (regions, "M{1:.1f} {0:.1f}H{2:.1f}"),
        (regions.T, "M{0:.1f} {1:.1f}V{2:.1f}"),
    ):
        differs = np.pad(grid[1:] != grid[:-1], ((0, 0), (1, 1)))
        lines, ends = np.nonzero(differs[:, 1:] != differs[:, :-1])
        runs = np.column_stack([lines[::2] + 1, ends[::2], ends[1::2]]) * cell
        path += [form.format(*run) for run in runs.tolist()]
    return "".join(path)
