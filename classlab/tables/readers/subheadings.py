"""The rows between the names and the data: units, hints, dates, weights and possible points."""

import re

from classlab.tables.numerals import is_word
from classlab.tables.readers.first_rows import ANSWER, Head, count_names, count_numbers, count_words
from classlab.tables.readers.titles import ABOUT_COLUMNS, CLASS_AVERAGE, MARK_SCHEME, MAXIMUM, TOTAL
from classlab.tables.table import ABSENT

EXAMPLE = re.compile(r"(?i)(e\.? ?g|z\. ?b|p\. ?e[xj])\b")
EITHER = re.compile(r" ?/ ?| (?:or|oder|ou|o) ")
ROUND = re.compile(r"\d*[05]([.,]0+)?")
MOST_SUBHEADINGS = 4
FEW_PUPILS = 5  # Among fewer, the first may well have the best marks.


def is_data(head: Head, i: int, header: int | None) -> bool:
    row, cells = head.rows[i], head.among_numbers(head.rows[i])
    if header is None:  # Above the first full row, a row with gaps is data and a title is not.
        return i >= head.full[0] or (
            len(row) == head.width and count_numbers(cells) > count_words(cells)
        )
    if _describes_columns(head, i) and not _repeats_title(head, i):
        return False
    is_near = header < i <= header + MOST_SUBHEADINGS
    if is_near and _asks_questions(head, i):
        return False
    if is_near and (_is_hint(head, i) or (not row[0] and set(ANSWER) & set(row))):
        return False
    if is_near and not count_numbers(cells) and not head.repeats(i):  # Units, perhaps.
        wordy = count_words(cells) + cells.count("-") >= max(len(cells) / 2, 1)
        return not wordy or head.is_serial(i) or _is_unmeasured(head, i)
    return i > header


def gives_points(head: Head, i: int) -> bool:
    """Whether a row says what each column is marked out of. Max may also be a pupil."""
    row, below = head.rows[i], head.below(i)
    title, tops = next(filter(None, row)), head.among_numbers(row)
    if not MAXIMUM.fullmatch(title):
        return bool(MARK_SCHEME.fullmatch(title) and head.numeric)
    pairs = [pair for other in below for pair in zip(tops, head.among_numbers(other), strict=False)]
    is_top = all(int(a) >= int(b) for a, b in pairs if a.isdecimal() and b.isdecimal())
    is_round = any(tops) and all(ROUND.fullmatch(top) for top in tops if top)
    is_unlike = len(below) >= FEW_PUPILS or sum(map(is_word, head.body[-1])) > 1
    is_unlike |= all(" " in other[0] for other in below)  # The pupils have surnames.
    return is_top and is_round and is_unlike and len(head.texts(i)) == 1


def _describes_columns(head: Head, i: int) -> bool:
    """Whether a row under the names gives each column's date, average or possible points."""
    title = next(filter(None, head.rows[i]))
    is_among_names = len(head.texts(i)) == 1 and len(head.below(i)) > 2 and head.own_name(i)
    is_total = TOTAL.fullmatch(title) and is_among_names  # Among ratings, "Average" is one more.
    is_about = ABOUT_COLUMNS.fullmatch(title) and not head.repeats(i)
    return bool(is_total or is_about or CLASS_AVERAGE.fullmatch(title)) or gives_points(head, i)


def _is_unmeasured(head: Head, i: int) -> bool:
    """Whether a row is an example with no numbers: dashes, or remarks beside its name."""
    remarks = set(filter(is_word, head.among_numbers(head.rows[i])))
    if not remarks:
        return bool(head.texts(i)) or len(head.numeric) == head.width
    if not (name := head.own_name(i)):
        return False
    if any(map(ABSENT.fullmatch, remarks)):
        return True
    is_said_of_one = len(remarks) == 1 or (name.istitle() and all(map(str.islower, remarks)))
    return is_said_of_one and len(remarks) == count_names(list(remarks))


def _is_hint(head: Head, i: int) -> bool:
    """Whether a row of a template says what to type, as "e.g. 5" and "pass or fail" do."""
    row, below = head.rows[i], head.below(i)
    if any(map(EXAMPLE.match, head.among_numbers(row))):
        return not any(EXAMPLE.match(cell) for other in below for cell in other)
    for j in head.texts(i) if not count_numbers(head.among_numbers(row)) else []:
        known = {other[j].casefold() for other in below if j < len(other)}
        offered = set(EITHER.split(row[j].casefold()))
        if len(offered) > 1 and offered <= known and not any(map(EITHER.search, known)):
            return True
    return False


def _asks_questions(head: Head, i: int) -> bool:
    """Whether a row has a phrase of its own above each of several columns of a few answers."""
    row, below = head.rows[i], head.below(i)
    answers = {j: {other[j] for other in below if j < len(other)} for j in head.texts(i)}
    few = [j for j, values in answers.items() if len(values) <= len(below) / 3]
    is_own = all(len(row[j].split()) > 2 and row[j] not in answers[j] for j in few)
    return len(few) > 1 and is_own and not count_numbers(row)


def _repeats_title(head: Head, i: int) -> bool:
    j = list(map(bool, head.rows[i])).index(True)
    return any(other[j : j + 1] == [head.rows[i][j]] for other in head.below(i))
