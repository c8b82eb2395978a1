"""A run's figures, for the page and for the report."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import Experiment, sample
from classlab.figures import charts, pictures, text, tiles
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT, TRAINING, colour
from classlab.figures.templates import render
from classlab.figures.text import decimal, duration, percent
from classlab.runs.naming import steps
from classlab.runs.record import Point, Run
from classlab.tables import to_csv
from classlab.tables.wording import count
from mlcore.models.linear import is_logistic_regression

BASELINE = "baseline: the commonest class"
MOST_POINTS, MOST_TILES = 250, 25


def thinned(run: Run) -> tuple[Point, ...]:
    """Evenly spaced points of a long history, always with the last."""
    return run.history[: -1 : 1 + len(run.history) // MOST_POINTS] + run.history[-1:]


def _line(run: Run, figure: str, name: str, hue: str, dashed: bool = False) -> Line:
    points = thinned(run)
    return Line(name, [p.epoch for p in points], [getattr(p, figure) for p in points], hue, dashed)


def curves(run: Run, figure: str) -> list[Line]:
    """The "loss" or the "accuracy" by step, on training rows and on held-out rows."""
    lines = [_line(run, figure, "Training", TRAINING, dashed=bool(run.held_rows))]
    if run.held_rows:
        lines.append(_line(run, f"held_{figure}", "Held out", HELD_OUT))
    return lines + charts.baseline(lines[0].x, run.baseline if figure == "accuracy" else None)


def charted(run: Run) -> dict[str, str]:
    """The figures that are worth a chart, with their titles. Only a gradient lowers a loss."""
    if not isinstance(model := run.settings.make_model(), mlcore.Classifier):
        return {"accuracy": "Accuracy"}
    # A sigmoid for each class makes a loss for each class, and they are added up.
    summed = model.loss.independent and not is_logistic_regression(model, run.classes)
    return {"loss": "Summed loss" if summed else "Loss", "accuracy": "Accuracy"}


class StepAxis(NamedTuple):
    """What a run's steps are called on a chart, and how they are spaced."""

    title: str
    log: bool = False
    shared: bool = True  # If the runs count different things, each is drawn from 0 to 100%.


def step_axis(*runs: Run) -> StepAxis:
    """The axis along which these runs' steps are drawn."""
    if len({run.step_name for run in runs}) > 1:
        return StepAxis("Progress through each run (%)", shared=False)
    kind = runs[0].settings.kind
    if kind.counts_examples:
        return StepAxis("Examples learnt from", log=True)
    return StepAxis(runs[0].step_name.capitalize() + "s" * (not kind.by_gradient))


def overlay(runs: Sequence[Run], figure: str, held: bool) -> list[Line]:
    """A line for each run. Colour and style follow its place in the list, so no two are alike."""
    figure, lines = f"held_{figure}" if held else figure, []
    for i, run in enumerate(runs):
        line = _line(run, figure, f"#{run.number}", colour(i), i % 3 == 1)
        scale = 1 if step_axis(*runs).shared else 100 / (run.history[-1].epoch or 1)
        lines.append(line._replace(x=np.multiply(line.x, scale), dotted=i % 3 == 2))
    return lines


def legend(lines: Sequence[Line], names: Sequence[str]) -> str:
    """A key that charts can share. Unlike a chart's own, it wraps, and follows the text's size."""
    return render("runs/legend.html", keys=zip(names, lines, strict=True))


def headline(run: Run, point: Point | None) -> str:
    """The large figures of one step, each with the rows that it was measured on."""
    unit, by_gradient = run.step_name, run.settings.kind.by_gradient
    if point is None:
        names = [f"{unit}s", "training accuracy", "held-out accuracy", BASELINE]
        names += ["cost J"] * by_gradient
        return text.headline(*(("–", name) for name in [*names, "training time"]))
    scope = run.scope_of(point)

    def on(m: float, most: float, side: str) -> str:
        rows = count(round(min(m, most)), f"{side} row")
        return f"right on a sample of {rows}" if m > most else f"right on {rows}"

    held = on(run.held_rows, scope.most_held, "held-out") if run.held_rows else "no rows held out"
    optimum = " to arrive at the optimum" * (run.outcome == "optimum" and point is run.history[-1])
    done, _, unit = steps(point.epoch, unit).partition(" ")
    return text.headline(
        (done, unit + optimum),
        (percent(point.accuracy), on(min(run.rows, scope.learnt), scope.most_training, "training")),
        (percent(point.held_accuracy), held),
        (percent(run.baseline), BASELINE),
        *[(decimal(point.cost), "cost J, with the penalty")] * by_gradient,
        (duration(point.seconds), "training time"),
    )


