"""A comparison's figures, the best model first: as text for a table, and as numbers for a file."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import mlcore
from classlab.catalog.measures import MEASURES
from classlab.compare import scoring, verdict
from classlab.compare.comparison import Comparison
from classlab.compare.entries import IRIS_TABLE, Choice
from classlab.compare.scoring import Score
from classlab.experiment import Experiment
from classlab.experiment.imbalance import always
from classlab.figures.text import decimal, duration, percent
from mlcore.metrics import accuracy_interval

BLANK = "–"


def baseline_measures(rows: Experiment) -> dict[str, float]:
    """What always answering the commonest class gets on the judged rows, by each measure."""
    return scoring.measures(rows.judged[0].y, verdict.baseline(rows))


def records(
    comparison: Comparison, choices: Sequence[Choice], measure: str
) -> list[dict[str, Any]]:
    """Each finished model's figures. The measures are on the judged rows."""
    rows, done, found = comparison.rows, comparison.done(choices), []
    for choice in verdict.ranked(done, measure):
        score, twins = done[choice], verdict.Twins.of(choice, done)
        held = score.measures["accuracy"] if len(rows.held.y) else None
        low, high = (None, None) if held is None else accuracy_interval(held, len(rows.distinct))
        folds, others = comparison.folds.get(choice), [id for id in MEASURES if id != "accuracy"]
        found.append(
            {
                "model": choice.title,
                "training_accuracy": score.training_accuracy,
                "held_out_accuracy": held,
                "interval_low": low,
                "interval_high": high,
                "cross_validation_mean": folds and float(np.mean(folds["accuracy"])),
                "cross_validation_sd": folds and float(np.std(folds["accuracy"])),
                "log_loss": score.log_loss,
                "fit_seconds": score.fit_seconds,
                "predict_seconds": score.predict_seconds,
                "call": repr(comparison.call(choice)),
                "baseline_accuracy": mlcore.baseline_accuracy(rows.train.y, score.y),
                **{id: score.measures[id] for id in others},
                **{f"cross_validation_{id}": folds and _over_folds(folds[id])[0] for id in others},
                "agreement_with_twin": twins and float(twins.same.mean()),
                "twin_seconds_over_ours": twins and twins.speed,
                "stopped_before_converging": score.cut_short,
            }
        )
    return found


def table(
    comparison: Comparison, choices: Sequence[Choice], measure: str
) -> tuple[list[str], dict[Choice, list[str]], list[str]]:
    """A header, a line for each model, and the baseline's line. Models still to come are last."""
    rows, done = comparison.rows, comparison.done(choices)
    m, held = min(len(rows.train.y), scoring.SCORED_ROWS), len(rows.held.y)
    side, guess = "held out" if held else "training", baseline_measures(rows)
    columns: list[tuple[str, Callable[[Choice, Score], str], str]] = []

    def add(title: str, cell: Callable[[Choice, Score], str], baseline: str = BLANK) -> None:
        columns.append((title, cell, baseline))

    def add_measure(id: str) -> None:
        title = f"{MEASURES[id].title}, {side} ({len(rows.judged[0].y):,} rows)"
        add(title, lambda _, score: percent(score.measures[id]), percent(guess[id]))
        if id == "accuracy" and held:
            add(
                "Its 95% interval",
                lambda _, score: _interval(score.measures[id], len(rows.distinct)),
            )

    if comparison.is_lesson and not comparison.settings.columns:
        add("Published", lambda choice, _: percent(IRIS_TABLE.get(choice)))
    add_measure(measure)
    if any(choice in comparison.folds for choice in choices):
        title, folds = f"5-fold {MEASURES[measure].noun}, on unseen rows", comparison.folds
        add(title, lambda choice, _: _spread(folds[choice][measure]) if choice in folds else BLANK)
    for id in MEASURES:
        if id != measure and not comparison.is_lesson:
            add_measure(id)
    if held:
        commonest = percent(mlcore.baseline_accuracy(rows.train.y, rows.train.y))
        add(
            f"Accuracy, training ({m:,} rows)", lambda _, s: percent(s.training_accuracy), commonest
        )
    add(f"Log loss, {side}", lambda _, score: decimal(score.log_loss))
    add("Fit", lambda _, score: duration(score.fit_seconds))
    add("Predict", lambda _, score: duration(score.predict_seconds))

    titles, cells, baselines = zip(*columns, strict=True)
    order = choices if comparison.is_lesson else [*verdict.ranked(done, measure), *choices]
    lines = {
        c: [c.title, *(cell(c, done[c]) if c in done else BLANK for cell in cells)]
        for c in dict.fromkeys(order)
    }
    return ["Model", *titles], lines, [f"Baseline: {always(rows.train)}", *baselines]


def _interval(accuracy: float, m: int) -> str:
    low, high = accuracy_interval(accuracy, m)
    return f"{low * 100:.1f}–{high:.1%}"


def _over_folds(values: list[float]) -> tuple[float, float]:
    """The mean and standard deviation. A fold of only one class has no AUC, and is left out."""
    known = np.array(values)[np.isfinite(values)]
    return (float(known.mean()), float(known.std())) if len(known) else (np.nan, np.nan)


def _spread(values: list[float]) -> str:
    mean, deviation = _over_folds(values)
    return BLANK if np.isnan(mean) else f"{mean:.2%} ± {deviation * 100:.1f}"
