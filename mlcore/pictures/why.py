"""Why a picture got its answer: which parts counted, which examples it is like, and if any are."""

from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array, pieces, squared_distances
from mlcore.data.datasets import Dataset
from mlcore.data.pipeline import Pipeline
from mlcore.explain import has_smooth_scores
from mlcore.pictures.pooling import averaging
from mlcore.pictures.rows import View

GRID = 7  # Parts a side, as in the network's last maps.
TRIALS = 300
USUAL_SHARE = 0.95  # So many of the examples lie within the usual gap of their nearest.
FURTHER = 1.2  # Times that gap, beyond which a picture is unlike them all.
PIECE = 500  # Examples that are measured against all the others at a time.


def parts_that_counted(model: Pipeline, view: View, k: int) -> Array:
    """7 × 7: how much each part of the picture speaks for column k of the model's scores.

    Each trial keeps some of the parts at random, and blanks out the others. A part counts by how
    much higher the class stands in the trials that keep it, as a least-squares fit tells. That asks
    nothing of the model but its answers, and the network does not run again: its maps are blanked.
    """
    rng = np.random.default_rng(0)
    # Trials keep from a few parts to nearly all, since it may take a lot to change a vote.
    kept = rng.random((TRIALS // 2, GRID, GRID)) < rng.uniform(0.05, 0.5, (TRIALS // 2, 1, 1))
    kept = kept[kept.any(axis=(1, 2))]
    kept = np.concatenate([kept, ~kept]).astype(np.float32)
    Z = model.model.class_scores(model.prepare(np.array([_keeping(view, m).row for m in kept])))
    if has_smooth_scores(model.model):  # A score still moves where its probability is all but 1.
        standing = Z[:, k] - Z.mean(axis=1)
    else:
        standing = model.model.probabilities(Z.astype(np.float64))[:, k]
    flags = kept.reshape(len(kept), -1) - 0.5
    return np.linalg.lstsq(flags, standing - standing.mean())[0].reshape(GRID, GRID).round(9)


def _keeping(view: View, kept: Array) -> View:
    """Outside the kept parts, no neuron fires, and the pixels have the picture's mean colour."""

    def share(A: Array) -> Array:
        R = averaging(GRID, len(A))
        return (R @ kept @ R.T)[..., None]

    mean = view.colours.mean(axis=(0, 1))
    colours = mean + share(view.colours) * (view.colours - mean)
    return view._replace(colours=colours, maps=[share(A) * A for A in view.maps])


class Likeness(NamedTuple):
    """The examples as a model sees them, to hold a new picture against."""

    model: Pipeline
    X: Array  # Prepared.
    reach: float  # How far from its nearest example a picture of the same sort may lie.

    @classmethod
    def of(cls, model: Pipeline, data: Dataset) -> "Likeness":
        """The reach comes from each example's distance to the nearest one of another group."""
        X = model.prepare(data.X)
        groups = np.arange(len(X)) if data.groups is None else data.groups
        gaps = []
        for rows in pieces(len(X), PIECE):
            apart = np.where(groups[rows, None] != groups, squared_distances(X[rows], X), np.inf)
            gaps.append(np.sqrt(apart.min(axis=1)))
        usual_gap = float(np.quantile(np.concatenate(gaps), USUAL_SHARE, method="higher"))
        return cls(model, X, FURTHER * usual_gap)

    def distances(self, row: Array) -> Array:
        return np.sqrt(squared_distances(self.model.prepare(row[None]), self.X)[0])

    def nearest(self, row: Array, count: int = 5) -> Array:
        """The numbers of the examples that are most like a row, nearest first."""
        return np.argsort(self.distances(row), kind="stable")[:count]

    def is_unlike(self, row: Array) -> bool:
        """Whether it lies further from every example than the examples lie from each other."""
        return bool(self.distances(row).min() > self.reach)
