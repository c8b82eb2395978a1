"""How a fitted model reaches its answers, drawn on the plane and beside it."""

from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.catalog import Kind
from classlab.figures.axes import line, marks
from classlab.figures.boundary import MOST_POINTS as MOST_RINGS
from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.figures.text import chance, count
from classlab.inside import on_plane, parts
from classlab.inside.inputs import Inputs
from classlab.inside.outline import levels
from classlab.inside.parts import Stroke
from classlab.play.board import Board
from mlcore.arrays import Array
from mlcore.models.growing.nodes import LEAF

MOST_TIPS, MOST_LEVELS = 5, 4  # Of the part of a tree that fits beside the plane.
CROSS = "m-6 0h12m-6-6v12"


class Drawing(NamedTuple):
    """SVG for the plane, and HTML for the space beside it."""

    over: str = ""
    beside: str = ""


def fixed(kind: Kind, pipeline: mlcore.Pipeline, board: Board) -> Drawing:
    """Whatever the model's Inside view draws on a plane."""
    view = kind.inside_view()
    if not view or not hasattr(view, "workings"):
        return Drawing()
    remark = f"{view.WORKINGS_TITLE}."
    if isinstance(svm := pipeline.model, mlcore.SVM):
        if len(svm.support_) > MOST_RINGS:
            remark += f" Only {MOST_RINGS} of the {len(svm.support_):,} are ringed."
        if len(svm.classes_) == 2:
            remark += " The margin lies between the thin lines."
    return Drawing(view.workings(pipeline, board), remark)


def at_pointer(pipeline: mlcore.Pipeline, board: Board, spot: Array) -> Drawing:
    """How it answers at one spot: the votes, the way down the tree, or else the probabilities."""
    model, x = pipeline.model, pipeline.prepare(board.at(spot[None]))
    cross = [Stroke(marks(spot[None], CROSS), "Canvas", 6), Stroke(marks(spot[None], CROSS))]
    if isinstance(model, mlcore.DecisionTree):
        return Drawing(parts.strokes(cross), _tree(model, board, model.path(x[0])))
    P, over = model.predict_proba(x)[0], parts.strokes(cross)
    title, labels = "Probabilities at the cross", list(map(chance, P))
    if isinstance(model, mlcore.KNeighbors):
        near = board.data.take(model.neighbours(x)[0][0])
        spokes = "".join(line(np.array([spot, end])) for end in board.spots(near))
        over = parts.strokes([Stroke(spokes, width=1.5)]) + on_plane.ringed(board, near) + over
        title = f"The vote of the {count(len(near.y), 'point')} nearest to the cross"
        labels = [count(int(np.sum(near.y == k)), "vote") for k in model.classes_]
    bars = list(zip(pipeline.classes_, P, map(colour, model.classes_), labels, strict=True))
    figure = render("figures/class_bars.html", bars=bars, best=int(P.argmax()))
    return Drawing(over, render("play/beside.html", title=title, figure=figure))


def _tree(tree: mlcore.DecisionTree, board: Board, path: list[int]) -> Markup:
    """The top of the tree, with the branches that hold the most points opened."""
    nodes, K, inputs = tree.nodes_, len(tree.classes_), Inputs(board.features, board.data)
    opened, tips = set[int](), {int(tree.root_): 0}  # Each tip's depth.
    while len(tips) < MOST_TIPS:
        room = [i for i, depth in tips.items() if nodes.feature[i] != LEAF and depth < MOST_LEVELS]
        if not room:
            break
        opened.add(node := room[int(nodes.counts(np.array(room), K).sum(axis=1).argmax())])
        tips |= dict.fromkeys(nodes.children[node].tolist(), tips.pop(node) + 1)

    def box(node: int) -> dict[str, Any]:
        counts, is_open = nodes.counts(node, K)[0], node in opened
        feature, threshold = nodes.feature[node], nodes.threshold[node]
        return {
            "node": node,
            "question": inputs.question(int(feature), threshold) if is_open else "",
            "picture": "",
            "rows": count(round(counts.sum()), "point"),
            "answer": board.data.class_names[tree.classes_[counts.argmax()]],
            "stripes": list(zip(map(colour, tree.classes_), counts / counts.sum(), strict=True)),
            "more": 0 if is_open else sum(map(len, levels(nodes, np.array([node])))) - 1,
            "branches": [box(child) for child in nodes.children[node].tolist() if is_open],
        }

    top = box(int(tree.root_))
    figure = render("inside/tree.html", top=top, trail=[], chosen=-1, path=path, clickable=False)
    return render(
        "play/beside.html", title="The questions for the cross are in bold", figure=figure
    )
