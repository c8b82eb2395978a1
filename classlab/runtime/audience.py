"""How often a moving picture is painted. Each paint takes the dashboard's time from the clicks."""

from time import monotonic

SLOWEST = 2.0  # Seconds between paints, however many are watching.
GONE = 2.5  # Seconds without a paint, after which a person no longer counts.
FAR_OFF = 3  # A page is told a new period only if its own is wrong by this factor.


class Audience:
    """Those who are watching something move. Together they get about as many paints as one."""

    def __init__(self) -> None:
        self._seen: dict[str, float] = {}

    def period(self, person: str, wished: float) -> float:
        """The seconds between this person's paints, who is hereby counted."""
        now = monotonic()
        others = {who: seen for who, seen in self._seen.items() if now - seen < GONE}
        self._seen = others | {person: now}
        return max(wished, min(wished * len(self._seen), SLOWEST))

    def outgrew(self, person: str, wished: float, period: float) -> bool:
        """Whether so many have come or gone since that the page should be given another."""
        return not 1 / FAR_OFF < self.period(person, wished) / period < FAR_OFF
