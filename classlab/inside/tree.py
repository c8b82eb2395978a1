"""Inside a decision tree: its questions, the rows in a node, and an example's path."""

from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import sample
from classlab.figures import contours, tiles
from classlab.figures.axes import SIDE, Axis, line
from classlab.figures.boundary import Plane
from classlab.figures.text import count
from classlab.inside import on_plane, parts, questions
from classlab.inside.inputs import pixel_place
from classlab.inside.outline import Outline
from classlab.inside.parts import Stroke
from classlab.inside.subject import Focus, Panel, Subject
from mlcore.models.growing.nodes import LEAF

WORKINGS_TITLE = "Lines are the borders between leaves"
MOST_ROWS, MOST_PICTURES, MOST_AVERAGED = 30, 24, 300
MOST_BLOCKS, MOST_CLICKABLE = 3000, 150  # Of the nodes in the picture of the whole tree.
PIXEL_NOTE = "A pixel is about 0 where there is no ink, and about 1 where it is full."
MOST_STRIPES = 10  # Classes in a node's bar.


def view(focus: Focus) -> list[Panel]:
    subject, tree = focus.subject, focus.subject.model
    outline = subject.kept(Outline)
    node, path = outline.standing(focus.picks.get("node", tree.root_)), tree.path(focus.x)
    panels = [
        _diagram(focus, outline, node, path),
        _rows(focus, outline, node),
        _whole(focus, outline, node, path),
        *reasons(focus),
    ]
    if subject.images:
        sentence = "The brighter a pixel, the more training pictures the tree asks about it."
        title, picture = glance(subject.pipeline)
        return [*panels, Panel(title, sentence, picture)]
    if not subject.has_plane:
        return panels
    sentence = "Each question cuts the rows in two, and each piece that is left is a leaf."
    cuts = subject.kept(_cuts, focus.own_plane)
    return [
        *panels,
        on_plane.panel(focus, "The tree's cuts", sentence, cuts, plane=focus.own_plane),
    ]


def reasons(focus: Focus) -> list[Panel]:
    tree = focus.subject.model
    panel = Panel(
        "The example's path",
        f"After {count(len(tree.path(focus.x)) - 1, 'question')}, the example gets the commonest "
        "class of the training rows that ended in the same leaf.",
        questions.path(focus, tree, pickable=True),
        PIXEL_NOTE * focus.subject.images,
        hint="Click a question to find it in the tree.",
    )
    return [panel]


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    tree = pipeline.model
    asked = questions.rows_asked(
        tree.nodes_, np.array([tree.root_]), tree.n_features_in_, tree.depth_
    )
    picture = tiles.tiles([questions.asked_picture(asked)], alts=["Pixels asked about"], size=400)
    return f"It asks about {count(int(np.count_nonzero(asked)), 'pixel')}", picture


def learnt(focus: Focus) -> Panel:
    outline = focus.subject.kept(Outline)
    sentence = "Every row starts at the top and follows its answers down."
    return _diagram(focus, outline, LEAF, [])._replace(sentence=sentence)


def workings(pipeline: mlcore.Pipeline, plane: Plane) -> Markup:
    """The borders between its leaves."""
    leaves = pipeline.model.node_of(pipeline.prepare(plane.grid), pipeline.model.depth_)
    path = contours.borders(leaves.reshape(plane.side, plane.side))
    return parts.strokes([Stroke(path, width=1, opacity=0.7)])


def _cuts(subject: Subject, plane: Plane) -> Markup:
    return workings(subject.pipeline, plane)


def _question(subject: Subject, node: int) -> str:
    nodes = subject.model.nodes_
    return subject.inputs.question(int(nodes.feature[node]), nodes.threshold[node])


def _branches(subject: Subject, top: int) -> dict[str, Any]:
    """The part of the tree that begins at `top`, as boxes within boxes."""
    outline, nodes = subject.kept(Outline), subject.model.nodes_
    opened = outline.opened(top)

    def box(node: int) -> dict[str, Any]:
        counts = nodes.counts(node, len(subject.names))[0]
        common = parts.strongest(counts, MOST_STRIPES)
        picture = ""
        if subject.images:
            rows = outline.rows(node)
            mean = subject.rows.X[rows[sample(len(rows), MOST_AVERAGED)]].mean(axis=0)
            picture = tiles.ink(mlcore.as_images(mean))
        return {
            "node": node,
            "question": _question(subject, node) if node in opened else "",
            "place": pixel_place(nodes.feature[node]),
            "picture": picture,
            "rows": count(outline.size[node], "row"),
            "answer": subject.names[counts.argmax()],
            "stripes": [
                (subject.colours[k], counts[k] / counts.sum()) for k in common if counts[k]
            ],
            "more": 0 if node in opened else outline.below[node],
            "branches": [box(child) for child in nodes.children[node].tolist() if node in opened],
        }

    return box(top)


