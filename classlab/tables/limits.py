"""How large a table may be."""

from mlcore.refusal import Refusal

MOST_BYTES = 500 * 2**20
MOST_UNPACKED = 1000 * 2**20
MOST_ROWS = 1_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 60_000_000  # All of MNIST has 55 million.
MOST_CLASSES = 200
MOST_SCORES = 30_000_000  # Rows × classes. Training holds about ten tables of that size.


def check_shape(rows: int, columns: int) -> None:
    _check(rows, MOST_ROWS, "rows")
    _check(columns, MOST_COLUMNS, "columns")
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    _check(cells, MOST_CELLS, "cells")


def check_scores(rows: int, classes: int) -> None:
    if rows * classes > MOST_SCORES:
        raise Refusal(
            f"{rows:,} rows of {classes:,} classes would not fit in memory: with so many "
            f"classes, the limit is {MOST_SCORES // classes:,} rows."
        )


def _check(count: int, most: int, what: str) -> None:
    if count > most:
        raise Refusal(f"The table has more than the limit of {most:,} {what}.")


def is_mostly_empty(cells: int, filled: int) -> bool:
    """Empty cells cost nothing in a file, but as much as any other once it is read."""
    return cells > 1_000_000 + 100 * filled


def check_filled(cells: int, filled: int) -> None:
    if is_mostly_empty(cells, filled):
        raise Refusal(
            f"Only {filled:,} of the table's {cells:,} cells are filled: delete the empty rows, "
            "and any stray cell far from the data."
        )
