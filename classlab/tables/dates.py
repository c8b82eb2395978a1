"""Dates as numbers: days since 1 January 1970, with the time of day as a fraction."""

import re
from datetime import datetime, timedelta

import numpy as np

from mlcore.arrays import Array

DAY_FIRST, MONTH_FIRST = ORDERS = ("day-first", "month-first")
EPOCH = datetime(1970, 1, 1)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_TIME = (
    r"(?:,?[ T](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|[+-]\d\d:?\d\d)?)?"
)
_YEAR, _NAME = r"(?P<year>\d{4}|\d\d)", r"(?P<name>[a-z]{3,9})\.?"
FORMS = [
    re.compile(form + _TIME, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<next>\d\d?)(?P=mark) ?{_YEAR}",
        rf"(?P<day>\d\d?)\.?[ -]{_NAME}[ -]{_YEAR}",
        rf"{_NAME} (?P<day>\d\d?),? {_YEAR}",
    )
]
Parts = dict[str, str]


def parts_of(text: str) -> Parts | None:
    """The year, month and so on, if a text is written like a date."""
    found = next(filter(None, (form.fullmatch(text.strip()) for form in FORMS)), None)
    return found.groupdict("") if found else None


def read_dates(texts: list[str], order: str = "") -> tuple[Array, str]:
    """Each text's day, or NaN, and the order of day and month that was used.

    That is the order in which more of them are dates. Where both fit, it is `order`, or else day
    first for 1.2.2024, or else the one that keeps the dates closer together.
    """
    parts = list(map(parts_of, texts))
    doubtful = [part for part in parts if part and "first" in part]
    if not doubtful:
        return np.array([_day(part, DAY_FIRST) for part in parts]), order or DAY_FIRST
    days = {one: np.array([_day(part, one) for part in parts]) for one in ORDERS}
    preferred = order or (DAY_FIRST if doubtful[0]["mark"] == "." else "")

    def misfit(one: str) -> tuple[int, bool, float]:
        known = days[one][~np.isnan(days[one])]
        return -len(known), one != preferred, np.ptp(known) if len(known) else 0

    best = min(ORDERS, key=misfit)
    return days[best], best


def as_date(day: float) -> str:
    return (EPOCH + timedelta(seconds=round(day * 86400))).isoformat(" ").removesuffix(" 00:00:00")


def _day(parts: Parts | None, order: str) -> float:
    if parts is None:
        return np.nan
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    try:
        if "first" in parts:
            day, month = (int(parts["first"]), int(parts["next"]))[
                :: 1 if order == DAY_FIRST else -1
            ]
        else:
            day = int(parts["day"])
            month = int(parts.get("month") or MONTHS.index(parts["name"][:3].lower()) + 1)
        moment = datetime(
            year, month, day, hour, int(parts["minute"] or 0), int(parts["second"] or 0)
        )
    except ValueError:
        return np.nan
    return (moment - EPOCH) / timedelta(days=1)
