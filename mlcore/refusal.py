"""How bad input is turned away: with one sentence that its user can act on."""

from math import isfinite
from numbers import Integral, Real
from typing import Any


class Refusal(ValueError):
    """A sentence for the user, ready to be shown. Any other exception is a bug of ours."""


def number(name: str, value: Any, *, zero: bool = True) -> float:
    """`value` as a float, or a sentence if it is not a finite number of the allowed sign."""
    if not isinstance(value, Real) or not isfinite(value) or value < 0 or not (zero or value):
        raise Refusal(f"{name} must be {'0 or more' if zero else 'above 0'}, not {value!r}.")
    return float(value)


def whole(name: str, value: Any, least: int = 1) -> int:
    """`value` as an int, or a sentence if it is not a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise Refusal(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def choice(name: str, value: Any, options: Any) -> str:
    """`value`, or a sentence that lists the options."""
    if not isinstance(value, str) or value not in options:
        raise Refusal(f"{name} must be one of {', '.join(options)}, not {value!r:.40}.")
    return value