def _diagram(focus: Focus, outline: Outline, node: int, path: list[int]) -> Panel:
    subject, top = focus.subject, outline.top_for(outline.standing(node))
    above = outline.path_to(top)
    trail = [
        (step, _question(subject, step), following == outline.children[step, 1])
        for step, following in pairwise(above)
    ]
    boxes = subject.kept(_branches, top)
    keys = parts.legend(zip(subject.names[:MOST_STRIPES], subject.colours, strict=False))
    keys *= len(subject.names) <= MOST_STRIPES  # With more classes, colours repeat.
    note = "A node's bar shows the classes of its training rows. "
    if subject.images:
        note += (
            "Its picture is their average, with a square on the pixel (row, column) in question."
        )
    return Panel(
        "The tree",
        "Every row starts at the top and follows its answers down. The bold line is the example's.",
        focus.render("tree", top=boxes, trail=trail, chosen=node, path=path) + keys,
        note,
        "Click a node to see its rows, and to open any branches that are folded away.",
        wide=True,
    )


def _rows(focus: Focus, outline: Outline, node: int) -> Panel:
    subject, rows = focus.subject, outline.rows(node)
    tally = np.bincount(np.searchsorted(subject.model.classes_, subject.rows.y[rows]))
    figure = parts.class_bars(subject, tally / len(rows), [count(n, "row") for n in tally])
    most = MOST_PICTURES if subject.rows.train.visual else MOST_ROWS
    some = np.sort(rows[sample(len(rows), most)])
    if subject.rows.train.visual:
        labels = [subject.rows.train.class_names[k] for k in subject.rows.y[some]]
        figure += parts.fitted_tiles(subject, some, labels, size=44)
    else:
        asked = subject.model.nodes_.feature[[i for i in outline.path_to(node) if outline.asks[i]]]
        columns = subject.inputs.columns(asked[::-1].tolist())
        figure += parts.rows_table(subject.rows.train.take(some), {}, columns)
    sentence = "This is a leaf, which gives one answer to every row that ends in it."
    if outline.asks[node]:
        sentence = f"The tree splits them by asking “{_question(subject, node)}”"
    title = f"The {count(len(rows), 'training row')} in the chosen node"
    return Panel(title, sentence, figure, f"{most} of them are shown." * (len(rows) > most))


def _blocks(outline: Outline, nodes: Any) -> list[str]:
    """An SVG rectangle for each node: as wide as its rows, and as low as it is deep."""
    width, height = SIDE / outline.size[outline.root], SIDE / outline.levels
    places = (
        outline.start[nodes] * width,
        outline.depth[nodes] * height,
        outline.size[nodes] * width,
    )
    return [
        f"M{x:.2f} {y:.1f}h{w:.2f}v{0.9 * height:.1f}h-{w:.2f}z"
        for x, y, w in np.column_stack(places).tolist()
    ]


def _all_blocks(subject: Subject) -> tuple[list[Stroke], list[tuple[int, str]]]:
    """The nodes in the colours of their answers, and the largest again for clicking."""
    outline = subject.kept(Outline)
    drawn = outline.nodes[np.argsort(-outline.size[outline.nodes], kind="stable")[:MOST_BLOCKS]]
    counts, blocks = subject.model.nodes_.counts(drawn, len(subject.names)), _blocks(outline, drawn)
    purity = np.round(counts.max(axis=1) / counts.sum(axis=1), 1).clip(0.2)
    groups: dict[tuple[str, float], list[str]] = {}
    for block, k, share in zip(blocks, counts.argmax(axis=1), purity, strict=True):
        groups.setdefault((subject.colours[k], share), []).append(block)
    fills = [
        Stroke("".join(group), width=0, fill=hue, opacity=share)
        for (hue, share), group in groups.items()
    ]
    return fills, list(zip(drawn[:MOST_CLICKABLE].tolist(), blocks, strict=False))


def _whole(focus: Focus, outline: Outline, node: int, path: list[int]) -> Panel:
    fills, targets = focus.subject.kept(_all_blocks)
    middles = (outline.start[path] + outline.size[path] / 2) / outline.size[outline.root]
    route = line(np.column_stack([middles, 1 - (outline.depth[path] + 0.45) / outline.levels]))
    edges = Stroke("".join(block for _, block in targets), "Canvas", 0.7)
    paths = [
        *fills,
        edges,
        Stroke(_blocks(outline, [node])[0], dashed=True),
        Stroke(route, width=3),
    ]
    across = Axis("share of the training rows", 0, 1, form=".0%")
    down = Axis("questions asked", outline.levels - 0.45, -0.45, least_step=1)
    leaves, nodes = len(outline.nodes) - outline.asks.sum(), len(outline.nodes)
    return Panel(
        f"The whole tree: {count(outline.levels - 1, 'level')}, {count(leaves, 'leaf', 'leaves')}",
        "Each block is a node, as wide as its rows. Its colour is its commonest class, and grows "
        "stronger as the others are sorted out. The line is the example's path.",
        parts.plot(
            across, down, paths, "Every node of the tree", focus.render("blocks", targets=targets)
        ),
        f"The largest {MOST_BLOCKS:,} of {nodes:,} nodes are drawn." * (nodes > MOST_BLOCKS),
        "Click a block to go there, or move the replay slider to watch the tree grow.",
    )
