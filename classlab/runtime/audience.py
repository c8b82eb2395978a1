"""How often a moving picture is painted. Each paint takes the dashboard's time from the clicks."""

from time import monotonic

SLOWEST = 2.0  # Seconds between paints, however many are watching.
GONE = 2.5  # Seconds without a paint, after which a person no longer counts.
FAR_OFF = 3  # A page is told a new period only if its own is wrong by this factor.


class Company:
    """The people who were seen in the last so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._seen: dict[str, float] = {}

    def count(self, person: str) -> int:
        """How many they are, with this person, who is hereby seen."""
        now = monotonic()
        others = {who: seen for who, seen in self._seen.items() if now - seen < self._seconds}
        self._seen = others | {person: now}
        return len(self._seen)


class Audience:
    """Those who are watching something move. Together they get about as many paints as one."""

    def __init__(self) -> None:
        self._watching = Company(GONE)

    def period(self, person: str, wished: float) -> float:
        """The seconds between this person's paints."""
        return max(wished, min(wished * self._watching.count(person), SLOWEST))

    def outgrew(self, person: str, wished: float, period: float) -> bool:
        """Whether so many have come or gone since that the page should be given another."""
        return not 1 / FAR_OFF < self.period(person, wished) / period < FAR_OFF
