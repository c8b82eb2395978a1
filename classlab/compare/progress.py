"""The work done so far on each recent split. It belongs to the workspace, and outlasts a reload."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from classlab.compare.entries import Choice
from classlab.compare.scoring import Score
from classlab.experiment.settings import Settings
from classlab.runtime.jobs import Job

KEPT = 3  # Splits whose results are remembered.


@dataclass(eq=False)
class Progress:
    """One split's results, and the job that adds to them. Tabs that show that split share it."""

    scores: dict[Choice, Score] = field(default_factory=dict)
    folds: dict[Choice, dict[str, list[float]]] = field(default_factory=dict)
    failures: dict[Choice, str] = field(default_factory=dict)
    job: Job[Choice] | None = None
    current: str = ""  # The model being fitted, and how far down the list it is.
    viewers: set[Callable[[], bool]] = field(default_factory=set)  # Each says if it is still there.

    @property
    def doing(self) -> str:
        return (self.job and self.job.waiting) or f"Fitting {self.current}"

    def join(self, viewer: Callable[[], bool]) -> None:
        """Add a viewer, and forget those who have gone."""
        self.viewers = {present for present in self.viewers.copy() if present()} | {viewer}

    def wanted(self) -> bool:
        """Whether anyone is left to see the results. All are asked, which keeps each up to date."""
        return sum(present() for present in self.viewers.copy()) > 0


class RecentSplits:
    """The progress on the splits that were looked at last."""

    def __init__(self) -> None:
        self.progress: Callable[[Settings], Progress] = lru_cache(KEPT)(lambda _: Progress())
