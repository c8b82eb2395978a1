"""Fully connected layers: their weights by feature name, and a diagram with an example in it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures import tiles
from classlab.figures.axes import line
from classlab.figures.colours import GREY, NEGATIVE, POSITIVE
from classlab.figures.text import chance, count, signed
from classlab.inside import parts
from classlab.inside.parts import Stroke
from classlab.inside.subject import Focus, Panel
from mlcore.arrays import Array

MOST_NEURONS, MOST_FEATURES, MOST_UNITS = 10, 15, 6
THICKEST = 4  # Pixels, for the largest weight of a layer.


def by_name(
    focus: Focus, Theta: Array, units: Sequence[str], hues: Sequence[str] = ()
) -> tuple[Markup, str]:
    """Some units' weights as bars, with the most heavily weighted features first, and a note.

    Units that are classes have `hues` of their own. Other bars take the colour of their sign.
    """
    inputs, W = focus.subject.inputs, Theta[:, 1:]
    reach = np.abs(W).max() or 1
    order = np.argsort(-np.abs(W).max(axis=0), kind="stable")[:MOST_FEATURES]
    rows = [(inputs.names[j], [(signed(w), w / reach) for w in W[:, j]]) for j in order]
    note = f"These are the {len(order)} of {W.shape[1]:,} features with the largest weights. "
    pairs = [(hue, hue) for hue in hues] or [(NEGATIVE, POSITIVE)] * len(units)
    heads = list(zip(units, pairs, strict=True))
    figure = focus.render(
        "weights",
        heads=heads,
        rows=rows,
        biases=map(signed, Theta[:, 0]),
    )
    has_units = bool(inputs.numbers) and not focus.subject.pictured
    return figure, note * (len(order) < W.shape[1]) + inputs.weights_are_for * has_units


def diagram(
    focus: Focus,
    Thetas: Sequence[Array],
    hidden: Sequence[Array],
    source: tuple[str, Array] | None = None,
) -> Panel:
    """The layers from left to right. `hidden` has their outputs for the example.

    For images, the inputs are drawn as one picture: the example, or a `source`'s title and image.
    """
    subject, Ws = focus.subject, [Theta[:, 1:] for Theta in Thetas]
    as_one = subject.images or source is not None
    shown = [parts.strongest(np.linalg.norm(W, axis=0), MOST_NEURONS) for W in Ws]
    shown.append(np.sort(focus.ranking[:MOST_NEURONS]))
    sizes = [W.shape[1] for W in Ws] + [len(subject.names)]
    links = [W[np.ix_(to, of)] for W, (of, to) in zip(Ws, pairwise(shown), strict=True)]
    inputs = [
        (subject.inputs.names[j], subject.inputs.value(j, focus.x, focus.example.X[0]))
        for j in shown[0]
        if not as_one
    ]
    layers = [
        (
            count(len(A), "neuron"),
            [(f"neuron {i + 1}: {A[i]:.2f}", abs(A[i]) / (abs(A).max() or 1)) for i in some],
        )
        for A, some in zip(hidden, shown[1:], strict=False)
    ]
    P = focus.probabilities
    outputs = [(subject.names[k], chance(P[k]), P[k], k == focus.answer) for k in shown[-1]]
    first, picture = count(sizes[0], "input"), ""
    if as_one:
        first, image = source or (count(sizes[0], "pixel"), mlcore.as_images(focus.x))
        picture = tiles.ink(image)
    figure = focus.render(
        "layers",
        first=first,
        picture=picture,
        inputs=inputs,
        links=[_links(W, bundled=as_one and i == 0) for i, W in enumerate(links)],
        layers=layers,
        last=count(sizes[-1], "class", "classes"),
        outputs=outputs,
    )
    note = "A line is a weight: green is positive, pink is negative, and thicker is larger. "
    note += "A grey line stands for a weight from every input. " * as_one
    if max(sizes[as_one:]) > MOST_NEURONS:
        note += f"Of a large layer, the {MOST_NEURONS} most influential are drawn."
    sentence = "The example flows from left to right, and a fuller circle is a more active neuron."
    title = f"The layers, with {count(subject.model.n_parameters, 'parameter')}"
    return Panel(title, sentence, figure, note, wide=len(Ws) > 2)


def _links(W: Array, bundled: bool) -> Markup:
    """A line for each weight, from its input on the left to its unit on the right."""
    W = np.ones((len(W), 1)) if bundled else W
    reach, paths = np.abs(W).max() or 1, []
    for (unit, source), w in np.ndenumerate(W):
        ends = [[0, 1 - (source + 0.5) / W.shape[1]], [1, 1 - (unit + 0.5) / len(W)]]
        hue, size = GREY if bundled else POSITIVE if w > 0 else NEGATIVE, abs(w) / reach
        width = round(THICKEST * (0.5 if bundled else size), 2)
        paths.append(Stroke(line(np.array(ends)), hue, width, opacity=round(0.2 + 0.6 * size, 2)))
    return parts.strokes(paths)
