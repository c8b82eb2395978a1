"""Tables, bars and large figures, as HTML."""

from collections.abc import Iterable, Sequence
from math import isnan

from markupsafe import Markup

from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.tables.wording import count as count


def percent(share: float | None, digits: int = 2) -> str:
    return "–" if share is None or isnan(share) else f"{share:.{digits}%}"


def chance(p: float) -> str:
    """A probability, which is called 0% or 100% only if it rounds from nothing else."""
    return ">99.9%" if 0.9995 <= p < 1 else "<0.1%" if 0 < p < 0.0005 else f"{p:.1%}"


def decimal(value: float | None) -> str:
    if value is None or isnan(value):
        return "–"
    return f"{value:.4f}" if abs(value) < 1e4 else f"{value:.3g}"


def signed(value: float) -> str:
    return format(value + 0.0, "+,.2f" if abs(value) < 1e6 else "+.2e").replace("-", "−")


def duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def size(bytes: int) -> str:
    return f"{bytes / 1e6:,.1f} MB" if bytes >= 999_500 else f"{bytes / 1e3:.0f} kB"


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], height: int = 0, marked: int = -1
) -> Markup:
    """A table whose first column names the row. With `height`, it scrolls.

    The row numbered `marked`, from 0, is picked out.
    """
    return render("figures/table.html", header=header, rows=rows, height=height, marked=marked)


def bars(
    names: Sequence[object], lengths: Iterable[float], labels: Sequence[str] = (), best: int = -1
) -> Markup:
    """A bar for each class, in its colour. Lengths run from 0 to 1, and are the default labels."""
    rows = [
        (names[k], length, colour(k), labels[k] if labels else percent(length, 1))
        for k, length in enumerate(lengths)
    ]
    return render("figures/class_bars.html", bars=rows, best=best)


def headline(*figures: tuple[str, str]) -> Markup:
    """Large (value, what it is) pairs in a row."""
    return render("figures/headline.html", figures=figures)
