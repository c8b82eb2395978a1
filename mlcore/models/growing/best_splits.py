"""The best question for each of many nodes at once, among some candidate features."""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.models.growing.members import Members
from mlcore.models.growing.nodes import LEAF
from mlcore.models.growing.purity import Limits, Purity
from mlcore.models.growing.queues import line_up
from mlcore.models.growing.ranks import Ranks

MOVED_AT_A_TIME = 50_000  # About so many cells stay in the processor's cache.
MOST_CELLS = 2**19  # Rows × features that are looked up at a time, however few of them move.
FEWEST_ROWS = 700  # Small nodes are searched together, in batches of at least about this many.

# A split parts the rows up to and including `row`, from one end of a feature, from the rest.
SPLIT = np.dtype([("purity", float), ("feature", int), ("row", int), ("from_above", bool)])


class SplitFinder:
    """Searches the rows of X, which are of K classes."""

    def __init__(self, X: Array, K: int, check_stop: Callable[[], object]) -> None:
        self.X, self.K, self.check_stop = X, K, check_stop
        self.ranks = Ranks(X, check_stop)
        share_moved = max(1, int(np.count_nonzero(self.ranks.table))) / X.size
        self.cells_at_a_time = min(MOST_CELLS, int(MOVED_AT_A_TIME / share_moved))

    def best(self, members: Members, features: Array, least: Limits) -> tuple[Array, Array]:
        """Each node's best feature, or LEAF if it has none, and the most that a left row may be.

        `features` has a column of candidates for each node, or one column for them all. The search
        is quickest if the nodes come in order of size.
        """
        best = np.zeros(len(members.sizes), SPLIT)
        batch_of_node = members.starts // max(FEWEST_ROWS, self.cells_at_a_time // len(features))
        edges = 1 + np.flatnonzero(batch_of_node[1:] != batch_of_node[:-1])
        for nodes in map(slice, [0, *edges], [*edges, len(best)]):
            candidates = features if features.shape[1] == 1 else features[:, nodes]
            self._search(members.of_range(nodes), candidates, least, best[nodes])
        feature, last = best["feature"], self.X[best["row"], best["feature"]]
        cut = np.where(best["from_above"], np.nextafter(last, -np.inf), last)
        cut = np.where(self.ranks.yes_or_no[feature], self.ranks.lowest[feature], cut)
        return np.where(best["purity"] > 0, feature, LEAF), cut

    def _search(self, members: Members, features: Array, least: Limits, best: Array) -> None:
        """Fill in `best` for a batch of nodes, from a few candidates at a time."""
        purity, counting = Purity(members, self.K, least), self.ranks.yes_or_no.any()
        cells = len(features) * max(len(members.rows), counting * len(best) * self.K)
        turns = max(1, round(cells / self.cells_at_a_time))
        for few in pieces(len(features), -(-len(features) // turns)):
            self.check_stop()
            ranks = self.ranks.of(features[few], members)
            candidates = np.broadcast_to(features[few], (len(ranks), len(best)))
            if counting:
                rarer = ranks == self.ranks.rarer
                _try_yes_or_no(best, candidates, purity.after_all(rarer))
                ranks *= ~rarer
            if ranks.any():
                self._try_thresholds(best, candidates, ranks, members, purity)

    def _try_thresholds(
        self, best: Array, candidates: Array, ranks: Array, members: Members, purity: Purity
    ) -> None:
        """Replace a node's split if some threshold on one of these candidates is purer."""
        queues = line_up(ranks, self.ranks.bits, members)
        ratings = purity.after_each(queues)
        queue, place = queues.peaks(ratings, to_beat=best["purity"])
        nodes = queues.node[queue]
        best["purity"][nodes] = ratings[place]
        best["feature"][nodes] = candidates[queues.candidate[queue], nodes]
        best["row"][nodes] = members.rows[queues.member[place]]
        best["from_above"][nodes] = queues.side[queue]


def _try_yes_or_no(best: Array, candidates: Array, ratings: Array) -> None:
    """Replace a node's split if the only split of one of these candidates is purer."""
    highest = ratings.max(axis=0)
    nodes = np.flatnonzero(highest > best["purity"])
    best["purity"][nodes] = highest[nodes]
    best["feature"][nodes] = candidates[ratings.argmax(axis=0)[nodes], nodes]
