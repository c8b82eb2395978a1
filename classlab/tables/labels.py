"""Which column is the label, and which only tell rows apart."""

import re

import numpy as np

from classlab.tables.limits import MOST_CLASSES
from classlab.tables.numerals import FIGURE_FIRST, GAPS, SCHOOL_CLASS
from classlab.tables.table import Column, Table, is_unnamed
from classlab.tables.units import split_name
from classlab.tables.wording import quoted
from mlcore.arrays import Array

MOST_GRADES = 10  # With more, `is_measurement` would refuse the label.
OWN_TEXT = "too many different values to learn from"
UNREAD = ("its numbers mix", "the likes of")  # How the reasons begin for numbers that are not read.
ROW_NUMBERS = "each row has its own, as with row numbers"
CERTAIN = re.compile("labels?|target|y|class label")
LIKELY = re.compile(
    r"class|classes|classification|species|variety|outcome|diagnosis|digit|quality|result"
    r"|survived|churn|exited|attrition|approved|admit(ted)?|passed|purchased|(is )?(spam|fraud)"
    r"|bestanden|[kc]lasse|clase|klasa|класс|метка|especie|espèce|etiqueta|类别|标签|ラベル"
    r"|.*\b(label|target)\b.*"
)
ACHIEVED = re.compile("result|outcome|passed")
SCHOOL_TERM = re.compile("[kc]lasse?|clase|klasa|класс|target( .*)?")
PERSON = re.compile(r"((first|last|full|given|family) ?|sur|fore|vor|nach)name|prénom")
PUPIL = re.compile(
    rf"{PERSON.pattern}|name|nom(bre)?|(pupil|student|learner|schüler|élève|alumno)( \w+)?"
)
REMARKS = re.compile("notes|comments?|remarks?|bemerkung(en)?")
NAME_ONLY = re.compile("labels?|target|class|species|outcome|diagnosis|result|category")
DESCRIPTIVE = re.compile(
    r"\b(sex|gender|age|year|month|day|weekday|hour|fold|split|set|batch"
    r"|section|period|room|teacher|cohort|geschlecht)\b"
)
QUANTITY = re.compile(  # What is often measured in steps of one.
    r"\b(dose|time|(second|minute|hour|day|week|month|year)s?|temp(erature)?|depth|distance|length"
    r"|height|weight|size|score|level|alter|âge|edad|età|idade|dosis|jahr|année|año"
    r"|stunden|minuten|tage|heures|jours|horas|días|rank(ing)?|place|position|platz|rang|puesto|classement)\b"
)
MARKS = re.compile(
    r"\b(age|(mark|point|test|exam|note|nota|absence|math)s?|quiz|homework|punkte|paper|total)\d*\b"
)
IDENTIFYING = re.compile(
    r"^(uu|gu)?id\b|\b(uu|gu|row)?id$|^(index|idx|row ?names?|row ?number)$"
    r"|\b(student|pupil|candidate|admission|roll|phone) (no|nr|number|#)$|^(phone|matrikel\w*)$"
    r"|^(candidate|kandidat|upn|uln|matr[ií]c[ou]la)$"
)
NUMBERING = re.compile(
    r"(.* )?(no|nr|num|number|code|index|key|[#№])|n|row|obs|serial|lp|case|unnamed \d+"
)


