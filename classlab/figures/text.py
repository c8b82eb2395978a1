"""Tables, bars and large figures, as HTML."""

from collections.abc import Iterable, Sequence
from html import escape
from math import isnan

from classlab.figures.colours import colour


def percent(share: float | None, digits: int = 2) -> str:
    return "–" if share is None or isnan(share) else f"{share:.{digits}%}"


def decimal(value: float | None) -> str:
    if value is None or isnan(value):
        return "–"
    return f"{value:.4f}" if abs(value) < 1e4 else f"{value:.3g}"


def duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def table(header: Sequence[object], rows: Iterable[Sequence[object]], height: int = 0) -> str:
    """A table whose first column names the row. With `height`, it scrolls."""
    head = "".join(f"<th>{escape(str(cell))}</th>" for cell in header)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows
    )
    style = f' style="max-height: {height}px"' if height else ""
    return (
        f'<div class="cl-table" tabindex="0"{style}><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def bars(
    names: Sequence[object], lengths: Iterable[float], labels: Sequence[str] = (), best: int = -1
) -> str:
    """A bar for each class, in its colour. Lengths run from 0 to 1, and are the default labels."""
    rows = []
    for k, length in enumerate(lengths):
        tag = "strong" if k == best else "span"
        label = escape(labels[k]) if labels else percent(length, 1)
        rows.append(
            f"<{tag}>{escape(str(names[k]))}</{tag}>"
            f'<div><div style="width: {length:.1%}; background: {colour(k)}"></div></div>'
            f"<{tag}>{label}</{tag}>"
        )
    return f'<div class="cl-bars">{"".join(rows)}</div>'


def headline(*figures: tuple[str, str]) -> str:
    """Large (value, what it is) pairs in a row."""
    cells = (f"<div><b>{escape(value)}</b>{escape(label)}</div>" for value, label in figures)
    return f'<div class="cl-headline">{"".join(cells)}</div>'
