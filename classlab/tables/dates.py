"""Dates as numbers: days since 1 January 1970, with the time of day as a fraction."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from mlcore.arrays import Array

DAY_FIRST = "day-first"
YEAR_FIRST = "year-first"  # As in 24-07-18. A year of four digits leaves no doubt.
ORDERS = (DAY_FIRST, "month-first", YEAR_FIRST)
EPOCH = datetime(1970, 1, 1)
CALENDAR = (datetime.min - EPOCH).days, (datetime.max - EPOCH).days + 0.9999  # Years 1 to 9999.
MONTHS = [  # In English, French, German, Spanish, Italian, Portuguese and Dutch.
    "january janvier januar jänner enero gennaio janeiro januari",
    "february février fevrier februar febrero febbraio fevereiro februari",
    "march mars märz mrz marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre decembre dezember diciembre dicembre dezembro",
]
MONTH_NUMBERS = {  # By any start of a name that has three letters or more.
    name[:end]: number
    for number, names in enumerate(MONTHS, 1)
    for name in names.split()
    for end in range(3, len(name) + 1)
}
_TIME = (
    r"(?:,?(?:  ?|T)(?P<hour>00?):(?P<minute>00)(?::(?P<second>00)(?:\.0+)?)? ?(?P<half>[ap]m)?"
    r" ?(?-i:Z|UTC|[A-Z]{2,3}T)?(?:[+-]00:?00|(?<=[CT])[+-]00?(?::00)?)?)?"
)
_YEAR, _NAME = r"(?P<year>0000|00)", r"(?P<name>[^\W\d_]{3,10})\.?"
_WEEKDAY = r"(?:[^\W\d_]{2,10}\.?,? )??"
FORMS = [  # They match a date's shape, in which every digit is 0.
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>0000)(?P<mark>[-/.]) ?(?P<month>00?)(?P=mark) ?(?P<day>00?)\.?",
        rf"(?P<first>00?)(?P<mark>[-/.]) ?(?P<next>00?)(?P=mark) ?{_YEAR}",
        rf"{_WEEKDAY}(?P<day>00?)(?:\.|st|nd|rd|th|er| de)?[ -]{_NAME}(?:,| de)?[ -]{_YEAR}",
        rf"{_WEEKDAY}{_NAME} (?P<day>00?)(?:st|nd|rd|th)?,? {_YEAR}",
        r"(?P<year>0000)[年년] ?(?P<month>00?)[月월] ?(?P<day>00?)[日일]",
        r"(?P<year>0000)-(?P<month>00)",
        r"(?P<month>00)/(?P<year>0000)",
        rf"{_NAME}[ -](?P<year>0000)",
    )
]
DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[-/.] ?(\d\d?)[-/.]")  # In either order.
SHAPE = str.maketrans("123456789", "0" * 9)  # Many different cells have few shapes.
EXCEL_EPOCH = 25569  # A spreadsheet's serial number for 1 January 1970.
GENERATION = 30 * 365  # Days. The ways to count a date differ by 70 years or more.
USUAL_TURN = 35  # Other things being equal, the year 34 is 2034, and 35 is 1935.
CLEAR_YEARS = 3  # On each side of the turn, if the column has such a gap.


def read_dates(texts: list[str], order: str = "", near: float | None = None) -> tuple[Array, str]:
    """Each text's day, or NaN, and the order of day and month that was used.

    That is the order in which more of them are dates. Where both fit, it is `order`, or else day
    first for 1.2.2024, or else the one that keeps the dates closer together. A year of two digits
    falls in the century that is `near` a day, or else in the one that keeps the years together.
    """
    texts, shapes = list(map(str.strip, texts)), defaultdict(list)
    for row, text in enumerate(texts):
        shapes[text.translate(SHAPE)].append(row)
    forms = {
        shape: form
        for shape in shapes
        if "00" in shape and (form := next(filter(None, (f.fullmatch(shape) for f in FORMS)), None))
    }
    short_years = {
        texts[row][slice(*form.span("year"))]
        for shape, form in forms.items()
        if len(form["year"]) == 2
        for row in shapes[shape]
    }
    earliest = _earliest_year(short_years, near)
    days, mark = np.full((len(ORDERS), len(texts)), np.nan), ""
    for shape, form in forms.items():
        days[:, shapes[shape]] = _days([texts[row] for row in shapes[shape]], form, earliest, near)
        mark = mark or (form["mark"] if "first" in form.groupdict() else "")
    if not mark:
        return days[0], order or DAY_FIRST
    preferred = order or (YEAR_FIRST if _is_year_first(days) else DAY_FIRST if mark == "." else "")

    def misfit(k: int) -> tuple[int, bool, float]:
        known = days[k][~np.isnan(days[k])]
        return -len(known), ORDERS[k] != preferred, np.ptp(known) if len(known) else 0

    best = min(range(len(ORDERS) - (preferred != YEAR_FIRST)), key=misfit)
    return days[best], ORDERS[best]


def _is_year_first(days: Array) -> bool:
    """Whether many dates fall in a few years with the year first, and else at random in decades."""
    as_day, _, as_year = days[:, ~np.isnan(days[[0, 2]]).any(axis=0)]
    if len(as_day) < 10 or len(set(np.sign(np.diff(as_day)))) == 1:  # A long series is in order.
        return False
    return bool(np.ptp(as_year) < min(np.ptp(as_day) / 4, 6 * 365) and np.ptp(as_day) > 20 * 365)


def from_counts(numbers: Array, near: float) -> Array | None:
    """The days that plain numbers stand for, if one way to count puts most of them `near` a day.

    They may be a spreadsheet's serial numbers, or days, seconds or milliseconds since 1970.
    """
    for days in (numbers - EXCEL_EPOCH, numbers, numbers / 86400, numbers / 86400e3):
        plausible = abs(days - near) < GENERATION
        if plausible.sum() > np.count_nonzero(~np.isnan(numbers)) / 2:
            return np.where(abs(days) < 10 * GENERATION, days, np.nan)
    return None


def as_date(day: float) -> str:
    return (EPOCH + timedelta(seconds=round(day * 86400))).isoformat(" ").removesuffix(" 00:00:00")


def _earliest_year(short_years: set[str], near: float | None) -> int:
    """The first of the hundred years in which these years of two digits lie."""
    if near is not None:
        return EPOCH.year + round(float(np.clip(near, *CALENDAR)) / 365.25) - 50
    turns = np.arange(100)
    after = (np.array(list(short_years), int)[:, None] - turns) % 100
    clear = np.minimum(after, 99 - after).min(axis=0, initial=CLEAR_YEARS)
    return 1900 + int(max(turns, key=lambda turn: (clear[turn], -abs(turn - USUAL_TURN))))


def _days(texts: list[str], form: re.Match[str], earliest_year: int, near: float | None) -> Array:
    """The days of texts that have one shape, in each of the ORDERS."""
    digits = np.array(texts).view(np.int32).reshape(len(texts), -1) - ord("0")
    parts = form.groupdict("")

    def number(part: str, absent: int = 0) -> Array:
        if not parts.get(part):
            return np.full(len(texts), absent)
        return digits[:, slice(*form.span(part))] @ 10 ** np.arange(len(parts[part]))[::-1]

    year, hour, minute, second = map(number, ("year", "hour", "minute", "second"))
    if len(parts["year"]) == 2:
        year = earliest_year + (year - earliest_year) % 100
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    real = (year > 0) & (hour < 24) & (minute < 60) & (second < 60)
    if "first" in parts:
        first, middle, start = number("first"), number("next"), _earliest_year(set(), near)
        last = number("year") * (len(parts["year"]) == 2)  # No month has a day 0.
        day, month = np.array([first, middle, last]), np.array([middle, first, middle])
        year = np.array([year, year, start + (first - start) % 100])
    else:
        day = number("day", 1)
        month = number("month", MONTH_NUMBERS.get(parts.get("name", "").lower(), 0))
        real &= "day" in parts or month.max() <= 12  # Beside 2012-13, 2011-12 is a season.
    months: Any = ((year - EPOCH.year) * 12 + month - 1).astype("datetime64[M]")
    date = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = real & (month >= 1) & (month <= 12) & (date.astype(months.dtype) == months)
    seconds = date.astype(np.int64) * 86400 + hour * 3600 + minute * 60 + second
    return np.where(real, seconds / 86400, np.nan)
