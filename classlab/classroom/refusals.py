"""Refusals that a phone may be sent."""

from collections.abc import Iterator
from contextlib import contextmanager

from classlab.classroom.languages import ENGLISH, languages
from mlcore.refusal import Refusal


class Refused(Refusal):
    """A sentence for the phone, by its key, and the HTTP status that tells it what to do next."""

    def __init__(self, status: int, key: str, **values: object) -> None:
        self.status, self._key, self._values = status, key, values
        super().__init__(self.sentence(ENGLISH))

    def sentence(self, language: str) -> str:
        return languages()[language].refusals[self._key].format(**self._values)


@contextmanager
def saving() -> Iterator[None]:
    """Turn a failure of the disk into a sentence, after which a phone tries again."""
    try:
        yield
    except OSError as error:
        raise Refused(503, "not_saved", cause=error.strerror or error) from None
