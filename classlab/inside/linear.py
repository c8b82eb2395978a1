"""Inside a linear model: each class's weights, and how they add up for an example."""

from collections.abc import Sequence

from markupsafe import Markup

import mlcore
from classlab.figures import tiles
from classlab.figures.text import chance, count
from classlab.inside import layers, on_plane, parts, weight_pictures
from classlab.inside.subject import Choice, Focus, Panel
from mlcore.models.linear import is_logistic_regression

MOST_IMAGES = 20
GLANCE_TITLE = "Each class's weights, slightly blurred. Green is for, and pink against."


def view(focus: Focus) -> list[Panel]:
    panels = [_weights(focus), _lead(focus), _diagram(focus)]
    if focus.subject.text:
        del panels[1]  # The words' pushes are that sum.
    if focus.subject.has_plane:
        sentence = "Each point goes to the class with the highest weighted sum."
        panels.append(on_plane.panel(focus, "On the plane", sentence))
    return panels


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    return GLANCE_TITLE, _grid(pipeline)


def glance_with_rows(pipeline: mlcore.Pipeline, train: mlcore.Dataset) -> tuple[str, Markup]:
    outlines = weight_pictures.outlines(train, pipeline.model.classes_[:MOST_IMAGES].tolist())
    return f"{GLANCE_TITLE} The outline is its average example.", _grid(pipeline, outlines)


def learnt(focus: Focus) -> Panel:
    return _named(focus, *parts.first_classes(focus.subject, layers.MOST_UNITS))


def _grid(pipeline: mlcore.Pipeline, outlines: Sequence[str] = ()) -> Markup:
    images = weight_pictures.pictures(pipeline.model.coef_[:MOST_IMAGES])
    columns = min(len(images), 4 if len(images) <= 12 else 5)
    names = pipeline.classes_.tolist()
    return tiles.tiles(images, names, columns=columns, size=220, outlines=outlines)


def _is_single(focus: Focus) -> bool:
    return is_logistic_regression(focus.subject.model, len(focus.subject.names))


def _diagram(focus: Focus) -> Panel:
    model = focus.subject.model
    panel = layers.diagram(focus, model.unpack(model.theta_), [])
    if not _is_single(focus):
        return panel
    title = f"One logistic regression, with {count(model.n_parameters // 2, 'parameter')}"
    mirrored = "One class's weights are the other's with the signs changed, so they count once."
    return panel._replace(title=title, note=f"{panel.note} {mirrored}")


def _weights(focus: Focus) -> Panel:
    subject, most = focus.subject, MOST_IMAGES if focus.subject.pixels else layers.MOST_UNITS
    shown, note = parts.leading_classes(focus, most)
    return (_pictured if subject.pixels else _named)(focus, shown, note)


def _pictured(focus: Focus, shown: list[int], note: str) -> Panel:
    subject, (Theta,) = focus.subject, focus.subject.model.unpack(focus.subject.model.theta_)
    names = [subject.names[k] for k in shown]
    sentence = "Ink on a green pixel raises the class's score, and ink on a pink one lowers it."
    if weight_pictures.in_colour(subject):
        sentence = (
            "A photo raises a class's score where its colour leans the way that this picture's "
            "does. Mid-grey counts for nothing."
        )
    exact = focus.picked("exact", 2, 0)
    outlines: Sequence[str] = ()
    note += "They are slightly blurred. " * (not exact)
    if subject.images and not exact:
        classes = subject.model.classes_[shown].tolist()
        outlines = weight_pictures.outlines(subject.rows.train, classes)
        note += "An outline is the class's average example."
    images = weight_pictures.pictures(Theta[shown, 1:], blur=not exact)
    figure = tiles.tiles(images, names, size=108, outlines=outlines)
    menu = Choice("exact", "Weights", ("Blurred", "Exact"), exact)
    return Panel("Each class's weights", sentence, figure, note, wide=True, choices=[menu])


def _named(focus: Focus, shown: list[int], note: str) -> Panel:
    subject, (Theta,) = focus.subject, focus.subject.model.unpack(focus.subject.model.theta_)
    names, hues = [subject.names[k] for k in shown], [subject.colours[k] for k in shown]
    figure, scale = layers.by_name(focus, Theta[shown], names, hues)
    sentence = "A bar to the right means that more of the feature raises the class's score."
    return Panel("Each class's weights", sentence, figure, note + scale, wide=len(shown) > 3)


def _lead(focus: Focus) -> Panel:
    subject, (Theta,) = focus.subject, focus.subject.model.unpack(focus.subject.model.theta_)
    gap = Theta[focus.answer].astype(float) - Theta[focus.rival]
    answer, rival = subject.names[focus.answer], subject.names[focus.rival]
    total = "the gap between the two scores"
    note = "Each line is the difference of the two classes' weights, times the example's value"
    if _is_single(focus):
        gap, sure = gap / 2, chance(focus.probabilities[focus.answer])
        total = f"the log-odds of {answer}, which the sigmoid turns into {sure}"
        note = f"Each line is a weight for {answer}, times the example's value"
    return Panel(
        f"Why {answer} rather than {rival}?",
        f"A score is a bias plus weights times values. The total is {total}.",
        parts.ledger(focus, ("bias", gap[0]), gap[1:] * focus.x),
        f"{note}{subject.inputs.scaling}.",
    )
