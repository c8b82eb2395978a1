"""Counts and lists in words, for the notes on a table and for all that is built on tables."""

from collections.abc import Sequence

from mlcore.data.columns import as_text


def count(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"


def quoted(texts: Sequence[str], most: int = 5, last: str = "and") -> str:
    """A short list for a sentence: “a”, “b” and 3 more."""
    items = [f"“{shortened(text, 41)}”" for text in map(as_text, texts[:most])]
    items += [f"{len(texts) - most:,} more"] * (len(texts) > most)
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(text: str, most: int = 30) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
