"""A model's training keywords, checked and with every default filled in."""

from typing import NamedTuple


class Plan(NamedTuple):
    optimizer: str
    learning_rate: float
    decay: float  # After t updates the rate is learning_rate / (1 + decay·t).
    batch_size: int
    passes: int  # Times through the data that count as one epoch.
    epochs: int
    tol: float
