"""What the checker found, and how it reads."""

from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import fill, indent

from classlab.exercise.mistakes import Mistake

MARGIN = " " * 9


class Status(StrEnum):
    RIGHT = "right"
    WRONG = "WRONG"
    WAITING = "waiting"  # Right in itself, but it calls a function that is wrong or unwritten.
    SKIPPED = "skipped"


@dataclass
class Verdict:
    status: Status
    mistakes: tuple[Mistake, ...] = ()
    details: list[str] = field(default_factory=list)
    stuck: bool = False  # It never returned.


@dataclass(repr=False)
class Report:
    verdicts: dict[str, Verdict]
    trouble: str = ""  # What went wrong in the file, outside its functions.

    def count(self, status: Status) -> int:
        return sum(verdict.status == status for verdict in self.verdicts.values())

    @property
    def passed(self) -> bool:
        """Nothing is wrong. Trouble outside the functions counts only if none could be checked."""
        return not self.count(Status.WRONG) and bool(self.count(Status.RIGHT) or not self.trouble)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        counts = [f"{n} {status.lower()}" for status in Status if (n := self.count(status))]
        return f"{', '.join(counts) or 'Nothing was checked'}."

    def __str__(self) -> str:
        lines = [self.trouble, ""] if self.trouble else []
        for name, verdict in self.verdicts.items():
            skipped = ": not written yet" if verdict.status == Status.SKIPPED else ""
            lines.append(f"{verdict.status:{len(MARGIN)}}{name}{skipped}")
            lines += [indent(fill(mistake.value, 90), MARGIN) for mistake in verdict.mistakes]
            lines += [indent(detail, MARGIN) for detail in verdict.details]
        return "\n".join([*lines, "", repr(self)] if self.verdicts else [*lines, repr(self)])

    def _ipython_display_(self) -> None:
        """A notebook has already shown the printed report."""