class Column(NamedTuple):
    """One of a step's figures, as a table and a spreadsheet show it."""

    title: str
    csv_name: str
    show: Callable[[Any], str]
    by_gradient: bool = False  # It means something only for a model that lowers a cost.


COLUMNS = {
    "seconds": Column("Time", "seconds", duration),
    "cost": Column("Cost J", "cost", decimal, by_gradient=True),
    "loss": Column("Training loss", "training_loss", decimal, by_gradient=True),
    "accuracy": Column("Training accuracy", "training_accuracy", percent),
    "held_loss": Column("Held-out loss", "held_out_loss", decimal, by_gradient=True),
    "held_accuracy": Column("Held-out accuracy", "held_out_accuracy", percent),
}


def _columns(run: Run) -> dict[str, Column]:
    by_gradient = run.settings.kind.by_gradient
    return {name: c for name, c in COLUMNS.items() if by_gradient or not c.by_gradient}


def step_table(run: Run, points: Sequence[Point], height: int = 0) -> str:
    """A row for each of these points, latest first. Time is counted from the start."""
    columns = _columns(run)
    columns["seconds"] = columns.pop("seconds")  # It matters least, so it comes last.
    rows = (
        [f"{round(p.epoch, 2):g}", *(c.show(getattr(p, name)) for name, c in columns.items())]
        for p in reversed(points)
    )
    return text.table([step_axis(run).title, *(c.title for c in columns.values())], rows, height)


def history_csv(run: Run) -> bytes:
    columns = _columns(run)
    rows = [[p.epoch, *(getattr(p, name) for name in columns)] for p in run.history]
    return to_csv([run.step_name, *(column.csv_name for column in columns.values())], rows)


@lru_cache(2)  # It is painted again and again while a run gets ready.
def some_examples(data: mlcore.Dataset) -> tuple[str, Markup]:
    """A title and a picture for before any training: a few images, with their labels."""
    some = data.take(sample(len(data.y), MOST_TILES - 1))
    names, images = [data.class_names[k] for k in some.y], pictures.sources(some, slice(None))
    return "A few of the examples, with their labels", tiles.tiles(
        images, names, columns=6, size=110
    )


def some_answers(pipeline: mlcore.Pipeline, rows: Experiment) -> tuple[str, str]:
    """A title and a picture that suit any model of images: a few of them, with its answers."""
    data, X = rows.judged
    some = sample(len(data.y), MOST_TILES - 1)
    said = pipeline.model.predict(X[some])
    names, pairs = data.class_names, zip(data.y[some], said, strict=True)
    captions = [f"{names[k]} ✓" if k == j else f"{names[k]} → {names[j]}" for k, j in pairs]
    grid = tiles.tiles(pictures.sources(data, some), captions, columns=6, size=110)
    return "Its answers for a few examples. A mistake says label → answer.", grid


def summary(runs: Mapping[str, Run]) -> str:
    rows = (
        [
            name,
            run.outcome,
            steps(p.epoch, run.step_name),
            percent(p.accuracy),
            percent(p.held_accuracy),
            percent(run.baseline),
            decimal(p.cost if run.settings.kind.by_gradient else None),
            duration(p.seconds),
        ]
        for name, run in runs.items()
        for p in run.history[-1:]
    )
    header = ["Run", "Ended", "After", "Training", "Held out", "Baseline", "Cost J", "Time"]
    return text.table(header, rows, height=300)
