"""A model's answers, beside the rows of the file that they belong to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from classlab.tables.safe_csv import to_csv
from classlab.tables.table import Column, Table, unique_names
from mlcore.arrays import Array


@dataclass(frozen=True, eq=False)
class Predictions:
    """One answer for each row of `table`."""

    table: Table
    labels: list[str]  # The class that the model answers for each row.
    classes: list[str]
    probabilities: Array  # Rows × classes.
    carried: list[Column]  # The columns that the model does not use, such as identifiers.
    warnings: dict[int, str]  # Why to doubt an answer, by its position in `labels`.
    notes: list[str]

    @property
    def confidence(self) -> list[float]:
        """The probability of each answer. Under a threshold, it need not be the row's highest."""
        column = {name: k for k, name in enumerate(self.classes)}
        answered = [column[label] for label in self.labels]
        return self.probabilities[range(len(answered)), answered].tolist()

    def to_csv(self, like_file: bool = False) -> bytes:
        """The file's own rows and columns, with the answers to their right.

        With `like_file`, a file of semicolons keeps them, and its decimal commas, so that the
        spreadsheet that saved it can open it.
        """
        added = ["prediction", "probability", *(f"P({name})" for name in self.classes)]
        added += ["warning"] * bool(self.warnings)
        *own, row = unique_names([*self.table.names, "row"])
        header = unique_names([row, *own, *added])
        rows = self._rows(len(header))
        if not (like_file and self.table.separator == ";"):
            return to_csv(header, rows)
        mark = self.table.mark or ","
        marked = ([str(v).replace(".", mark) if type(v) is float else v for v in r] for r in rows)
        return to_csv(header, marked, ";")

    def _rows(self, width: int) -> Iterator[list[Any]]:
        numbers, P = self.table.row_numbers.tolist(), self.probabilities.round(6).tolist()
        cells = zip(*(column.texts() for column in self.table.columns), strict=True)
        sure = [round(p, 6) for p in self.confidence]
        for i, (number, own) in enumerate(zip(numbers, cells, strict=True)):
            # Empty rows stay, so that a column of answers can be pasted beside the original.
            yield from ([""] * width for _ in range(number - numbers[i - 1] - 1 if i else 0))
            yield [number, *own, self.labels[i], sure[i], *P[i], self.warnings.get(i, "")][:width]
