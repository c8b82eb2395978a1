"""Times of day and durations, such as 08:15, 8h15 or 1:02:30, as numbers: 08:15 is 8.25."""

import re

import numpy as np

from mlcore.arrays import Array

TIME = re.compile(
    r"(\d{1,3})[:h]([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?", re.IGNORECASE
)
STOPWATCH = re.compile(r"\d{1,3}:[0-5]\d[.,]\d+")  # The decimals show that it ends in seconds.
TENTHS = re.compile(r"[0-5]?\d[.,]\d\d?")
SECONDS = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,3}):)?(\d{1,3}(?:[.,]\d+)?)")
SPOKEN = re.compile(  # 3 mins 6 secs, or 5h 26m
    r"(?=\d)(?:(\d{1,3}) ?h(?:ou)?r?s? ?)?(?:(\d{1,3}) ?m(?:in|inute)?s?(?<!ms) ?)?"
    r"(?:(\d{1,3}(?:[.,]\d+)?) ?s(?:ec|econd)?s?)?"
)


def read_times(texts: list[str], known: bool = False) -> Array:
    """Each text's hours, or NaN.

    Alone, 5 min or 9h is a number with a unit, unless the texts are `known` to be times.
    """
    if is_by_stopwatch(texts):
        return np.array([_in_hours(SECONDS.fullmatch(text.strip())) for text in texts])
    spoken = [SPOKEN.fullmatch(text.strip()) for text in texts]
    found = [TIME.fullmatch(text.strip()) for text in texts]
    two_units = any(time.groups().count(None) < 2 for time in filter(None, spoken))
    if not (known or any(found) or two_units):
        return np.full(len(texts), np.nan)
    pairs = zip(found, spoken, strict=True)
    return np.array([_hours(time) if time else _in_hours(words) for time, words in pairs])


def is_by_stopwatch(texts: list[str]) -> bool:
    """Whether all end in seconds, as 1:05 does beside 1:03.18 or 55.2, and 59:30 beside 1:02:10."""
    times = list(filter(None, map(TIME.fullmatch, map(str.strip, texts))))
    past_hour = any(t[3] for t in times) and any(int(t[1]) > 24 and not t[3] for t in times)
    plain = [float(text.replace(",", ".")) for text in texts if TENTHS.fullmatch(text.strip())]
    under_a_minute = bool(times and plain) and min(plain) > 24
    return past_hour or under_a_minute or any(map(STOPWATCH.fullmatch, map(str.strip, texts)))


def has_seconds(hours: Array) -> bool:
    """Whether any of these times is not a whole number of minutes."""
    return bool((abs(hours * 60 - np.round(hours * 60)) > 1e-6).any())


def as_time(hours: float) -> str:
    """To the second, or under an hour to the hundredth."""
    minutes, hundredths = divmod(
        round(round(abs(hours) * 3600, 2 if abs(hours) < 1 else 0) * 100), 6000
    )
    text = f"{'-' * int(hours < 0)}{minutes // 60:02}:{minutes % 60:02}"
    return f"{text}:{hundredths / 100:05.2f}".removesuffix(".00") if hundredths else text


def _hours(time: re.Match[str]) -> float:
    hour = int(time[1]) % 12 + 12 * (time[4].lower() == "p") if time[4] else int(time[1])
    return hour + int(time[2]) / 60 + _seconds(time[3] or "0") / 3600


def _in_hours(time: re.Match[str] | None) -> float:
    """From hours, minutes and seconds, of which any may be absent."""
    if not time:
        return np.nan
    return int(time[1] or 0) + int(time[2] or 0) / 60 + _seconds(time[3] or "0") / 3600


def _seconds(text: str) -> float:
    return float(text.replace(",", "."))
