"""Which of a table's first rows holds the names, and what its rows of data are like."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from statistics import median_high, multimode

from classlab.tables.clock import TIME
from classlab.tables.limits import check_shape
from classlab.tables.numerals import is_word, marks
from classlab.tables.readers.naming import are_names, is_usual_name
from classlab.tables.table import ABSENT
from classlab.tables.units import is_unit
from mlcore.refusal import Refusal

Row = list[str]
WIDE = 40  # Columns from each end, which are enough to judge by.
UNITS_ROW = re.compile(r"(units?|unités?|unidad(es)?|einheit(en)?|types?):?", re.IGNORECASE)
OF_ROWS = re.compile(r"(?i).*(name|\bid|_id)|pupil|student|no\.?|nr\.?|nom|nombre|sample")
ANSWER = ("Response", "Open-Ended Response")  # What SurveyMonkey writes under a question.
QUESTION = re.compile(r"Q\d[\w.]*")  # A survey's code, with the question in words below it.
YEAR = re.compile(r"(18|19|20)\d\d")
# An empty cell, the rule under a name in Markdown, or Qualtrics's key to a question.
NOTHING = re.compile(r'|-{3,}|:-+:?|-+:|\{"ImportId":.*')
PREAMBLE = 12  # Rows above a header.
DIGITS = re.compile(r"\d+")


class Head:
    """A table's first rows by their numbers. The later ones show what a row of data is like."""

    def __init__(self, rows: Sequence[Row]) -> None:
        check_shape(0, max(map(len, rows), default=0))
        stripped = (list(map(str.strip, row)) for row in rows)
        self.rows = {
            i: row for i, row in enumerate(stripped) if not all(map(NOTHING.fullmatch, row))
        }
        if not self.rows:
            raise Refusal("The file is empty.")
        written = list(self.rows.values())
        is_one_example = len(written) == 3 and _are_one_header(*written)
        self.body = body = written[2 if is_one_example else len(written) // 2 :]
        self.width = width = max(multimode(map(len, body)))
        self.numeric = []
        for j in _outer(width):
            cells = [row[j] for row in body[-15:] if j < len(row)]
            if count_numbers(cells) > count_words(cells):
                self.numeric.append(j)
        half = median_high(map(filled, body)) / 2
        self.full = [
            i for i, row in self.rows.items() if filled(row) > half and not self._is_comment(row)
        ] or list(self.rows)
        self.full = self._below_preamble()

    def below(self, i: int) -> list[Row]:
        return [row for k, row in self.rows.items() if k > i]

    def among_numbers(self, row: Row) -> Row:
        """A row's cells in the columns that hold numbers further down."""
        return [row[j] for j in self.numeric if j < len(row)]

    def header(self, first: bool = False) -> int | None:
        """The row of names: the fullest of those with words where the rows below have numbers.

        Of equals it is the last, or else the `first`.
        """
        for i in self.rows:
            if i <= self.full[0] and self._has_corner(i):
                return i
        wordy: list[int] = []
        run = 0  # Rows of numbers since the last of words.
        for i in self.full:
            cells = self._without_times(i)
            words, numbers = (
                count_words([c for c in cells if not ABSENT.fullmatch(c)]),
                count_numbers(cells),
            )
            named = words > numbers or (words == numbers > 0 and not self.repeats(i))
            if named and not (self.is_serial(i) or any(self._stands_under(i, h) for h in wordy)):
                wordy, run = [*wordy, i], 0
            elif (run := run + 1) == 3:
                break
        if wordy:
            order = wordy if first else wordy[::-1]
            best = max(order, key=self._merit)
            return next(i for i in wordy if sorted(self.rows[i]) == sorted(self.rows[best]))
        if self.numeric:
            at = self.full[0]
            return at if self._is_numbered(at) or self._is_header(at) else None
        at = max(self.full[:3], key=lambda i: filled(self.rows[i]) >= filled(self.body[-1]))
        if self._has_names_for_texts(at):  # All is text.
            return at
        return next((i for i in self.full[:2] if i < at and self._is_header(i)), None)

    def _without_times(self, i: int) -> Row:
        """A row's cells among numbers, but for any such as 2:37 in a column of other times."""
        row, rest = self.rows[i], [other for k, other in self.rows.items() if k != i]

        def is_value(j: int) -> bool:
            others = (other[j] for other in rest if j < len(other))
            return bool(TIME.fullmatch(row[j])) and any(map(TIME.fullmatch, others))

        return [row[j] for j in self.numeric if j < len(row) and not is_value(j)]

    def _merit(self, i: int) -> tuple[int, bool, bool]:
        row = self.rows[i]
        return count_names(row), any(map(is_usual_name, row)), not self.repeats(i)

    def names(self, at: int) -> Row:
        names = list(self.rows[at])
        # Programs write the names as a comment, above a matrix or below other comments.
        if len(self.numeric) == self.width or self.rows.get(at - 1, [""])[0].startswith("#"):
            names[0] = re.sub("^# (?!of )", "", names[0])
        if len(names) >= self.width or not any(any(row[len(names) :]) for row in self.body):
            return names
        rows = self.below(at)
        is_even = all(len(row) == self.width == len(names) + 1 for row in rows[:-1] or rows)
        if is_even and _distinct(rows) and not OF_ROWS.fullmatch(names[0]):
            return ["", *names]  # R writes no name above the row names.
        raise too_few_names(len(names), self.width)

    def names_on_two_rows(self, i: int, so_far: Row) -> Row:
        """Names from row i and the next, if one row alone leaves some missing or repeated.

        A merged cell such as "Sepal" stands above its first column only, and tells apart the
        repeated names below it, such as "length" and "width".
        """
        upper, lower = self.rows.get(i, []), self.rows.get(i + 1, [])
        units = {cell for cell in lower if cell and not count_names([cell])}
        pairs = zip(pairwise(upper), pairwise(lower), strict=False)
        is_merged = any(a and b in ("", a) and c and d and c != d for (a, b), (c, d) in pairs)
        if filled(upper) < 2 or (units and lower != so_far and not is_merged):
            return []
        names, group = [], ""
        for over, under in zip_longest(upper, lower, fillvalue=""):
            group, under = over or group, "" if over and under in ANSWER else under
            is_vague = under and (lower.count(under) > 1 or under in units)
            names.append(f"{group} {under}".strip() if is_vague else under or over)
        distinct = len(set(names) - {""})
        return names if len(set(so_far) - {"", *ANSWER}) < distinct == filled(names) else []

    def _stands_under(self, i: int, header: int) -> bool:
        """Whether a row with words for numbers, as a spoilt sample has, is data under `header`."""
        names, row = self.rows[header], self.rows[i]
        between = [self.rows.get(k, []) for k in range(header + 1, i)]
        if not all(between) or len(set(names) - {""}) < max(filled(row), filled(self.body[-1])):
            return False
        over, cells = self.among_numbers(names), self.among_numbers(row)
        if self.repeats(i) or count_numbers(cells) > count_numbers(over):
            return True
        if not all(map(str.islower, filter(is_word, cells))) or any(map(str.islower, over)):
            return False  # Remarks are told from names by their small letters.
        name = self.own_name(i)
        follows_data = any(count_numbers(self.among_numbers(other)) for other in between)
        return name.istitle() or (follows_data and bool(name or not self.texts(i)))

    def texts(self, i: int) -> list[int]:
        """The columns of text in which a row has a word."""
        row = self.rows[i]
        return [j for j in _outer(len(row)) if j not in self.numeric and is_word(row[j])]

    def own_name(self, i: int) -> str:
        """A row's cell in a column where every row below has a text of its own."""
        row, below = self.rows[i], self.below(i)
        own = (j for j in self.texts(i) if len({tuple(r[j : j + 1]) for r in below}) == len(below))
        return next((row[j] for j in own if not UNITS_ROW.fullmatch(row[j])), "")

    def is_serial(self, i: int) -> bool:
        """Whether a row is numbered as the last ones are, like S1 above S60, but not beside S2."""
        shape, *later = (
            [DIGITS.sub("0", cell) for cell in row] for row in (self.rows[i], *self.body[-3:])
        )
        numbered = (j for j in self.texts(i) if "0" in shape[j] and shape.count(shape[j]) == 1)
        alike = (all(other[j : j + 1] == [shape[j]] for other in later) for j in numbered)
        return len(self.below(i)) > 2 and any(alike)

    def _is_comment(self, row: Row) -> bool:
        marked = row[0].startswith(("#", "%", "```")) and len(row) != self.width
        cells = list(filter(None, row))  # Such as "Teacher:", a name, "Term:" and a season.
        is_form = len(cells) > 1 and all(c.endswith(":") != i % 2 for i, c in enumerate(cells))
        return marked or is_form or row[0].lower().startswith(("@attribute ", "@inputs "))

    def repeats(self, i: int) -> int:
        """How many of a row's words come again in their columns, as values do and names do not."""
        row = self.rows[i]
        below = [other for other in self.below(i) if other != row]
        words = [j for j in _outer(len(row)) if row[j] and j not in self.numeric]
        return sum(any(other[j : j + 1] == [row[j]] for other in below) for j in words)

    def _reads_as_names(self, i: int, columns: Iterable[int]) -> bool:
        row, below = self.rows[i], self.below(i)
        return are_names((row[j], [other[j] for other in below if j < len(other)]) for j in columns)

    def _has_names_for_texts(self, i: int) -> bool:
        """Whether a row is like a header, apart from its cells above numbers."""
        texts = [j for j in _outer(len(self.rows[i])) if j not in self.numeric]
        return not self.repeats(i) or self._reads_as_names(i, texts)

    def _is_header(self, i: int) -> bool:
        return len(self.below(i)) > 2 and self._reads_as_names(i, _outer(len(self.rows[i])))

    def _below_preamble(self) -> list[int]:
        """The full rows, without any like "Year,2024" that an empty row parts from a header."""
        for at in (i for i in self.full[1:PREAMBLE] if i - 1 not in self.rows):
            names, above = self.rows[at], [row for i, row in self.rows.items() if i < at]
            are_pairs = 1 < len(above) < 5 and filled(names) == 2 and not self.repeats(at)
            are_other = max(map(filled, above)) < filled(names) or are_pairs
            if are_other and sorted(names) not in map(sorted, above) and self._is_header(at):
                return self.full[self.full.index(at) :]
        return self.full

    def _has_corner(self, i: int) -> bool:
        """R and pandas leave the corner above the row names empty."""
        names, below = self.rows[i], self.below(i)[:20]
        if names[0] or not len(set(names)) == len(names) == self.width > 1 or not _distinct(below):
            return False
        first = [row[0] for row in below]
        return first[:2] in (["0", "1"], ["1", "2"]) or count_words(first) == len(first) > 2

    def _is_numbered(self, i: int) -> bool:
        """Whether a row of numbers names the columns: 0, 1, 2, … or, beside a word, any series."""
        row, below = self.rows[i], self.below(i)
        values = [float(cell) for cell in row if re.fullmatch(r"\d+(\.\d+)?", cell)]
        steps = {b - a for a, b in pairwise(values)}
        if self._names_years(i):
            return True
        if not self._has_names_for_texts(i) or self.is_serial(i):
            return False
        words = [j for j, cell in enumerate(row) if is_word(cell)]
        if any(is_usual_name(row[j]) for j in words) and len(below) > 2:
            return True
        if not steps or min(steps) <= 0 <= max(steps) or len(values) < self.width - 3:
            return False
        if steps == {1} and values[0] == 0 and "0" in row:
            whole = all(cell.isdecimal() for other in below for cell in other)
            return bool(words) or len(values) > 4 or (len(values) > 2 and not whole)
        few = any(len({tuple(r[j : j + 1]) for r in below}) <= len(below) / 4 for j in words)
        return few and len(values) > 2

    def _names_years(self, i: int) -> bool:
        """Whether a row's numbers are different years, above columns that hold other numbers."""
        cells = [cell for cell in self.among_numbers(self.rows[i]) if not is_word(cell)]
        below = [cell for row in self.below(i)[:20] for cell in self.among_numbers(row)]
        years = all(map(YEAR.fullmatch, cells)) and len(set(cells)) == len(cells) > 0
        like_them = sum(bool(YEAR.fullmatch(cell)) for cell in below)
        enough = len(cells) > 1 or len(self.texts(i)) > 1
        return years and enough and like_them < len(below) / 5 and self._has_names_for_texts(i)


def too_few_names(names: int, width: int) -> Refusal:
    return Refusal(
        f"The header has {names:,} names but the rows have {width:,} values: name every column, "
        "and put quotes around any value that holds the separator."
    )


def _are_one_header(upper: Row, lower: Row, example: Row) -> bool:
    """Whether the lower row holds units or questions, or completes missing or repeated names."""
    is_partial = len(set(upper[1:]) - {""}) < len(upper) - 1
    are_codes = any(map(QUESTION.fullmatch, upper)) and count_numbers(example) > 0
    are_codes &= len(set(lower)) == len(lower) and not any(map(ABSENT.fullmatch, lower))
    return not count_numbers(lower) and (is_partial or are_codes or not count_names(lower))


def _outer(width: int) -> list[int]:
    return [j for j in range(width) if not WIDE <= j < width - WIDE]


def filled(row: Row) -> int:
    return len(row) - row.count("")


def count_names(row: Row) -> int:
    """How many cells could be names. Units often come in brackets, and surveys add JSON."""
    return len({cell for cell in row if cell[:1] not in "([{" and not is_unit(cell)})


def count_numbers(cells: Row) -> int:
    return sum(bool(marks(cell)) for cell in cells)


def count_words(cells: Row) -> int:
    return sum(map(is_word, cells))


def _distinct(rows: list[Row]) -> bool:
    """Whether the first column could name these rows."""
    return len({row[0] for row in rows}) == len(rows)
