"""What a run is given: its settings, and the rows that follow from them.

Downloaded scripts import `Settings`, `split_and_prepare` and `measure` from here.
"""

from classlab.experiment.measuring import measure
from classlab.experiment.notes import copies_note, has_wild_values, rarity_note
from classlab.experiment.rows import (
    Experiment,
    between,
    kept_rows,
    load,
    prepare,
    sample,
    split_and_prepare,
    start,
    training_shape,
)
from classlab.experiment.settings import Settings

__all__ = [
    "Experiment",
    "Settings",
    "between",
    "copies_note",
    "has_wild_values",
    "kept_rows",
    "load",
    "measure",
    "prepare",
    "rarity_note",
    "sample",
    "split_and_prepare",
    "start",
    "training_shape",
]
