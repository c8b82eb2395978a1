"""Times of day and durations, such as 08:15, 8h15 or 1:02:30, as numbers: 08:15 is 8.25."""

import re

import numpy as np

from mlcore.arrays import Array

TIME = re.compile(
    r"(\d{1,3})[:h]([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?", re.IGNORECASE
)
STOPWATCH = re.compile(r"\d{1,3}:[0-5]\d[.,]\d+")  # The decimals show that it ends in seconds.
SECONDS = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,3}):)?(\d{1,3}(?:[.,]\d+)?)")


def read_times(texts: list[str]) -> Array:
    """Each text's hours, or NaN. All are NaN where 59:30 stands beside 1:02:10, and is minutes."""
    if any(STOPWATCH.fullmatch(text.strip()) for text in texts):
        return np.array([_stopwatch_hours(text) for text in texts])
    found = [TIME.fullmatch(text.strip()) for text in texts]
    if any(found):  # Beside 8h30, 9h is a time. Alone, it is a number with a unit.
        found = [
            time or TIME.fullmatch(re.sub("h$", "h00", text.strip()))
            for time, text in zip(found, texts, strict=True)
        ]
    times = list(filter(None, found))
    if any(time[3] for time in times) and any(int(t[1]) > 24 and not t[3] for t in times):
        return np.full(len(texts), np.nan)
    return np.array([_hours(time) if time else np.nan for time in found])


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


def _stopwatch_hours(text: str) -> float:
    """Beside 1:03.18, both 58.20 and 1:05 end in seconds too."""
    if not (time := SECONDS.fullmatch(text.strip())):
        return np.nan
    return int(time[1] or 0) + int(time[2] or 0) / 60 + _seconds(time[3]) / 3600


def _seconds(text: str) -> float:
    return float(text.replace(",", "."))
