"""From a scene to what the browser shows: HTML for its named slots, and images for its canvases."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from math import isqrt

import numpy as np
from markupsafe import Markup, escape

import mlcore
from classlab.catalog import MODELS
from classlab.figures.axes import Axis
from classlab.figures.colours import NEGATIVE, POSITIVE, colour
from classlab.figures.templates import render
from classlab.figures.text import percent
from classlab.play import knobs, network, workings
from classlab.play.board import Board
from classlab.play.scene import ALL, INPUTS, MOST_LAYERS, MOST_NEURONS, Scene, Span
from classlab.tables.saved_reading import Notation
from mlcore.arrays import Array
from mlcore.refusal import Refusal

FINE, COARSE = 100, 64  # Cells a side. Few will do if the plane is small, or the scores smooth.
MOST_VOTES = 80_000  # Cells × neighbours, which take about 15 ms to find.
EPOCHS_AT_ONCE = 400  # For the network among all models, which starts afresh at every change.
MAIN = "main"  # The large plane's name. A small one has its model's.


@dataclass
class Picture:
    """A slot comes before the slots inside it. A canvas without an image is cleared."""

    slots: dict[str, str] = field(default_factory=dict)
    images: dict[str, str] = field(default_factory=dict)
    at_pointer: Callable[[Array], workings.Drawing] | None = None


def paint(scene: Scene, learner: network.Learner, epochs: int = 0) -> Picture:
    """Fit the scene's model, or all of them. A network on its own trains `epochs` further."""
    kind = MODELS.get(scene.model)
    board = Board(scene.points, _cells(knobs.make_model(scene, scene.model)) if kind else COARSE)
    planes = {MAIN: scene.model} if kind else {name: name for name in knobs.kinds()}
    used = tuple((scene.points.classes[k], colour(k)) for k in np.unique(board.data.y))
    layout = _layout(scene.model, scene.points.axes, scene.hidden, used)
    picture = Picture(dict(layout))
    for plane, name in planes.items():
        picture.slots |= dict.fromkeys([f"lines-{plane}", f"score-{plane}", f"note-{plane}"], "")
        try:
            if len(np.unique(board.data.y)) < 2:
                raise Refusal("Add points of at least two classes, and a boundary appears.")
            if knobs.is_network(MODELS[name]):
                _network(picture, plane, scene, board, name, learner, epochs)
            else:
                _fitted(picture, plane, scene, board, name)
        except Refusal as error:
            learner.forget()
            picture.slots[f"note-{plane}"] = escape(error)
    return picture


def _cells(model: mlcore.Model) -> int:
    """Cells a side. Where scores change gently, a boundary can be traced between distant cells."""
    if isinstance(model, mlcore.KNeighbors):
        return min(FINE, isqrt(MOST_VOTES // model.n_neighbors))
    return COARSE if isinstance(model, mlcore.Classifier | mlcore.SVM) else FINE


@lru_cache(64)
def _layout(
    model: str,
    spans: tuple[Span, Span],
    hidden: tuple[int, ...],
    classes: tuple[tuple[str, str], ...],
) -> dict[str, str]:
    """The planes and the model's controls. None of it changes in the middle of a gesture."""
    if model == ALL:
        return {"stage": render("play/all.html", kinds=knobs.kinds()), "controls": "", "beside": ""}
    kind, (across, up) = MODELS[model], map(_axis, spans)
    learns = knobs.is_network(kind)
    controls = [
        (s, knobs.stops(s), next(t for t, v in knobs.stops(s).items() if v == s.default))
        for s in knobs.knobs(kind)
    ]
    slots: dict[str, str] = {
        "stage": render("play/stage.html", across=across, up=up),
        "controls": render("play/controls.html", kind=kind, controls=controls, brief=learns),
        "beside": "",
    }
    if not learns:
        return slots | {"pointed": ""}
    slots["beside"] = render(
        "play/network.html",
        columns=network.places(hidden, len(classes)),
        inputs=INPUTS,
        hidden=hidden,
        classes=classes,
        most=(MOST_LAYERS, MOST_NEURONS),
        signs=(POSITIVE, NEGATIVE),
    )
    return slots | {"pointed": "", "wires": "", "epoch": "0"}


def _axis(span: Span) -> Axis:
    return Axis(span.name, span.low, span.high, stands_for=(span.notation or Notation()).form)


def _fitted(picture: Picture, plane: str, scene: Scene, board: Board, name: str) -> None:
    pipeline = board.fit(knobs.make_model(scene, name))
    drawing = workings.Drawing()
    if plane == MAIN:
        drawing = workings.fixed(MODELS[name], pipeline, board)
        picture.at_pointer = lambda spot: workings.at_pointer(pipeline, board, spot)
    _answers(picture, plane, board, pipeline.model, pipeline.prepare, drawing)


def _network(
    picture: Picture,
    plane: str,
    scene: Scene,
    board: Board,
    name: str,
    learner: network.Learner,
    epochs: int,
) -> None:
    if plane != MAIN:
        learner, epochs = network.Learner(), EPOCHS_AT_ONCE
    model = learner.advance(scene, board, knobs.make_model(scene, name), epochs)

    def prepare(X: Array) -> Array:
        return network.inputs_of(board.features.transform(X), scene.inputs)

    _answers(picture, plane, board, model, prepare, workings.Drawing())
    if plane == MAIN:
        picture.slots |= {"wires": network.wires(model, scene), "epoch": f"{learner.epoch:,}"}
        picture.images["neurons"] = network.responses(model, scene.inputs)


def _answers(
    picture: Picture,
    plane: str,
    board: Board,
    model: mlcore.Model,
    prepare: Callable[[Array], Array],
    drawing: workings.Drawing,
) -> None:
    """The shading, the boundary and the two accuracies."""
    P = model.predict_proba(prepare(board.grid))
    picture.images[plane] = board.shading(P, model.classes_)
    boundary = Markup('<path class="cl-boundary" d="{}"/>').format(board.boundary(P))
    picture.slots[f"lines-{plane}"] = boundary + drawing.over
    scores = [
        (percent(model.score(prepare(data.X), data.y) if len(data.y) else None, 1), len(data.y))
        for data in (board.data, board.held)
    ]
    picture.slots[f"score-{plane}"] = render(
        "play/score.html", scores=scores, large=plane == MAIN, remark=drawing.beside
    )
