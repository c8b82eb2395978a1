"""Inside a neural network: its layers with an example in them, and its first weights."""

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures import tiles
from classlab.inside import layers, on_plane, parts, weight_pictures
from classlab.inside.subject import Focus, Panel
from mlcore.explain import activity

MOST_IMAGES = 25


def view(focus: Focus) -> list[Panel]:
    model = focus.subject.model
    panels = [layers.diagram(focus, model.unpack(model.theta_), activity(model, focus.x))]
    if focus.subject.pixels:
        return [*panels, _images(focus)]
    if not focus.subject.has_plane:
        return [*panels, learnt(focus)]
    sentence = "Hidden neurons let the network bend its boundary."
    return [*panels, on_plane.panel(focus, "On the plane", sentence), learnt(focus)]


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    W = pipeline.model.unpack(pipeline.model.theta_)[0][:, 1:]
    grid = tiles.tiles(weight_pictures.pictures(W[:MOST_IMAGES]), columns=5, size=84)
    some = f"{min(len(W), MOST_IMAGES)} of {len(W)} neurons"
    return f"The weights of {some}, slightly blurred: green +, pink −", grid


def _first_layer(focus: Focus, most: int) -> tuple[list[int], str]:
    """The first layer's neurons that the next one weighs most, and a note if they are not all."""
    first, *later = focus.subject.model.unpack(focus.subject.model.theta_)
    strength = np.linalg.norm(later[0][:, 1:], axis=0) if later else np.ones(len(first))
    note = f"These are the {most} most influential of its {len(first):,} neurons. "
    return parts.strongest(strength, most).tolist(), note * (len(first) > most)


def _images(focus: Focus) -> Panel:
    model, (shown, note) = focus.subject.model, _first_layer(focus, MOST_IMAGES - 1)
    W, outputs = model.unpack(model.theta_)[0][:, 1:], [*activity(model, focus.x), focus.scores][0]
    images = weight_pictures.pictures(W[shown], blur=False)
    alts = [f"Neuron {i + 1}" for i in shown]
    key = "ink on green excites it, and ink on pink calms it"
    if weight_pictures.in_colour(focus.subject):
        key = "the colours shown excite it, their opposites calm it, and mid-grey does neither"
    return Panel(
        "What the first layer looks for",
        f"Each picture is a neuron's weights: {key}.",
        tiles.tiles(images, [f"{outputs[i]:.2f}" for i in shown], alts=alts, size=68),
        f"{note}Under each is its output for the example.",
    )


def learnt(focus: Focus) -> Panel:
    model, (shown, note) = focus.subject.model, _first_layer(focus, layers.MOST_UNITS)
    Theta, names = model.unpack(model.theta_)[0][shown], [f"neuron {i + 1}" for i in shown]
    figure, scale = layers.by_name(focus, Theta, names)
    sentence = "Each neuron has its own mix of the features. A bar to the right excites it."
    return Panel("The first layer's weights", sentence, figure, note + scale, wide=True)
