"""Inside naive Bayes: each class's bell curves, and the evidence that they give for an example."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures.axes import Axis, line
from classlab.figures.boundary import Plane
from classlab.figures.colours import colour
from classlab.figures.text import chance, signed, table
from classlab.inside import on_plane, parts
from classlab.inside.parts import Stroke
from classlab.inside.subject import Choice, Focus, Panel
from mlcore.arrays import Array

WORKINGS_TITLE = "Ellipses show each class's spread"
MOST_FEATURES, MOST_CURVES, MOST_CLASSES = 8, 6, 10
REACH = 3  # Standard deviations that an axis shows on each side of a mean.
TALLEST = 6  # Times the lowest peak. A taller curve is cut off, or it would flatten the others.
OVAL = 2  # The radius of a class's ellipse, in standard deviations.
SMOOTHED = "Spreads include the smoothing."
_STEPS = np.linspace(-4, 4, 49)  # Where a bell curve is drawn, in standard deviations.


def _terms(focus: Focus) -> Array:
    """Each input's evidence for the answer rather than its rival."""
    evidence = focus.subject.model.evidence(focus.x)
    return evidence[focus.answer] - evidence[focus.rival]


def reasons(focus: Focus) -> list[Panel]:
    return [_lead(focus, _terms(focus)), _scores(focus, focus.subject.model.evidence(focus.x))]


def view(focus: Focus) -> list[Panel]:
    sums, terms = reasons(focus), _terms(focus)
    if focus.subject.images:
        return [_images(focus), *sums]
    if not focus.subject.has_plane:
        return [_bells(focus, terms), *sums]
    ovals = workings(focus.subject.pipeline, focus.plane)
    sentence = "Each point of the plane goes to the class whose bell curves fit it best."
    if ovals:
        sentence = (
            "Each ellipse is a class's two bell curves, out to two standard deviations. "
            "They are never tilted, because the model takes features to be independent."
        )
    return [_bells(focus, terms), *sums, on_plane.panel(focus, "On the plane", sentence, ovals)]


def learnt(focus: Focus) -> Panel:
    subject, inputs = focus.subject, focus.subject.inputs
    shown, note = parts.first_classes(subject, MOST_CLASSES)
    means = subject.model.means_[shown, : parts.MOST_COLUMNS].T

    def written(j: int, own: float) -> str:
        return inputs.written(j, own) if inputs.form(j) else f"{own:.4g}"

    rows = (
        [inputs.names[j], *(written(j, inputs.own(j, mean)) for mean in row)]
        for j, row in enumerate(means)
    )
    n = len(inputs.names)
    note += f"These are the first {len(means)} of {n:,} features." * (len(means) < n)
    figure = table(["Feature", *(subject.names[k] for k in shown)], rows)
    return Panel("Each class's means", "Its bell curves are centred here.", figure, note)


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    shown = slice(2 * MOST_CLASSES)
    names = pipeline.classes_[shown].tolist()
    return "Each class's mean", parts.ink_tiles(pipeline.model.means_[shown], names, size=108)


def workings(pipeline: mlcore.Pipeline, plane: Plane) -> Markup:
    """An ellipse for each class, if both axes are numbers."""
    features, model = pipeline.features, pipeline.model
    if not features or plane.has_lanes or not set(plane.axes) <= set(features.number_columns):
        return Markup()
    inputs = [features.number_columns.index(column) for column in plane.axes]
    zero, one = (np.array([features.in_own_units(j, v) for j in inputs]) for v in (0, 1))
    turn = np.linspace(0, 2 * np.pi, 41)
    circle = OVAL * np.column_stack([np.cos(turn), np.sin(turn)])
    ovals = []
    for k, mean, variance in zip(model.classes_, model.means_, model.variances_, strict=True):
        own = zero + (one - zero) * (mean[inputs] + circle * np.sqrt(variance[inputs]))
        ovals.append(Stroke(line((own - plane.low) / (plane.high - plane.low)), colour(k), 2.5))
    return parts.strokes(ovals)


def _images(focus: Focus) -> Panel:
    model, (shown, note) = focus.subject.model, parts.leading_classes(focus, MOST_CLASSES)
    names, spreads = [focus.subject.names[k] for k in shown], np.sqrt(model.variances_[shown])
    means = parts.ink_tiles(model.means_[shown], [f"mean of {name}" for name in names], size=105)
    varied = parts.ink_tiles(spreads / spreads.max(), [f"spread of {n}" for n in names], size=105)
    return Panel(
        "Each class's mean and spread",
        "For every pixel, the model knows only how much ink a class has there on average, and how "
        "much that varies.",
        means + varied,
        f"{note}In a spread, white is a standard deviation of {spreads.max():.2f}. {SMOOTHED}",
        wide=True,
    )


