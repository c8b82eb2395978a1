"""A training history in a notebook: the loss and the accuracy, step by step."""

from collections.abc import Iterable, Sequence

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import sample
from classlab.figures import axes, text
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT, TRAINING
from classlab.figures.templates import render
from classlab.inside import parts
from classlab.inside.subject import Panel
from classlab.notebook import given
from classlab.notebook.figure import Figure, figure, panels, paragraph
from classlab.notebook.given import Rows
from classlab.runs import naming
from mlcore.arrays import Array, as_rows
from mlcore.data.examples import Examples
from mlcore.refusal import Refusal

MOST_STEPS, MOST_SCORED = 64, 2000
MARGIN = 0.05  # Of an axis, left free at each end.
SOARING = 5  # A loss that rises to this many times its start is drawn in powers of ten.


def draw_history(steps: Iterable[mlcore.Step], held: Rows | None = None) -> Figure:
    """The steps of `mlcore.train`, or a list of them. `held` rows are as the model takes them."""
    kept, ending = _thinned(steps)
    model = kept[-1].model
    sides = [("training", TRAINING, kept[-1].examples)]
    if held is not None:
        sides.append(("held-out", HELD_OUT, _examples(held, model)))
    x, losses, accuracies, scores = [step.epoch for step in kept], [], [], []
    for name, hue, examples in sides:
        some = examples.take(sample(m := len(examples.y), MOST_SCORED))
        loss, accuracy = np.transpose([_measure(step.model, some) for step in kept])
        dashed = hue == TRAINING and held is not None
        losses.append(Line(f"{name} rows", x, loss, hue, dashed))
        accuracies.append(Line(f"{name} rows", x, accuracy, hue, dashed))
        of = f"a sample of {len(some.y):,} of the " * (m > MOST_SCORED)
        scores.append((text.percent(accuracy[-1]), f"on {of}{m:,} {name} rows"))
    unit = model.step_name
    shown = [Panel("Accuracy", "", _chart(accuracies, unit, "Accuracy", ".0%", 0.01))]
    if isinstance(model, mlcore.Classifier):  # Only a gradient lowers a loss.
        note = "It leaves out the penalty, so that both sides compare fairly."
        shown.insert(0, Panel("Loss", "", _loss_chart(losses, unit), note))
    reached = naming.steps(x[-1], unit)
    number, _, units = reached.partition(" ")
    headline = text.headline((number, units), *scores)
    return figure(f"training for {reached}", headline, ending and paragraph(ending), panels(shown))


def _thinned(steps: Iterable[mlcore.Step]) -> tuple[list[mlcore.Step], str]:
    """Evenly spaced steps with the last, and why they ended if that was too soon."""
    wanted = "Give the steps of training, as in draw_history(mlcore.train(model, X, y))."
    if not isinstance(steps, Iterable):
        raise Refusal(wanted)
    kept: list[mlcore.Step] = []
    stride, last, ending = 1, None, ""
    try:
        for i, last in enumerate(steps):
            if not isinstance(last, mlcore.Step):
                raise Refusal(wanted)
            kept += [last] * (i % stride == 0)
            if len(kept) > MOST_STEPS:
                kept, stride = kept[::2], 2 * stride
    except mlcore.Diverged as error:
        if last is None:
            raise
        ending = str(error)
    if last is None:
        raise Refusal("There are no steps left: to draw them twice, keep list(mlcore.train(…)).")
    return kept + [last] * (kept[-1] is not last), ending


def _examples(rows: Rows, model: mlcore.Model) -> Examples:
    """Held-out rows, with their classes numbered as the model's are."""
    if isinstance(rows, mlcore.Dataset):
        if rows.categories or rows.pictured:
            raise Refusal("Prepare these rows first, as in (pipeline.prepare(held), held.y).")
        by_name = model.classes_.dtype.kind in "OU"
        rows = rows.X, np.array(rows.class_names)[rows.y] if by_name else rows.y
    X, labels = given.pair(rows)
    if not np.isin(labels, model.classes_).all():
        raise Refusal("The held-out rows have a class that the training rows lack.")
    X = as_rows(given.in_columns_of(model, X), model.keeps_sparse)
    return Examples(X, np.searchsorted(model.classes_, labels))


def _measure(model: mlcore.Model, examples: Examples) -> tuple[float, float]:
    Z = model.class_scores(examples.X)
    return model.mean_loss(Z, examples.y), float(np.mean(Z.argmax(axis=1) == examples.y))


def _loss_chart(lines: Sequence[Line], unit: str) -> Markup:
    if not any(max(line.y) > SOARING * line.y[0] for line in lines):
        return _chart(lines, unit, "Loss", ".4g")
    powers = [line._replace(y=np.log10(np.maximum(line.y, 1e-3))) for line in lines]
    return _chart(powers, unit, "log₁₀ of the loss", ".4g")


def _chart(lines: Sequence[Line], unit: str, name: str, form: str, step: float = 0) -> Markup:
    across = _axis(f"{unit.capitalize()}s", np.array(lines[0].x), ",.12g")._replace(least_step=1)
    up = _axis(name, np.concatenate([line.y for line in lines]), form)._replace(least_step=step)
    strokes = []
    for line in lines:
        spots = np.column_stack([across.share(np.array(line.x)), up.share(np.array(line.y))])
        spots = spots[np.isfinite(spots).all(axis=1)]
        strokes.append(parts.Stroke(axes.line(spots), line.colour, 2.5, line.dashed))
        strokes.append(parts.Stroke(axes.marks(spots[-1:]), line.colour, 8))
    plot = parts.plot(across, up, strokes, f"{name} at each {unit}")
    return plot + render("runs/legend.html", keys=[(line.name, line) for line in lines])


def _axis(name: str, values: Array, form: str) -> Axis:
    low, high = np.min(finite := values[np.isfinite(values)]), np.max(finite)
    margin = MARGIN * (high - low or high or 1)
    return Axis(name, low - margin, high + margin, form=form)
