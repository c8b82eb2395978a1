"""One measure in each group of rows, as a dot with its interval."""

from markupsafe import Markup

from classlab.evaluate.groups import split_by, ways_to_split
from classlab.evaluate.judged import Judged
from classlab.figures.templates import render

RATES = {"accuracy": "Accuracy", "recall": "Recall", "false_alarm_rate": "False alarm rate"}
RANGES = ((0.9, 1), (0, 0.1), (0.8, 1), (0, 0.2), (0.5, 1), (0, 0.5), (0, 1))  # Of the axis.
RARE = 0.2  # Of two classes, one with less than this share hides in the accuracy.


def usual_rate(judged: Judged, k: int) -> str:
    return "recall" if len(judged.names) == 2 and (judged.y == k).mean() < RARE else "accuracy"


def figure(judged: Judged, column: int, k: int, rate: str = "accuracy") -> Markup:
    groups = [(g.name, getattr(g, rate), g.baseline.share) for g in split_by(judged, column, k)]
    measured = [(name, found) for name, found, _ in groups if found.rows]
    lowest = min(measured, key=lambda group: group[1].interval[1], default=None)
    highest = max(measured, key=lambda group: group[1].interval[0], default=None)
    apart = lowest and highest and lowest[1].interval[1] < highest[1].interval[0]
    drawn = [end for _, found in measured for end in found.interval]
    drawn += [baseline for _, _, baseline in groups if rate == "accuracy"]
    low, high = next((a, b) for a, b in RANGES if all(a <= x <= b for x in drawn))
    return render(
        "evaluate/groups.html",
        judged=judged,
        by=ways_to_split(judged)[column],
        rate=rate,
        title=RATES[rate],
        name=judged.names[k],
        groups=groups,
        place=lambda share: (share - low) / (high - low),
        marks=[(at, f"{low + at * (high - low):.0%}") for at in (0, 0.5, 1)],
        compared=len(measured) > 1,
        apart=apart and (lowest, highest),
    )