def _bells(focus: Focus, terms: Array) -> Panel:
    subject, (shown, note) = focus.subject, parts.leading_classes(focus, MOST_CURVES)
    features, choices = list(range(len(terms))), []
    if len(terms) > MOST_FEATURES:
        features = np.argsort(-np.abs(terms), kind="stable").tolist()
        first = focus.picked("feature", len(terms), features[0])
        features = list(dict.fromkeys([first, *features]))[:MOST_FEATURES]
        choices = [Choice("feature", "First feature shown", subject.inputs.names, first)]
        note += f"Of {len(terms):,} features, those with the strongest evidence are shown. "
    plots = [bell_curves(focus, j, shown) for j in features]
    keys = parts.legend((subject.names[k], subject.colours[k]) for k in shown)
    return Panel(
        "Each class's bell curves",
        "The dashed line is the example: the higher a class's curve is there, the more that "
        "feature speaks for the class.",
        keys + focus.render("multiples", figures=plots),
        note + SMOOTHED,
        wide=True,
        choices=choices,
    )


def bell_curves(focus: Focus, j: int, shown: Sequence[int]) -> Markup:
    """These classes' distributions of input j, in the data's own units."""
    subject, inputs = focus.subject, focus.subject.inputs
    zero, unit = inputs.own(j, 0), inputs.own(j, 1) - inputs.own(j, 0)
    means = zero + unit * subject.model.means_[shown, j]
    spreads, value = unit * np.sqrt(subject.model.variances_[shown, j]), inputs.own(j, focus.x[j])
    low, high = min(value, *(means - REACH * spreads)), max(value, *(means + REACH * spreads))
    margin = max(0.03 * (high - low), 1e-9 * abs(value))
    across = Axis(inputs.names[j], low - margin, high + margin, stands_for=inputs.form(j))
    if j in inputs.flags:
        across = Axis(inputs.names[j], -0.5, 1.5, ("no", "yes"))
    peaks = 0.95 * max(spreads.min(), spreads.max() / TALLEST) / spreads
    paths = []
    for k, mean, spread, peak in zip(shown, means, spreads, peaks, strict=True):
        heights = np.minimum(peak * np.exp(-(_STEPS**2) / 2), 2) * (abs(_STEPS) < _STEPS[-1])
        curve = line(np.column_stack([across.share(mean + spread * _STEPS), heights]))
        paths.append(Stroke(curve, subject.colours[k], 2.5, fill=subject.colours[k] + "22"))
    paths.append(Stroke(line(np.array([[across.share(value), up] for up in (0, 1)])), dashed=True))
    return parts.plot(across, None, paths, f"Bell curves of {inputs.names[j]}")


def _lead(focus: Focus, terms: Array) -> Panel:
    subject, priors = focus.subject, np.log(focus.subject.model.priors_)
    answer, rival = subject.names[focus.answer], subject.names[focus.rival]
    start = "how common each class is", priors[focus.answer] - priors[focus.rival]
    return Panel(
        f"Why {answer} rather than {rival}?",
        f"Each {'pixel' if subject.images else 'feature'} adds its own evidence, and the total "
        "decides.",
        parts.ledger(focus, start, terms),
        "Evidence is the natural logarithm of the ratio of the two curves' heights, so +2.30 "
        f"multiplies the odds of {answer} by ten.",
    )


def _scores(focus: Focus, evidence: Array) -> Panel:
    subject, priors = focus.subject, np.log(focus.subject.model.priors_)
    Z, P = focus.scores, focus.probabilities
    _, note = parts.leading_classes(focus, MOST_CLASSES)
    rows = (
        [subject.names[k], *map(signed, [priors[k], evidence[k].sum(), Z[k]]), chance(P[k])]
        for k in sorted(focus.ranking[:MOST_CLASSES], key=lambda k: -Z[k])
    )
    return Panel(
        "From evidence to probability",
        "A class's score is its prior plus the evidence of every feature, and the highest wins.",
        table(["Class", "Log prior", "+ Evidence", "= Score", "Probability"], rows),
        f"{note}The prior is the class's share of the training rows. "
        "Probabilities are in proportion to e to the power of the score.",
    )
