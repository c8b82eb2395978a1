"""Times of day and durations, such as 08:15, 8h15 or 1:02:30, as numbers: 08:15 is 8.25."""

import re

import numpy as np

from mlcore.arrays import Array

TIME = re.compile(
    r"(\d{1,3})[:h]([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?", re.IGNORECASE
)


def read_times(texts: list[str]) -> Array:
    """Each text's hours, or NaN. All are NaN where 59:30 stands beside 1:02:10, and is minutes."""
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
    minutes, seconds = divmod(round(abs(hours) * 3600), 60)
    text = f"{'-' * int(hours < 0)}{minutes // 60:02}:{minutes % 60:02}"
    return f"{text}:{seconds:02}" if seconds else text


def _hours(time: re.Match[str]) -> float:
    hour = int(time[1]) % 12 + 12 * (time[4].lower() == "p") if time[4] else int(time[1])
    return hour + int(time[2]) / 60 + float(time[3] or 0) / 3600
