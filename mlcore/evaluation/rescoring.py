"""The scores of a table again, once some of its columns have changed, without redoing the rest."""

from collections.abc import Callable, Iterator

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.evaluation.importance import Part, Scores
from mlcore.model import Model
from mlcore.models.forest import RandomForest
from mlcore.models.growing.nodes import LEAF, Nodes
from mlcore.models.tree import DecisionTree

MOST_ROWS = 0.9  # If a larger share of the rows has changed, picking them out saves no time.
TREES = 20  # Asked at a time.
DIGITS = 12  # Votes are rounded to so many, so that a tie stays one however it was added up.
NEVER = -1  # In place of the node at which a question is asked.


def for_model(model: Model, X: Array, winner_only: bool = False) -> Callable[[Part], Scores]:
    """With `winner_only`, a forest stops counting a row's votes once its winner is certain."""
    if type(model) is RandomForest:  # A subclass may score differently.
        return by_paths(model.nodes_, model.roots_, len(model.classes_), X, winner_only)
    if type(model) is DecisionTree and model.depth_ >= model.nodes_.depth(model.root_):
        return by_paths(model.nodes_, np.array([model.root_]), len(model.classes_), X, False)
    return by_rows(model.class_scores, X)


def by_rows(scores: Scores, X: Array) -> Callable[[Part], Scores]:
    """A row that was dealt its own values keeps its scores."""
    intact = scores(X)

    def after(part: Part) -> Scores:
        own = X[:, part]

        def again(new: Array) -> Array:
            changed = (new[:, part] != own).any(axis=1)
            if changed.mean() > MOST_ROWS:
                return scores(new)
            Z = intact.copy()
            if changed.any():
                Z[changed] = scores(new[changed])
            return Z

        return again

    return after


def by_paths(
    nodes: Nodes, roots: Array, K: int, X: Array, winner_only: bool
) -> Callable[[Part], Scores]:
    """A row goes down a tree again only if its new values take it out of its leaf's box.

    Even then, the way is the same as far as the first question about a changed column.
    """
    X, m, levels = np.ascontiguousarray(X), len(X), list(_levels(nodes, roots))
    blocks = list(pieces(len(roots), TREES))
    leaves = np.ascontiguousarray(np.vstack([nodes.walk(X, roots[trees]).T for trees in blocks]))
    intact = np.sum([nodes.shares(leaves[trees].T, K) for trees in blocks], axis=0)
    # Pure leaves of one class cast the same vote. Every other node's vote is its own.
    vote = np.where(nodes.kinds == 1, nodes.pure_class, K + np.arange(len(nodes)))

    def after(part: Part) -> Scores:
        if not len(part):
            return lambda new: (intact / len(roots)).round(DIGITS)
        first, low, high = _boxes(nodes, levels, part)
        above, up_to = low.take(leaves), high.take(leaves)

        def again(new: Array) -> Array:
            votes, value = intact.copy(), new[:, part[0]].copy()
            left_box = ((value <= above) | (value > up_to)) & (new[:, part] != X[:, part]).any(1)
            for trees in blocks:
                walks = left_box[trees]
                if winner_only and len(roots) > 1:  # A tree can take at most 2 from a lead.
                    second, best = np.sort(votes, axis=1).T[-2:]
                    walks = walks & (best - second < 2 * left_box[trees.start :].sum(axis=0) + 1)
                walkers = np.flatnonzero(walks)
                row, before = walkers % m, leaves[trees].take(walkers)
                now = nodes.descend(new, row, first.take(before))
                moved = np.flatnonzero(vote.take(now) != vote.take(before))
                gain = nodes.shares(now[moved, None], K) - nodes.shares(before[moved, None], K)
                for k in range(K):
                    votes[:, k] += np.bincount(row[moved], gain[:, k], m)
            return (votes / len(roots)).round(DIGITS)

        return again

    return after


def _levels(nodes: Nodes, level: Array) -> Iterator[Array]:
    """The nodes that ask a question, from the roots downward."""
    while len(level := level[nodes.feature[level] != LEAF]):
        yield level
        reached = np.zeros(len(nodes), bool)
        reached[nodes.children[level]] = True
        level = np.flatnonzero(reached)


def _boxes(nodes: Nodes, levels: list[Array], part: Part) -> tuple[Array, Array, Array]:
    """For each node: the first on the way to it that asks about the part, and its box.

    A row still reaches the node if the part's first column is above `low` and at most `high`. Past
    a question about another of its columns, no value is safe.
    """
    first, asks = np.full(len(nodes), NEVER), np.isin(nodes.feature, part)
    low, high = np.full(len(nodes), -np.inf), np.full(len(nodes), np.inf)
    for level in levels:
        left, right = nodes.children.take(level, axis=0).T.astype(np.intp)
        for inherited in (first, low, high):
            inherited[left] = inherited[right] = inherited.take(level)
        node = level[asks[level]]
        left, right = nodes.children[node].T
        first[left] = first[right] = np.where(first[node] == NEVER, node, first[node])
        cut, other = nodes.threshold[node], np.isin(nodes.feature[node], part[1:])
        high[left] = np.where(other, -np.inf, np.minimum(high[node], cut))
        low[right] = np.where(other, np.inf, np.maximum(low[node], cut))
    return first, low, high
