"""Refusals that a phone may be sent."""

from collections.abc import Iterator
from contextlib import contextmanager

from mlcore.refusal import Refusal


class Refused(Refusal):
    """A sentence for the phone, and the HTTP status that tells it what to do next."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


@contextmanager
def saving() -> Iterator[None]:
    """Turn a failure of the disk into a sentence, after which a phone tries again."""
    try:
        yield
    except OSError as error:
        raise Refused(503, f"This could not be saved: {error.strerror or error}.") from None
