"""The work done so far on each recent split. It belongs to the workspace, and outlasts a reload."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from classlab.compare.entries import Choice
from classlab.compare.scoring import Score
from classlab.experiment.settings import Settings
from classlab.runtime.jobs import Job, Viewers

KEPT = 3  # Splits whose results are remembered.


@dataclass(eq=False)
class Progress:
    """One split's results, and the job that adds to them. Tabs that show that split share it."""

    scores: dict[Choice, Score] = field(default_factory=dict)
    folds: dict[Choice, dict[str, list[float]]] = field(default_factory=dict)
    failures: dict[Choice, str] = field(default_factory=dict)
    job: Job[Choice] | None = None
    current: str = ""  # The model being fitted, and how far down the list it is.
    viewers: Viewers = field(default_factory=Viewers)

    @property
    def doing(self) -> str:
        return (self.job and self.job.waiting) or f"Fitting {self.current}"


class RecentSplits:
    """The progress on the splits that were looked at last."""

    def __init__(self) -> None:
        self.progress: Callable[[Settings], Progress] = lru_cache(KEPT)(lambda _: Progress())
