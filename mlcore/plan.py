"""A model's training keywords, checked and with every default filled in."""

from math import isfinite
from numbers import Integral, Real
from typing import Any, NamedTuple


class Plan(NamedTuple):
    optimizer: str
    learning_rate: float
    decay: float  # After t updates the rate is learning_rate / (1 + decay·t).
    batch_size: int
    passes: int  # Times through the data that count as one epoch.
    epochs: int
    tol: float


def number(name: str, value: Any, *, zero: bool = True) -> float:
    """`value` as a float, or a sentence if it is not a finite number of the allowed sign."""
    if not isinstance(value, Real) or not isfinite(value) or value < 0 or not (zero or value):
        raise ValueError(f"{name} must be {'0 or more' if zero else 'above 0'}, not {value!r}.")
    return float(value)


def whole(name: str, value: Any, least: int = 1) -> int:
    """`value` as an int, or a sentence if it is not a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def choice(name: str, value: Any, options: Any) -> str:
    """`value`, or a sentence that lists the options."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(options)}, not {value!r:.40}.")
    return value
