"""What `classlab train` warns of: anything that makes its accuracy mean less than it seems to."""

from typing import Literal, TypedDict

import mlcore
from classlab import catalog, experiment, tables
from classlab.diagnosis.causes import FEW_HELD_ROWS
from classlab.experiment.imbalance import against_baseline, always, misses, untested
from classlab.experiment.notes import outvoted
from classlab.experiment.settings import Settings
from classlab.tables import remarks
from classlab.tables.decisions import COPY, LEAVE_OUT, NUMBER
from classlab.tables.wording import count, quoted
from mlcore.arrays import Array

Kind = Literal[
    "leak",
    "leak_left_out",
    "copies",
    "skipped",
    "no_network",
    "wild_cells",
    "doubtful_class",
    "letter_case",
    "rare_class",
    "untested_class",
    "too_many_neighbours",
    "baseline",
    "too_few_rows",
    "not_converged",
]


class Caution(TypedDict):
    """One entry of `warnings` in the JSON."""

    kind: Kind
    text: str


def of_table(
    table: tables.Table, decisions: tables.Decisions, data: mlcore.Dataset, settings: Settings
) -> list[Caution]:
    uses = decisions.uses
    numbers = [table[name] for name in decisions.features if uses[name] == NUMBER]
    leaks = [n for n, why in decisions.reasons.items() if why == COPY and uses.get(n) == LEAVE_OUT]
    wild = [] if data.images else remarks.wild_cells(numbers, table.row_numbers)
    return [
        *_each("leak", *decisions.warnings.values()),
        *_each("leak_left_out", f"Left out {quoted(leaks, 10)}: {COPY}." * bool(leaks)),
        *_each("copies", experiment.copies_note(data, settings)),
        *_each("wild_cells", *wild),
        *_each("doubtful_class", remarks.doubtful_class(decisions.label_column(table))),
        *_each("letter_case", *remarks.doubtful_case(decisions.left_to_guess(table))),
    ]


def of_pictures(
    skipped: list[str], no_network: list[str], data: mlcore.Dataset, settings: Settings
) -> list[Caution]:
    copies = _each("copies", experiment.copies_note(data, settings))
    return [*_each("skipped", *skipped), *_each("no_network", *no_network), *copies]


def of_model(
    model: mlcore.Model, settings: Settings, rows: experiment.Experiment, y: Array, said: Array
) -> list[Caution]:
    """`said` are its answers for the judged rows, whose classes are y."""
    held = len(rows.held.y)
    side = "held-out" if held else "training"
    score, baseline = against_baseline(rows.train, y, said, model.class_weight is not None)
    guessing = score <= baseline and len(set(y.tolist())) > 1  # On one class, none can do better.
    constant = outvoted(settings, len(rows.y))
    few = f"With only {count(held, 'row')} held out, the accuracy is largely luck."
    unfinished = _ended_early(model, settings.kind, len(rows.y))
    return [
        *_each("too_many_neighbours", constant),
        *_each("rare_class", "" if constant else misses(rows.train, y, said, side)),
        *_each("untested_class", untested(rows.train, rows.held.y)),
        *_each("baseline", f"It is no better on {side} rows than {always(rows.train)}." * guessing),
        *_each("too_few_rows", few * (0 < held < FEW_HELD_ROWS)),
        *_each("not_converged", "The solver ended before it had converged." * unfinished),
    ]


def _ended_early(model: mlcore.Model, kind: catalog.Kind, m: int) -> bool:
    if isinstance(model, mlcore.Classifier):
        plan = model.plan(m)
        if plan.optimizer != "lbfgs":  # Plain descent is meant to run for its epochs.
            return False
        if model.epochs_ >= plan.epochs:
            return not model.converged_
    return kind.ending(model) == "stalled"


def _each(kind: Kind, *texts: str) -> list[Caution]:
    return [Caution(kind=kind, text=text) for text in texts if text]