def words(name: str) -> str:
    """The words of a name, whether it is written PassengerId, passenger_id or Passenger ID."""
    return " ".join(re.findall(r"[^\W_]+|[#№]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_named_as_label(name: str) -> bool:
    """Whether a text is what people call a label's column, and is hardly one of its classes."""
    return bool(NAME_ONLY.fullmatch(words(name)))


def is_named_as_amount(name: str) -> bool:
    named = words(name)
    is_amount = QUANTITY.search(named) or MARKS.search(named) or split_name(name)[1]
    return bool(is_amount) and not (NUMBERING.fullmatch(named) or IDENTIFYING.search(named))


def why_identifier(column: Column, outer: bool) -> str:
    """Why a column names its rows rather than describes them, or "" if it does not.

    An `outer` column is the first or the last, where people put identifiers.
    """
    m, variety, named = len(column.numbers), column.variety, words(column.name)
    if column.numeric and (column.form or column.units or not column.whole):
        return ""
    if IDENTIFYING.search(named) and variety > min(m / 2, 20):
        return "an identifier, by its name"
    if not column.numeric and PERSON.fullmatch(named):
        return "people's names"
    if not column.numeric:
        own = variety > max(m / 2, 20) or variety == m >= 6
        own |= bool(PUPIL.fullmatch(named)) and variety > max(0.8 * m, 2)
        if own and column.mixed_units:
            return f"its numbers mix the units {quoted(column.mixed_units)}, so convert them to one"
        strays = column.words[:100].to_pylist() if own and len(column.words) else []
        if strays and len(column.present) > len(column.words):
            kind = column.form or "number"
            return f"the likes of {quoted(strays[:1])} are not written like its {kind}s"
        if strays and all(map(FIGURE_FIRST.match, strays)):
            return f"the likes of {quoted(strays[:1])} are not read as numbers or dates"
        return OWN_TEXT if own else ""
    if variety < max(0.9 * m, 3):
        return ""
    nameless, start = is_unnamed(column.name), column.distinct_numbers[0]
    span = column.distinct_numbers[-1] - start + 1
    from_start = start in (0, 1)
    # Ages and years may run on as row numbers do, but they start anywhere and soon end.
    quantity = DESCRIPTIVE.search(named) or QUANTITY.search(named) or split_name(column.name)[1]
    measured = bool(quantity) and not NUMBERING.fullmatch(named)
    counting = nameless or ((start % 100 < 2 or m > 150) and not measured)
    rising = outer and (np.diff(column.present) > 0).all() and (nameless or span < 2 * m)
    if m >= 20 and counting and (rising or (span == variety and (outer or from_start))):
        return ROW_NUMBERS
    if span == variety and outer and nameless and from_start:
        return ROW_NUMBERS
    if outer and NUMBERING.fullmatch(named) and (named != "n" or rising):  # N may be a count.
        return "an identifier, by its name"
    if outer and nameless and m >= 20 and np.median(column.present) >= 100_000:
        return "long numbers that differ from row to row"
    return ""


def could_be_label(column: Column) -> bool:
    m, variety = len(column.numbers), column.variety
    if not 2 <= variety <= 3 * MOST_CLASSES or variety > max(m / 2, 3):
        return False
    if column.form or len(column.present) + len(column.words) < m / 20:
        return False
    if not column.numeric or variety == 2:
        return True
    if not column.whole:
        return False
    span = column.distinct_numbers[-1] - column.distinct_numbers[0] + 1
    return variety <= 10 or (variety <= m / 10 and span <= 1.2 * variety)


def is_measurement(label: Column, counts: Array) -> bool:
    """Whether a label's values, which occur `counts` times, measure or name their rows."""
    K, m = len(counts), counts.sum()
    if not label.numeric or not len(label.present):
        return max(20, m / 2) < K
    if not label.whole:
        return K > 10 or K == m > 5
    start, span = label.distinct_numbers[0], np.ptp(label.distinct_numbers) + 1
    gapless = span <= 1.2 * K
    if gapless and start >= 0 and start % 100 < 2:  # Classes are numbered from 0, 1 or 101.
        return max(20, m / 2) < K
    # Other codes are all well used, while a measurement is rare at its extremes.
    codes = counts.min() >= 5 and (not gapless or counts.max() <= 1.5 * counts.min())
    return bool(not codes and (K > 20 or max(10, m / 2) < K))


def find_label(table: Table, columns: list[Column]) -> tuple[str | None, list[str]]:
    """The label among these columns, unless that is ambiguous, and the candidates, best first."""
    columns = [c for c in columns if not REMARKS.fullmatch(words(c.name))] or columns
    possible = [column for column in columns if could_be_label(column)]
    ends = [c for c in columns if c.variety > 1 or (c.numeric and c.variety)] or columns
    first, last = ends[0], ends[-1]

    coordinates = "x" in map(str.lower, table.names)

    def is_aim(name: str) -> bool:
        """Beside a result, a target may be what a pupil or a shop was meant to reach."""
        return name == "target" and any(ACHIEVED.fullmatch(words(c.name)) for c in possible)

    def rank(column: Column) -> int:
        name = words(column.name)
        if CERTAIN.fullmatch(name) and not (name == "y" and coordinates) and not is_aim(name):
            return 0
        if LIKELY.fullmatch(name) and not _holds_school_classes(column):
            return 1
        return 2 if column is last else 3 if column is first else 4

    possible.sort(key=rank)
    names = [column.name for column in possible]
    if table.label:
        return table.label, names
    if possible and rank(possible[0]) < 2:
        equals = [column for column in possible if rank(column) == rank(possible[0])]
        rivals = (c for c in possible[1:] if (c is last or not c.numeric) and not _describes(c))
        has_rival = possible[0] is not last and any(rivals)
        doubt = len(equals) > 1 or (has_rival and _may_be_school_term(possible[0], table))
        return (None if doubt else names[0]), names
    for column in table.columns:  # It holds prices, or one class: then the refusal says so.
        if rank(column) == 0 or (rank(column) == 1 and column.variety < 2):
            return column.name, names
    if _holds_grades(last) and all(column.numeric for column in possible):
        return None, [last.name, *names]
    if len(possible) == 1:
        guess = None if _describes(possible[0]) else names[0]
    else:
        guess = _by_place(possible, first, last, columns)
    sparse = any(column.name == guess and _is_mostly_empty(column) for column in possible)
    verdicts = [column.name for column in possible if _holds_verdicts(column)]
    return (None if sparse or (verdicts and guess not in verdicts) else guess), names


def _holds_verdicts(column: Column) -> bool:
    return not column.numeric and {"pass", "fail"} <= {text.casefold() for text in column.counts}


def _holds_grades(column: Column) -> bool:
    """Whether it repeats a few decimals, as grades such as 1.3 and 1.7 do."""
    decimals = column.numeric and not column.form and not column.whole
    return decimals and 2 < column.variety <= min(MOST_GRADES, len(column.numbers) / 5)


def _is_mostly_empty(column: Column) -> bool:
    return column.counts[""] > len(column.numbers) / 2


def _holds_school_classes(column: Column) -> bool:
    """Whether a column such as "Class" holds 7A and 7B, and so is not what is to be predicted."""
    cells = [cell.strip() for cell in column.texts(20) if cell.strip().lower() not in GAPS]
    return bool(cells) and all(map(SCHOOL_CLASS.fullmatch, cells))


def _may_be_school_term(column: Column, table: Table) -> bool:
    """In a list of pupils, a class is where one sits, and a target is what one should reach."""
    is_term = SCHOOL_TERM.fullmatch(words(column.name))
    return bool(is_term) and any(PUPIL.fullmatch(words(name)) for name in table.names)


def _describes(column: Column) -> bool:
    """Whether it says who or when a row is, as a label seldom does."""
    return bool(DESCRIPTIVE.search(words(column.name))) or _holds_school_classes(column)


def _by_place(
    possible: list[Column], first: Column, last: Column, all_: list[Column]
) -> str | None:
    """By custom the label stands last, or else first. Where both could be it, we cannot tell."""
    texts = [column for column in all_ if not column.numeric and column.variety > 1]
    if last in possible and not _describes(last):
        rival = first in possible and not _describes(first)
        count = first.numeric and first.variety > 10 >= last.variety
        # Beside text that could be the label, a last column of many numbers is often a count.
        doubt = last.numeric and last.variety > 5 and not is_unnamed(last.name)
        if (not rival or count or texts == [last]) and not (doubt and set(texts) & set(possible)):
            return last.name
    alone = first in possible and last not in possible and texts == [first]
    return first.name if alone and is_unnamed(first.name) else None
