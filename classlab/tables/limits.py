"""How large a table may be."""

from mlcore.archive import Refusal

MOST_BYTES = 500 * 2**20
MOST_UNPACKED = 1000 * 2**20
MOST_ROWS = 1_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 110_000_000
MOST_CLASSES = 200


def check_shape(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise Refusal(f"The table has more than the limit of {most:,} {what}.")
