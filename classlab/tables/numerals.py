"""Whether one cell is a number, however a country writes it, and with which decimal mark."""

import re
from collections.abc import Iterable
from statistics import median
from unicodedata import normalize

from classlab.tables.table import BLANKS, Column
from classlab.tables.units import CURRENCY, is_unit

# In a column of numbers, these all mean that there is none.
GAPS = sorted(
    {blank.lower() for blank in BLANKS}
    | {"none", "-", "--", "–", "—", ".", "..", ":", "n.a.", "missing"}
    | {"inf", "-inf", "+inf", "infinity", "-infinity"}
)
NO_CENTS = r"(\d[.,])[-–—]{1,2}$"  # A Swiss or German price may end like 120.–
CENTS_LAST = r"^(\d+) ?([€$£]) ?(\d\d?)$"  # In France, 1€50 is one and a half.
MINUS = r"^–([\d.,])"  # Word processors turn the hyphen into a dash.
LIMIT = r"^(?:[<>]=?|[≤≥]) ?"  # A laboratory writes <0.5 for what is too little to measure.
OWED = r"^\(([\d.,]+)\)$|^([\d.,]+)-$"  # Accounts write −5 as (5) or 5-.
NOTHING = r"^[$€£¥] *-$|^- *[$€£¥]$"  # Excel's accounting format shows 0 so.
CHOICES = r"^\d\d?(,\d\d?){2,}$"  # A survey's ticked answers. Beside 1,2,4, 1,2 is no number.
AS_TEXT = r"""^(?:="|')([1-9][\d.,]*|0(?:[.,]\d+)?)"?$"""  # So exports keep Excel from a number.
FOOTNOTE = r"(\d)\[\w\w?\]$|(\d[.,]?\d)[*†]+$"  # As in 39,111[1] or 62*. But 5* is a grade.
RAISED = r"(\d)[⁰¹²³⁴-⁹]"  # A power or a footnote, which Unicode's plain form makes one more digit.
HALF = r"^(\d+) ?½$"
ERROR = r"(\d) ?(?:±|\+/-) ?[\d.,]+"  # A measurement's uncertainty, as in 6.38 ± 0.01.
AND_OVER = r"^(1[1-9]|[2-9]\d|\d{3,})\+$"  # 65+ is a limit, while 3+ is a category or a grade.
MEASURE = (
    r"^(?P<number>[+-]?[.,]?\d[\d.,]*) ?(?P<unit>/ ?\d+|(?:m[23]|[a-zA-Zà-žа-я一-鿿μ°/])*)\.?$"
)
GRADE = r"^\d\d?-$"  # Where no number is above the top grade, 2- is a little less than a 2.
SCHOOL_CLASS = re.compile(r"(?:[1-9]|1[0-3])(?:[A-Z][0-9]?|[a-c])")  # A year and a group: 7A, 2E1.
FIGURE_FIRST = re.compile(r"\W{0,3}\d")
HALFWAY = 1000**0.5  # As a ratio, between the two readings of 1,234.
ZEROS = "\u0660\u06f0\u0966\u09e6\u0e50"  # Arabic, Persian, Devanagari, Bengali and Thai.
OTHER_DIGITS = {ord(zero) + n: str(n) for zero in ZEROS for n in range(10)}
OTHER_DIGITS |= {0x66B: ".", 0x66A: "%"}  # Arabic's own signs.
OTHER = {".": ",", ",": "."}


