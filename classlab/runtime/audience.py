"""How often a moving picture is painted. Each paint takes the dashboard's time from the clicks."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep, thread_time

PRESENT = 30  # Seconds after a click, for which a person counts as being here.
GONE = 3  # Seconds without a paint, after which a person no longer counts as watching.
SLOWEST = 2.0  # Seconds between paints, however many are watching.
GLANCE = 8  # Seconds. A quick run is over by then.
FAR_OFF = 3  # A page is told a new period only if its own is wrong by this factor.
MOST_SHARE = 0.25  # Of the dashboard's time, for one person's dragging or camera among others.
CREDIT = 8  # Seconds of that share that can be saved up, and then spent at full speed.
LONGEST_PAUSE = 2.0  # Seconds. A page that hears nothing for much longer asks again.


class Company:
    """The people who were seen in the last so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._seen: dict[str, tuple[float, float]] = {}  # When first and when last.

    def count(self, person: str) -> int:
        """How many they are, with this person, who is hereby seen."""
        now = monotonic()
        seen = {who: times for who, times in self._seen.items() if now - times[1] < self._seconds}
        self._seen = seen | {person: (seen.get(person, (now,))[0], now)}
        return len(self._seen)

    def stayers(self, seconds: float) -> set[str]:
        """Those who have been there for over so long without a break."""
        return {who for who, (first, last) in self._seen.items() if last - first > seconds}


class Audience:
    """Those who are watching something move, among all who are `present`."""

    def __init__(self) -> None:
        self.present, self._watching = Company(PRESENT), Company(GONE)
        self._paid_until: dict[str, float] = {}

    def period(self, person: str, wished: float) -> float:
        """The seconds between this person's paints.

        Those who watch something brief get about as many paints together as one would alone.
        Whoever watches for longer gets only their part of those among everyone present.
        """
        watching, stayers = self._watching.count(person), self._watching.stayers(GLANCE)
        among = self.present.count(person) if person in stayers else watching - len(stayers)
        return max(wished, min(wished * among, SLOWEST))

    def outgrew(self, person: str, wished: float, period: float) -> bool:
        """Whether so many have come or gone since that the page should be given another."""
        return not 1 / FAR_OFF < self.period(person, wished) / period < FAR_OFF

    @contextmanager
    def share(self, person: str) -> Iterator[None]:
        """Around an answer to a page that asks again at once. It waits if they have had plenty."""
        if self.present.count(person) == 1:
            yield
            return
        if (owed := self._paid_until.get(person, 0) - monotonic()) > 0:
            sleep(min(owed, LONGEST_PAUSE))
        began = thread_time()
        try:
            yield
        finally:
            now, cost = monotonic(), (thread_time() - began) / MOST_SHARE
            paid = {who: until for who, until in self._paid_until.items() if until > now - CREDIT}
            paid[person] = min(paid.get(person, now - CREDIT) + cost, now + LONGEST_PAUSE)
            self._paid_until = paid
