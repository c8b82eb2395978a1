"""Takes in the phones' drawings in batches: it prepares them, stores them, and guesses them."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from classlab.classroom import submission
from classlab.classroom.models import Guess, Guesser
from classlab.classroom.room import Room
from classlab.classroom.submission import Strokes, Submission

MOST_AT_ONCE = 50  # Drawings in a batch, all of which wait for its last.


class Answer(NamedTuple):
    """What becomes of one drawing."""

    label: int
    guess: Guess | None
    ask: int  # The label to draw next.


class _Sent(NamedTuple):
    id: str
    label: int
    strokes: Strokes
    answer: Future[Answer]


class Intake:
    """One thread does the computing, since several would only fight for Python's lock.

    A batch is whatever has arrived, so the busier it is, the less each drawing costs. Its files are
    written side by side by the `writers`. `reader` gives the model that answers at that moment.
    """

    def __init__(self, room: Room, reader: Callable[[], Guesser], writers: Executor) -> None:
        self._room, self._reader, self._writers = room, reader, writers
        self._queue: SimpleQueue[_Sent | None] = SimpleQueue()  # None comes last.
        self._thread = Thread(target=self._work, name="classlab intake", daemon=True)
        self._thread.start()

    def submit(self, id: str, label: int, strokes: Strokes) -> Future[Answer]:
        """The answer, which comes once the drawing is stored. A cancel gives up its place."""
        self._queue.put(sent := _Sent(id, label, strokes, Future()))
        return sent.answer

    def close(self) -> None:
        """Wait for the drawings that have been submitted."""
        self._queue.put(None)
        self._thread.join()

    def _work(self) -> None:
        while True:
            batch = [self._queue.get()]
            while len(batch) < MOST_AT_ONCE and not self._queue.empty():
                batch.append(self._queue.get())
            wanted = [sent for sent in batch if sent and sent.answer.set_running_or_notify_cancel()]
            with _failing(*wanted):
                self._answer(self._store(wanted))
            if None in batch:
                return

    def _store(self, batch: list[_Sent]) -> list[tuple[_Sent, Submission]]:
        writes, stored = [], []
        for sent in batch:
            with _failing(sent):
                drawing = submission.prepare(sent.id, sent.label, sent.strokes, self._room.prompts)
                writes.append((sent, self._writers.submit(self._room.keep, *drawing)))
        for sent, write in writes:
            with _failing(sent):
                stored.append((sent, write.result()))
        return stored

    def _answer(self, stored: list[tuple[_Sent, Submission]]) -> None:
        guesses = self._reader().guess([one for _, one in stored]) if stored else []
        for (sent, one), guess in zip(stored, guesses, strict=True):
            with _failing(sent):
                sent.answer.set_result(Answer(one.label, guess, self._room.ask(one.device)))


@contextmanager
def _failing(*batch: _Sent) -> Iterator[None]:
    """An exception in the block becomes the answer of those of these that have none yet."""
    try:
        yield
    except Exception as error:
        for sent in batch:
            if not sent.answer.done():
                sent.answer.set_exception(error)