def _pattern(point: str, group: str) -> str:
    digits = rf"([0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return rf"^[+-]?({digits}({point}[0-9]+)?|{point}[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?$"


STYLES = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}
_STYLES = {mark: re.compile(pattern) for mark, pattern in STYLES.items()}
_LIMIT, _PLAIN = re.compile(LIMIT), re.compile(r"-?[0-9]+(\.[0-9]+)?")


def marks(cell: str) -> list[str]:
    """The decimal marks with which a cell is a number: both for 12 or 1,234, and none for text."""
    text = cell if _PLAIN.fullmatch(cell) else _bare(cell)
    return [mark for mark, style in _STYLES.items() if style.match(text)]


def _bare(cell: str) -> str:
    """A cell without its currency, its unit and the spaces between its thousands."""
    text = re.sub(HALF, r"\1", re.sub(RAISED, r"\1^", cell))
    text = normalize("NFKC", text).translate(OTHER_DIGITS)
    text = re.sub(rf"(?:{CURRENCY}) ?|(?<=\d)[ '’](?=\d\d\d)", "", text)
    text = re.sub(MINUS, r"-\1", text.strip().replace("−", "-"))
    text = re.sub(OWED, r"-\1\2", re.sub(NO_CENTS, r"\g<1>00", text))
    measure = re.match(MEASURE, text[:50])
    if measure and (is_unit(measure["unit"]) or re.fullmatch(r"/ ?\d+", measure["unit"])):
        return measure["number"]  # Of 5 kg, or of 8/20.
    return text


def is_word(cell: str) -> bool:
    """Whether a cell is text, and no gap, number, limit or number with a unit."""
    return cell.strip().lower() not in GAPS and not marks(_LIMIT.sub("", cell))


def decimal_mark(columns: Iterable[list[str]], usual: str) -> tuple[str, set[str]]:
    """The mark that most of these cells need, and the marks that any of them needs.

    Where none needs either, 2.952 beside 454 is in the thousands, and so is 12.500 €.
    `usual` settles 1,234 alone.
    """
    found = [[(cell, marks(cell)) for cell in column] for column in columns]
    needed = [fits[0] for column in found for _, fits in column if len(fits) == 1]
    if needed:
        return max(".,", key=lambda mark: (needed.count(mark), mark == usual)), set(needed)
    numbers = [[cell for cell, fits in column if fits] for column in found]
    if len(shown := set(map(mark_by_size, numbers)) - {""}) == 1:
        return shown.pop(), set()
    has_comma = any(re.search(r"\d,\d", cell) for column in numbers for cell in column)
    return usual if has_comma else ".", set()


def mark_by_size(numbers: list[str]) -> str:
    """The decimal mark, where a column's cells show that the one in 2.952 parts its thousands."""
    plain = _under_1000(numbers)
    if not (marked := [m for cell in numbers if (m := re.search(r"(\d+)([.,])\d", cell))]):
        return ""
    leading = [int(m[1]) for m in marked]
    larger = plain and median(plain) > min(HALFWAY * median(leading), max(100, 2 * max(leading)))
    # Only a small price, such as that of petrol, has three decimals.
    amount = any(len(m[1]) > 1 and _is_money(m.string) for m in marked)
    return OTHER[marked[0][2]] if larger or amount else ""


def own_mark(column: Column) -> str:
    """A column's `mark_by_size`, if it rests on money or on more cells than a slip would give."""
    if not in_doubt(column):
        return ""
    numbers = list(filter(marks, column.texts(200)))
    marked = {cell for cell in numbers if re.search(r"\d[.,]\d", cell)}
    money = any(map(_is_money, marked))
    several = len(marked) > 2 and len(set(_under_1000(numbers))) > 1
    return mark_by_size(numbers) if money or several else ""


def _is_money(cell: str) -> bool:
    return bool(set(re.findall(CURRENCY, cell)) - {"%"})


def _under_1000(numbers: list[str]) -> list[int]:
    """The whole numbers that need no mark, without codes such as 999."""
    bare = (_bare(cell) for cell in numbers if cell.strip() not in ("99", "999"))
    return [int(text) for text in bare if re.fullmatch("[0-9]{1,3}", text)]


def in_doubt(column: Column) -> str:
    """A cell such as 1.234, if none of the column's first cells shows which mark is decimal."""
    if column.cells is None or column.date_order:
        return ""
    doubtful = ""
    for cell in column.texts(200):
        if "." in cell or "," in cell:
            if len(marks(re.sub(r"(?<=\d) ?[^\d\s.,]+[23.]?$", "", cell))) == 1:
                return ""
            doubtful = doubtful or cell * bool(re.search(r"\d[.,]\d{3}", cell))
    return doubtful
