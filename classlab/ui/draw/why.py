"""Why did it say that? Only the open panel is computed, and only after the answer has gone out."""

from typing import Any

import numpy as np
import streamlit as st

import mlcore
from classlab.draw import digit_models
from classlab.figures import text, tiles
from classlab.figures.templates import render
from classlab.inside.page import for_drawing
from classlab.ui.common import session, show
from mlcore import explain, handwriting
from mlcore.arrays import Array
from mlcore.handwriting import Reading, Written

STEPS = {
    "scale": ("Scale to MNIST's size", "MNIST's digits all fit the same box."),
    "pen": ("Redraw with MNIST's pen", "MNIST's strokes are all about as thick."),
    "centre": ("Centre by mass", "MNIST's digits all balance on the middle pixel."),
}
PANELS = ["From ink to 20 × 20", "For and against", "Nearest digits", "Inside", "Every model"]


def panels(id: str, model: Any, written: list[Written], place: int, reading: Reading) -> None:
    """Explain the model's reading of the digit in this place."""
    row = written[place].row
    name, pane = show.tabs(PANELS, "why")
    with pane:
        if name == PANELS[0]:
            _steps(written[place].steps())
        elif reading.digit is None:
            st.write("Draw a digit first.")
        elif name == PANELS[1]:
            _evidence(model, row, reading)
        elif name == PANELS[2]:
            _nearest(id, row)
        elif name == PANELS[3] and isinstance(model, mlcore.Classifier):
            _layers(model, row)
        elif name == PANELS[3]:
            _reasons(id, row)
        else:
            peers = digit_models.peers()
            show.live(
                lambda: _every_model(written), lambda: peers.running, peers.running, every=0.5
            )


def _steps(pictures: dict[str, Array]) -> None:
    left, right = st.columns([1, 3])
    for name, (label, hint) in STEPS.items():
        left.toggle(label, True, f"step_{name}", hint, persist_state="session")
    left.caption("Draw small, in a corner, and switch one off.")
    with right:
        show.figure(
            tiles.tiles(map(tiles.ink, pictures.values()), list(pictures), size=110), "steps"
        )


def _evidence(model: Any, row: Array, reading: Reading) -> None:
    erased = "one pixel at a time" if explain.has_smooth_scores(model) else "patches at random"
    st.write(f"Green ink speaks for a digit and pink against, judged by erasing {erased}.")
    first, second = np.argsort(-reading.probabilities[model.classes_], kind="stable")[:2]
    maps, (answer, rival) = explain.evidence(model, row), model.classes_[[first, second]]
    images = mlcore.as_images(np.array([maps[first], maps[second], maps[first] - maps[second]]))
    captions = [f"For {answer}", f"For {rival}, the runner-up", f"For {answer} rather than {rival}"]
    show.figure(tiles.tiles(map(tiles.signed, images), captions, columns=3, size=190), "evidence")


def _nearest(id: str, row: Array) -> None:
    with st.spinner("Opening the training digits…"):
        source, data = digit_models.training_digits(id, session.workspace())
    rows = explain.nearest(data.X, row, 10)
    st.write(
        f"The closest of {len(data.y):,} digits in {source}, pixel by pixel, with their labels."
    )
    labels = [data.class_names[k] for k in data.y[rows]]
    images = map(tiles.ink, mlcore.as_images(data.X[rows]))
    show.figure(tiles.tiles(images, labels, size=105), "nearest")


def _reasons(id: str, row: Array) -> None:
    workspace = session.workspace()
    with st.spinner("Opening the training digits…"):
        rows = digit_models.rows_of(id, workspace)
    if not rows:
        st.write(
            "Its workings are shown beside its training digits, which are not in this workspace."
        )
    elif figure := for_drawing(workspace.model(id), rows, row):
        show.figure(figure, "inside")
    else:
        st.write("This model has no picture of its workings.")


def _layers(model: Any, row: Array) -> None:
    layers = explain.activity(model, row)
    if not layers:
        st.write("This model has no hidden layers: it works on the pixels directly. Try a network.")
        return
    parts = []
    for layer in layers:
        layer = layer / (np.abs(layer).max() or 1)
        if layer.ndim == 3:
            title = f"{len(layer)} feature maps, bright where a filter finds its pattern"
            grid = tiles.tiles(map(tiles.ink, layer), size=layer.shape[1] * 4 + 24)
        else:
            title, grid = f"{len(layer)} hidden units, bright when active", tiles.strip(layer)
        parts.append((title, grid))
    show.figure(render("draw/layers.html", layers=parts), "inside")


def _every_model(written: list[Written]) -> None:
    workspace, peers = session.workspace(), digit_models.peers()

    drawing = [digit.row.tobytes() for digit in written]
    if st.session_state.get("every_answer", [None])[0] != drawing:
        st.session_state.every_answer = drawing, {}
    answers = st.session_state.every_answer[1]  # So that a repaint opens no model again.

    def answer(model: Any) -> list[str]:
        number = handwriting.read_number(model, written)
        said = number.text if number.verdict == "digit" else f"not sure ({number.text})"
        return [said, text.percent(number.probability, 1)]

    lines = []
    for id, title in digit_models.titles(workspace).items():
        with show.sentences():
            if id not in answers:
                answers[id] = answer(digit_models.model(id, workspace))
            lines.append([title, *answers[id]])
    lines += [[peer.title, *answer(peer.model)] for peer in peers.results]
    table = text.table(["Model", "Reads", "Probability"], lines)
    st.container(width=640, key="every_model").html(table)
    if peers.running:
        st.caption("scikit-learn's models join as they finish learning the course's digits…")
