"""What trees ask: of one example on its way to a leaf, and of images over all."""

from itertools import pairwise

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures import tiles
from classlab.inside import parts
from classlab.inside.inputs import pixel_place
from classlab.inside.outline import levels
from classlab.inside.subject import Focus
from mlcore.arrays import Array
from mlcore.models.growing.nodes import LEAF, Nodes


def path(focus: Focus, tree: mlcore.DecisionTree, pickable: bool) -> Markup:
    """Each question that this tree asks of the example, its answer, and the leaf at the end."""
    subject, inputs, nodes = focus.subject, focus.subject.inputs, tree.nodes_
    passed, steps = tree.path(focus.x), []
    for node, following in pairwise(passed):
        j, threshold = int(nodes.feature[node]), nodes.threshold[node]
        value = "" if j in inputs.flags else inputs.value(j, focus.x, focus.example.X[0])
        yes = following == nodes.children[node, 1]
        if yes and value == inputs.limit(j, threshold):
            value = f"a hair above {value}"
        step = {"question": inputs.question(j, threshold), "value": value, "yes": yes}
        steps.append(step | {"pick": f"node={node}" * pickable, "place": pixel_place(j)})
    counts = nodes.counts(passed[-1], len(subject.names))[0]
    return focus.render(
        "path",
        steps=steps,
        leaf=f"node={passed[-1]}" * pickable,
        answer=subject.names[counts.argmax()],
        bars=parts.class_bars(subject, counts / counts.sum()),
        picture=tiles.ink(mlcore.as_images(focus.x)) if subject.images else "",
    )


def rows_asked(nodes: Nodes, roots: Array, n: int, depth: float = np.inf) -> Array:
    """For each of n features, the weight of the training rows that these trees ask about it."""
    asking = np.concatenate([roots[:0], *levels(nodes, roots, depth)[:-1]])
    asking = asking[nodes.feature[asking] != LEAF]
    return np.bincount(nodes.feature[asking], nodes.totals[asking], n)


def asked_picture(asked: Array) -> str:
    """Pixels by how much they are asked about. The square root keeps the rare ones visible."""
    return tiles.ink(mlcore.as_images(np.sqrt(asked / (asked.max() or 1))))
