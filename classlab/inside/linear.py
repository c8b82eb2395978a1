"""Inside a linear model: each class's weights, and how they add up for an example."""

from markupsafe import Markup

import mlcore
from classlab.figures import tiles
from classlab.inside import layers, on_plane, parts
from classlab.inside.subject import Focus, Panel

MOST_IMAGES = 20


def view(focus: Focus) -> list[Panel]:
    model = focus.subject.model
    panels = [_weights(focus), _lead(focus), layers.diagram(focus, model.unpack(model.theta_), [])]
    if not focus.subject.images:
        sentence = "Each point goes to the class with the highest weighted sum."
        panels.append(on_plane.panel(focus, "On the plane", sentence))
    return panels


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    images = map(parts.weight_image, pipeline.model.coef_[:MOST_IMAGES])
    grid = tiles.tiles(images, pipeline.classes_.tolist(), columns=4, size=120)
    return "Class weights: green +, pink −", grid


def _weights(focus: Focus) -> Panel:
    subject, most = focus.subject, MOST_IMAGES if focus.subject.images else layers.MOST_UNITS
    shown, note = parts.leading_classes(focus, most)
    Theta, names = (
        subject.model.unpack(subject.model.theta_)[0][shown],
        [subject.names[k] for k in shown],
    )
    if subject.images:
        sentence = "Ink on a green pixel raises the class's score, and ink on a pink one lowers it."
        figure = tiles.tiles(map(parts.weight_image, Theta[:, 1:]), names, size=108)
        return Panel("Each class's weights", sentence, figure, note, wide=True)
    figure, scale = layers.by_name(focus, Theta, names, [subject.colours[k] for k in shown])
    sentence = "A bar to the right means that more of the feature raises the class's score."
    return Panel("Each class's weights", sentence, figure, note + scale, wide=len(shown) > 3)


def _lead(focus: Focus) -> Panel:
    subject, (Theta,) = focus.subject, focus.subject.model.unpack(focus.subject.model.theta_)
    gap = Theta[focus.answer].astype(float) - Theta[focus.rival]
    answer, rival = subject.names[focus.answer], subject.names[focus.rival]
    note = "Each line is the difference of the two classes' weights, times the example's value"
    return Panel(
        f"Why {answer} and not {rival}?",
        "A score is a bias plus weights times values. The total is the gap between the two scores.",
        parts.ledger(focus, ("bias", gap[0]), gap[1:] * focus.x),
        note + (" after standardising." if subject.inputs.standardised else "."),
    )
