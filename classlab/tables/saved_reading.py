"""How a training file was written. A model keeps this, to read new files in the same way."""

from typing import Any, Literal, cast

import msgspec
import numpy as np

from classlab.tables.clock import has_seconds
from classlab.tables.dates import DAY_AND_MONTH
from classlab.tables.decisions import COPY, NUMBER, Decisions
from classlab.tables.table import Column, Table
from classlab.tables.units import split_name
from mlcore import Classifier, Dataset, Pipeline
from mlcore.arrays import Array
from mlcore.data.datasets import MISSING_CODES
from mlcore.data.wild_cells import CODES
from mlcore.refusal import Refusal

KEY = "table_reading"  # In a pipeline's notes.
TAIL = 3  # Different wild values, apart from codes such as 999.
FAR = 1.5  # Times the width of the training range, beyond either end of it.


class Notation(msgspec.Struct, frozen=True, omit_defaults=True):
    """How one column of numbers was written, and the range of its values without wild cells."""

    low: float = 0.0
    high: float = 0.0
    mark: Literal[".", ","] = "."
    whole: bool = False
    unit: str = ""
    date_order: str = ""
    in_shares: bool = False
    missing_code: float | None = None  # Such as -999.
    clock: bool = False
    extremes: tuple[float, float] | None = None  # The range with the wild cells, if there were any.
    long_tail: bool = False  # Whether those had too many different values to be slips.
    has_seconds: bool = False  # Whether any of its times did.
    any_order: bool = False  # Whether its dates, like 2024-03-01, showed no order for 1/3/24.

    @property
    def form(self) -> str:
        """As that of a `Column`."""
        return "date" if self.date_order else "time" * self.clock

    def ranging(self, low: float, high: float) -> "Notation":
        """The same way of writing, for other values."""
        return msgspec.structs.replace(self, low=low, high=high, extremes=None, long_tail=False)

    @property
    def counts_percent(self) -> bool:
        """Whether a cell such as 93% would have been 93 in this column, and not 0.93."""
        return self.high > 2 and not self.in_shares

    def is_far(self, values: Array) -> Array:
        """Which values lie far outside the range."""
        width = self.high - self.low
        far = (values > self.high + FAR * width) | (values < self.low - FAR * width)
        if self.low > width / 20:  # 85 is far below 12,000, however wide the range.
            far |= values < self.low / 4
        if self.in_shares and self.high <= 1:  # So is 2 far above 90%.
            far |= values >= 2
        return far & (width > 0)


class Reading(msgspec.Struct, frozen=True, omit_defaults=True):
    """A training file's columns in their order, and how its text and numbers were written."""

    columns: list[str] = []
    labels: list[str] = []  # The label's column, or its one-hot columns.
    copies: list[str] = []  # The label under other names, which a new file will lack too.
    features: list[str] = []
    numbers: dict[str, Notation] = {}
    encoding: str | None = None  # Where it was an older one.


def notes_for_model(table: Table, decisions: Decisions) -> dict[str, Any]:
    if decisions.pixels:
        return {
            "label": decisions.label,
            "pixels": [len(decisions.features), decisions.pixels.order],
        }
    reading = Reading(
        table.names,
        decisions.one_hot or [decisions.label or ""],
        [name for name, why in decisions.reasons.items() if why == COPY],
        decisions.features,
        {name: _notation(table[name]) for name, use in decisions.uses.items() if use == NUMBER},
        table.encoding,
    )
    return {"label": decisions.label} | as_notes(reading)


def as_notes(reading: Reading) -> dict[str, Any]:
    codes = {name: one.missing_code for name, one in reading.numbers.items() if one.missing_code}
    return {KEY: msgspec.to_builtins(reading)} | ({MISSING_CODES: codes} if codes else {})


def reading_of(model: Classifier | Pipeline) -> Reading:
    """The reading that a model keeps. One without it knows at most the name of its label."""
    notes = model.notes if isinstance(model, Pipeline) else {}
    if KEY not in notes:
        return Reading(labels=[str(notes["label"])] if "label" in notes else [])
    try:
        return msgspec.convert(notes[KEY], Reading)
    except msgspec.ValidationError:
        raise Refusal("The model's record of its training file is damaged.") from None


def notation_in(data: Dataset, column: int) -> Notation | None:
    """How a column's numbers were written, if they came from a file."""
    try:
        return msgspec.convert(data.notes[KEY]["numbers"][data.feature_names[column]], Notation)
    except (LookupError, TypeError, msgspec.ValidationError):  # Notes may hold anything.
        return None


def form_in(data: Dataset, column: int) -> str:
    """What a column's numbers stood for in its file, as `Column.form` says."""
    return notation.form if (notation := notation_in(data, column)) else ""


def _notation(column: Column) -> Notation:
    wild = column.wild_rows
    low, high = (Column("", np.delete(column.numbers, wild)) if len(wild) else column).extent
    unit = column.units[0] if column.units and not column.mixed_units else ""
    unit = unit or split_name(column.name)[1]
    whole, code = bool(column.whole), column.missing_code
    mark = cast(Literal[".", ","], column.mark)
    written = mark, whole, unit, column.date_order, column.in_shares, code, column.clock
    beyond = np.setdiff1d(column.numbers[wild], [] if code is None else [code])
    extremes = (min(low, float(beyond[0])), max(high, float(beyond[-1]))) if len(beyond) else None
    long_tail = len(np.setdiff1d(beyond, CODES)) >= TAIL
    with_seconds = column.clock and has_seconds(column.present)
    any_order = bool(column.date_order) and not any(map(DAY_AND_MONTH.match, column.texts(200)))
    return Notation(low, high, *written, extremes, long_tail, with_seconds, any_order)
