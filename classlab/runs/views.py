"""A run's figures, for the page and for the report."""

from collections.abc import Mapping, Sequence

import numpy as np

import mlcore
from classlab.figures import matrix, text, tiles
from classlab.figures.charts import Line
from classlab.figures.colours import HELD_OUT, TRAINING, colour
from classlab.figures.templates import render
from classlab.figures.text import decimal, duration, percent
from classlab.runs.record import Point, Run
from classlab.tables import to_csv
from mlcore.arrays import Array

MOST_POINTS, MOST_TILES = 250, 25


def thinned(run: Run) -> tuple[Point, ...]:
    """Evenly spaced points of a long history, always with the last."""
    return run.history[: -1 : 1 + len(run.history) // MOST_POINTS] + run.history[-1:]


def _line(run: Run, figure: str, name: str, hue: str, dashed: bool = False) -> Line:
    points = thinned(run)
    return Line(name, [p.epoch for p in points], [getattr(p, figure) for p in points], hue, dashed)


def curves(run: Run, figure: str) -> list[Line]:
    """The "loss" or the "accuracy" by epoch, on training rows and on held-out rows."""
    lines = [_line(run, figure, "Training", TRAINING, dashed=bool(run.held_rows))]
    return [*lines, _line(run, f"held_{figure}", "Held out", HELD_OUT)] if run.held_rows else lines


def loss_title(run: Run) -> str:
    """A sigmoid for each class makes a loss for each class, and they are added up."""
    return "Summed loss" if run.settings.make_model().loss.independent else "Loss"


def overlay(runs: Sequence[Run], figure: str, held: bool) -> list[Line]:
    """A line for each run. Colour and style follow its place in the list, so no two are alike."""
    figure = f"held_{figure}" if held else figure
    return [
        _line(run, figure, f"#{run.number}", colour(i), i % 3 == 1)._replace(dotted=i % 3 == 2)
        for i, run in enumerate(runs)
    ]


def overlay_legend(lines: Sequence[Line], names: Sequence[str]) -> str:
    """Every run's whole name, which a chart's own legend has no room for."""
    return render("runs/legend.html", keys=zip(names, lines, strict=True))


def headline(run: Run, point: Point | None) -> str:
    if point is None:
        names = ("epoch", "training accuracy", "held-out accuracy", "cost J", "training time")
        return text.headline(*(("–", name) for name in names))
    exact = run.outcome != "running" and point is run.history[-1]

    def on(m: int, side: str) -> str:
        whole = exact or (m <= run.curve_rows and point.epoch % 1 == 0)
        return f"on {m:,} {side} rows" if whole else f"on some {side} rows"

    held = on(run.held_rows, "held-out") if run.held_rows else "no rows held out"
    return text.headline(
        (
            f"{round(point.epoch, 2):g}",
            f"epoch{', the optimum' * (exact and run.outcome == 'optimum')}",
        ),
        (percent(point.accuracy), on(run.rows, "training")),
        (percent(point.held_accuracy), held),
        (decimal(point.cost), "cost J, with the penalty"),
        (duration(point.seconds), "training time"),
    )


def epochs(points: Sequence[Point], height: int = 0) -> str:
    """A row for each of these points, latest first. Time is counted from the start."""
    rows = (
        [
            f"{round(p.epoch, 2):g}",
            decimal(p.cost),
            decimal(p.loss),
            percent(p.accuracy),
            decimal(p.held_loss),
            percent(p.held_accuracy),
            duration(p.seconds),
        ]
        for p in reversed(points)
    )
    header = ["Epoch", "Cost J", "Training loss", "Training accuracy"]
    return text.table([*header, "Held-out loss", "Held-out accuracy", "Time"], rows, height)


def history_csv(run: Run) -> bytes:
    header = ["epoch", "seconds", "cost", "training_loss", "training_accuracy"]
    return to_csv([*header, "held_out_loss", "held_out_accuracy"], run.history)


def weights(pipeline: mlcore.Pipeline) -> tuple[str, str]:
    """What the first layer's weights are, and a picture of them."""
    model = pipeline.model
    Theta, linear = model.unpack(model.theta_)[0], len(model.shapes_) == 1
    units = list(pipeline.classes_) if linear else [f"unit {i + 1}" for i in range(len(Theta))]
    if pipeline.features:
        inputs = ["bias", *pipeline.features.output_names]
        return "Weights", matrix.weights(Theta, units, inputs)
    if isinstance(model, mlcore.ConvNet):
        apart = np.pad(model.filters_, ((0, 0), (1, 0), (1, 0)))
        return "First filters", tiles.tiles(map(tiles.signed, apart), columns=7, size=90)
    images = mlcore.as_images(Theta[:MOST_TILES, 1:])
    if linear:
        grid = tiles.tiles(map(tiles.signed, images), units, columns=4, size=120)
        return "Class weights", grid
    title = f"{len(images)} of {len(Theta)} units"
    return title, tiles.tiles(map(tiles.signed, images), columns=5, size=100)


def per_class(counts: Array, names: Sequence[str]) -> str:
    precision, recall = mlcore.precision_recall(counts)
    rows = (
        [names[k], f"{counts[k].sum():,}", percent(precision[k], 1), percent(recall[k], 1)]
        for k in np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
    )
    return text.table(["Class", "Examples", "Precision", "Recall"], rows, height=420)


def summary(runs: Mapping[str, Run]) -> str:
    rows = (
        [
            name,
            run.outcome,
            f"{round(p.epoch, 2):g}",
            percent(p.accuracy),
            percent(p.held_accuracy),
            decimal(p.cost),
            duration(p.seconds),
        ]
        for name, run in runs.items()
        for p in run.history[-1:]
    )
    header = ["Run", "Ended", "Epochs", "Training", "Held out", "Cost J", "Time"]
    return text.table(header, rows, height=300)
