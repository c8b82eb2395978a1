"""CSV files that open safely in a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from io import StringIO
from typing import Any

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
NUMBER = re.compile(r"[+-]?[$€£]?[.,]?\d[\d.,]*([eE][+-]?\d+| ?[%€])?")


def to_csv(header: Iterable[Any], rows: Iterable[Iterable[Any]], separator: str = ",") -> bytes:
    """UTF-8, with the mark that Excel needs to know it. None and NaN become empty cells."""
    text = StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    return f"'{value}" if FORMULA.match(value) and not NUMBER.fullmatch(value) else value
