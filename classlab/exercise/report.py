"""What the checker found, and how it reads."""

from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import fill, indent

from classlab.exercise.mistakes import Mistake

MARGIN = " " * 9


class Status(StrEnum):
    """The verdict on one function."""

    RIGHT = "right"
    WRONG = "WRONG"
    WAITING = "waiting"  # Right in itself, but it calls a function that is wrong or unwritten.
    SKIPPED = "skipped"


WORKING = (Status.RIGHT, Status.WAITING)


@dataclass
class Verdict:
    """What the checker found about one task."""

    status: Status
    mistakes: tuple[Mistake, ...] = ()
    details: list[str] = field(default_factory=list)
    functions: tuple[str, ...] = ()  # The student's names for it.
    blocked: bool = False  # It is written, but could not be run here.
    nearly_right: bool = False  # Its ordinary answers are right, which shows its convention.

    @property
    def works(self) -> bool:
        """Whether it was seen to be right in itself, so that its convention is known."""
        return self.status in WORKING and not self.blocked

    def refute(self, mistake: Mistake, *details: str) -> None:
        """Its ordinary answers are right, but it has this fault."""
        self.status, self.mistakes, self.nearly_right = Status.WRONG, (mistake,), True
        self.details = list(details)


@dataclass(repr=False)
class Report:
    """A verdict for each task, under the starter's name for it."""

    verdicts: dict[str, Verdict]
    trouble: str = ""  # Why some of the code could not be read.
    unchecked: list[str] = field(default_factory=list)  # Their functions that are for no task.
    notes: list[str] = field(default_factory=list)  # On how the work was read.
    exercise: int = 3  # The number of the starter that it was checked against.
    alternatives: list[int] = field(default_factory=list)  # Others that it may answer as well.
    strays: list[str] = field(default_factory=list)  # The unchecked that nothing checked uses.
    borrowed: dict[str, list[str]] = field(default_factory=dict)  # Of scikit-learn, by task.

    def count(self, status: Status) -> int:
        return sum(verdict.status == status for verdict in self.verdicts.values())

    @property
    def written(self) -> int:
        """How many of the exercise's functions are written."""
        return sum(v.blocked or v.status != Status.SKIPPED for v in self.verdicts.values())

    @property
    def by_hand(self) -> list[str]:
        """The tasks that seem to be written, but could not be checked."""
        return [name for name, verdict in self.verdicts.items() if verdict.blocked]

    @property
    def passed(self) -> bool:
        """Something is right, nothing is wrong, and all that is written could be tried."""
        blocked = self.trouble or self.by_hand
        return bool(self.count(Status.RIGHT)) and not self.count(Status.WRONG) and not blocked

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        counts = [f"{n} {status.lower()}" for status in Status if (n := self.count(status))]
        checked = self.count(Status.SKIPPED) < len(self.verdicts)
        summary = f"{', '.join(counts)}." if checked else "Nothing was checked."
        look = f" It does not pass, and needs a look by hand at {', '.join(self.by_hand)}."
        return summary + look * bool(self.by_hand)

    def __str__(self) -> str:
        lines = [self.trouble, ""] if self.trouble else []
        absent = ": could not be read, or is not written" if self.trouble else ": not written yet"
        for name, verdict in self.verdicts.items():
            unwritten = verdict.status == Status.SKIPPED and not verdict.blocked
            theirs = f" ({', '.join(verdict.functions)})" if {*verdict.functions} - {name} else ""
            note = theirs + (absent if unwritten else "")
            lines.append(f"{verdict.status:{len(MARGIN)}}{name}{note}")
            lines += [indent(fill(mistake.value, 90), MARGIN) for mistake in verdict.mistakes]
            lines += [indent(detail, MARGIN) for detail in verdict.details]
        if self.unchecked:
            lines += ["", fill(f"Not checked on their own: {', '.join(self.unchecked)}.", 99)]
        lines += [line for note in self.notes for line in ("", fill(note, 99))]
        return "\n".join([*lines, "", repr(self)])

    def _ipython_display_(self) -> None:
        """A notebook has already shown the printed report."""
