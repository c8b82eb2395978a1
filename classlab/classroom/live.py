"""The models of a class with prompts, which train again in the background as drawings arrive."""

from collections import Counter
from collections.abc import Sequence
from threading import Lock
from time import monotonic, perf_counter, sleep, thread_time

import numpy as np

import mlcore
from classlab.classroom.doodles import Doodles
from classlab.classroom.folds import FEWEST_EACH, Entrant, Folds, entrants, has_enough
from classlab.classroom.gate import Allowance
from classlab.classroom.models import Guess
from classlab.classroom.room import Room
from classlab.classroom.submission import Submission
from classlab.classroom.suspects import doubted
from classlab.classroom.wall import Wall
from classlab.pictures import network
from classlab.runtime.jobs import Job
from mlcore.refusal import Refusal

MOST_LEARNT = 600  # The newest drawings that the models learn from, in equal shares by prompt.
REST = 3  # After a turn of work it rests this many times as long.
GIVE_WAY = 0.025  # Seconds that it pauses between two steps, for each drawing that came meanwhile.
BATCH = 100  # Examples that are worked out in one turn.
# Milliseconds that phones' answers may spend in the picture network: at once, and then each second.
# They are counted by the clock, so that a slow or busy computer does fewer.
NETWORK_BURST, NETWORK_RATE = 1000, 100
# A referee is listened to once it gets this share right, of at least so many drawings.
TRUSTED, FEWEST_TESTED = 0.75, 40


class LiveModels:
    """They answer the phones, mark the wall, fill the league and find the suspect labels."""

    def __init__(self, room: Room) -> None:
        self.room, self.token, self.doodles = room, room.state.token, Doodles(room.prompts)
        self.entrants = {entrant.id: entrant for entrant in entrants(self.doodles)}
        self.folds = Folds([], self.doodles)
        self.job: Job[None] | None = None
        self.kept: dict[object, str] = {}  # A saved model's id, by its `edition`.
        self._likelier: dict[Submission, int | None] = {}
        self._suspects: dict[Submission, int] = {}
        self._done: tuple[Wall | None, int] = None, 0  # The wall and its length, when last in step.
        self._due, self._working = 0.0, False
        self._arrived = 0  # The length of the wall at the start of a step.
        self._network = Allowance(NETWORK_BURST, NETWORK_RATE)
        self._lock = Lock()

    @property
    def is_current(self) -> bool:
        """Whether the room still holds the class that these are for."""
        return (self.token, self.doodles.prompts) == (self.room.state.token, self.room.prompts)

    @property
    def lacks_the_network(self) -> bool:
        """Whether the picture network has been downloaded since these began without it."""
        return not self.doodles.network and network.present()

    @property
    def chosen(self) -> Entrant:
        return self.entrants.get(self.room.state.guesser) or next(iter(self.entrants.values()))

    @property
    def edition(self) -> object:
        """What the `final_model` depends on."""
        return self.chosen, self.room.wall, len(self.room.wall.drawings)

    def guess(self, drawings: Sequence[Submission]) -> list[Guess | None]:
        """The answers for phones. Those that the network has no time for go by their pixels."""
        for one in drawings:
            if self.chosen.learnt and not (self.room.wall.in_a_rush or self._network.spent):
                began = perf_counter()
                self.doodles.example(one)
                self._network.charge(1000 * (perf_counter() - began))
        self.keep_up()
        return self._guesses(drawings)

    def read(self, drawings: Sequence[Submission]) -> list[int | None]:
        """The label that the chosen model now gives each drawing, if it can guess yet."""
        return [guess.label if guess else None for guess in self._guesses(drawings)]

    def _guesses(self, drawings: Sequence[Submission]) -> list[Guess | None]:
        folds, chosen = self.folds, self.chosen
        by_entrant: dict[Entrant, list[Submission]] = {}
        for one in filter(folds.can_guess, drawings):
            entrant = chosen if one in self.doodles else chosen._replace(learnt=False)
            by_entrant.setdefault(entrant, []).append(one)
        guesses = {
            one: Guess(int(p.argmax()), float(p.max()))
            for entrant, some in by_entrant.items()
            for one, p in zip(some, folds.probabilities(entrant, some), strict=True)
        }
        return [*map(guesses.get, drawings)]

    def suspects(self) -> dict[str, int]:
        """The likelier label of each suspect, by its id. The teacher's word is final."""
        wall, checked = self.room.wall.by_id, self.room.checked
        found = self._suspects.items()
        return {one.id: k for one, k in found if wall.get(one.id) is one and one.id not in checked}

    def final_model(self) -> mlcore.Pipeline:
        """The chosen kind of model, trained with nobody held out, on the wall as it is now."""
        sample = self._newest(self.room.drawings())
        if not has_enough([one.label for one in sample], len(self.doodles.prompts)):
            raise Refusal(f"The model needs at least {FEWEST_EACH} drawings of every prompt.")
        return self.chosen.fit(self.doodles.dataset(sample))

    def keep_up(self) -> None:
        """Start training if the wall has changed. After a bug it stays stopped."""
        with self._lock:
            if not self._working and self._is_behind():
                self._working = True
                self.job = Job(self._work, lambda: self.is_current)

    def _is_behind(self) -> bool:
        return self._done != (self.room.wall, len(self.room.wall.drawings))

    def _work(self, job: Job[None]) -> None:
        while self._working:
            job.sleep(self._due - monotonic())
            wall, began = self.room.wall, thread_time()
            drawings = list(wall.drawings)
            if job.cancelled:
                return
            unprepared = self._take_turn(drawings)
            if len(self.room.wall.drawings) > len(drawings) or not unprepared:
                self._due = monotonic() + REST * (thread_time() - began)
            with self._lock:
                self._done = wall, len(drawings) - unprepared
                self._working = self._is_behind()

    def _take_turn(self, drawings: list[Submission]) -> int:
        """Returns how many drawings still wait for their examples."""
        unprepared = [one for one in drawings if one not in self.doodles]
        self._arrived = len(drawings)
        for one in unprepared[-BATCH:]:
            self.doodles.example(one)
            self._give_way()
        prepared = [one for one in drawings if one in self.doodles]
        if (sample := self._newest(prepared)) != self.folds.sample:
            self.folds = Folds(sample, self.doodles, self._give_way)
        self._referee({*sample, *(one for one in prepared if one not in self._likelier)})
        return len(drawings) - len(prepared)

    def _give_way(self) -> None:
        sleep(GIVE_WAY * min(max(len(self.room.wall.drawings) - self._arrived, 0), BATCH))
        self._arrived = len(self.room.wall.drawings)

    def _newest(self, drawings: list[Submission]) -> list[Submission]:
        share, taken, sample = MOST_LEARNT // len(self.doodles.prompts), Counter[int](), []
        for one in reversed(drawings):
            if taken[one.label] < share:
                taken[one.label] += 1
                sample.append(one)
        return sample[::-1]

    def _referee(self, drawings: set[Submission]) -> None:
        folds, referee = self.folds, next(iter(self.entrants.values()))
        if len(folds.tested) < FEWEST_TESTED or (folds.accuracy(referee) or 0) < TRUSTED:
            self._likelier = dict.fromkeys([*self._likelier, *drawings])
        else:
            judged = [*filter(folds.can_guess, drawings)]
            y = np.array([one.label for one in judged], int)
            verdicts = doubted(folds.probabilities(referee, judged), y)
            self._likelier.update(zip(judged, verdicts, strict=True))
        self._suspects = {one: k for one, k in self._likelier.items() if k is not None}
