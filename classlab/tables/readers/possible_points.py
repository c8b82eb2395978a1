"""What a gradebook's columns are marked out of. It counts as a unit: 19 under 50 is like 19/50."""

import re

from classlab.tables.readers.first_rows import Row

TOTAL = r"([1-9]\d*)(?:[.,]0+)?"
BARE = re.compile(TOTAL)
WORDED = re.compile(
    rf"(?i)\(?(?:(?:/|out of|sur|von|max\.?) ?{TOTAL}|{TOTAL} ?(?:pts|points|marks|punkte))\.?\)?"
)


def points_in(row: Row, is_titled: bool) -> Row:
    """Each cell as "/50" or "". A bare number counts only if the row's title says what it is."""
    found = (WORDED.fullmatch(cell) or (is_titled and BARE.fullmatch(cell)) for cell in row)
    return [f"/{max(match.groups(''))}" if match else "" for match in found]
