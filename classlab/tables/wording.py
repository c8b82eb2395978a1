"""A number with its noun, for the notes on a table and for all that is built on tables."""


def count(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"
