"""The shape of a decision tree as it stands at one step, and the rows in each of its nodes."""

import numpy as np

from classlab.inside.subject import Subject
from mlcore.arrays import Array
from mlcore.models.growing.nodes import LEAF, Nodes

MOST_COLUMNS, MOST_LEVELS = 9, 5  # Of the part of a tree that is drawn at a time.


def levels(nodes: Nodes, roots: Array, depth: float = np.inf) -> list[Array]:
    """The nodes at each depth of some trees, down to `depth`."""
    found = [roots]
    while len(found) <= depth and len(inner := found[-1][nodes.feature[found[-1]] != LEAF]):
        found.append(nodes.children[inner].ravel())
    return found


class Outline:
    """With the training rows lined up leaf by leaf, node i has `size[i]` from `start[i]` on."""

    def __init__(self, subject: Subject) -> None:
        tree = subject.model
        self.root, self.children = tree.root_, tree.nodes_.children
        by_level = levels(tree.nodes_, np.array([tree.root_]), tree.depth_)
        self.nodes, self.levels = np.concatenate(by_level), len(by_level)
        self.depth, self.parent = np.full((2, len(tree.nodes_)), -1)
        self.asks = np.zeros(len(tree.nodes_), bool)
        leaves = tree.node_of(subject.rows.X, tree.depth_)
        self.size = np.bincount(leaves, minlength=len(tree.nodes_))
        if not len(leaves):  # Without the rows, the tree's own tallies say how many there were.
            counts = tree.nodes_.counts(self.nodes, len(tree.classes_))
            self.size[self.nodes] = counts.sum(axis=1).round()
        self.below, self.start = np.zeros((2, len(tree.nodes_)), int)  # `below` counts nodes.
        askers = [level[tree.nodes_.feature[level] != LEAF] for level in by_level[:-1]]
        for inner in reversed(askers):
            self.size[inner] = self.size[self.children[inner]].sum(axis=1)
            self.below[inner] = 2 + self.below[self.children[inner]].sum(axis=1)
        self.depth[self.root] = 0
        for depth, inner in enumerate(askers, 1):
            no, yes = self.children[inner].T
            self.asks[inner], self.parent[no], self.parent[yes] = True, inner, inner
            self.depth[no] = self.depth[yes] = depth
            self.start[no], self.start[yes] = self.start[inner], self.start[inner] + self.size[no]
        self._lined_up = np.argsort(self.start[leaves], kind="stable")

    def rows(self, node: int) -> Array:
        """The training rows that reach a node, in order."""
        return np.sort(self._lined_up[self.start[node] : self.start[node] + self.size[node]])

    def path_to(self, node: int) -> list[int]:
        path = [node]
        while path[-1] != self.root:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def standing(self, node: int) -> int:
        """This node if the tree has grown it yet, or else the root."""
        return node if 0 <= node < len(self.depth) and self.depth[node] >= 0 else self.root

    def opened(self, top: int) -> set[int]:
        """The nodes from `top` down whose branches there is room for: those with the most rows."""
        opened, tips = set[int](), [top]
        while len(tips) < MOST_COLUMNS:
            room = [
                i for i in tips if self.asks[i] and self.depth[i] < self.depth[top] + MOST_LEVELS
            ]
            if not room:
                break
            tips.remove(node := max(room, key=self.size.__getitem__))
            opened.add(node)
            tips += self.children[node].tolist()
        return opened

    def top_for(self, node: int) -> int:
        """Where the drawing must begin to show this node with its branches."""
        top, opened = self.root, self.opened(self.root)
        for step in self.path_to(node):
            if self.asks[step] and step not in opened:
                top, opened = step, self.opened(step)
        return top
