"""What the rest of a student's work shows about how one function is meant to be called."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from classlab.exercise.call_sites import CallSite
from classlab.exercise.conventions import Attempt
from classlab.exercise.tasks import Habit

# What a script's own lines, as `ast.unparse` writes them, do to the course's data.
LOADS = r"loadmat\("
RELABELS = r"== 10\b|% 10\b|mod\(|:500\]|replace\(|[>=] 9\b|[yY].* -=? 1\b"
TURNS = r"\.T\b|transpose"


@dataclass
class Evidence:
    """One function's calls in the script, and what is known of the other functions."""

    sites: Sequence[CallSite]
    right: Mapping[str, Attempt]  # The convention of each task that is right so far.
    written: set[str]  # The tasks that have a function.
    passed: list[set[Habit]] = field(default_factory=list)  # What their training passes to it.

    def script(self, role: str, pattern: str) -> bool | None:
        """Whether the script does this to the argument. None if its making cannot be seen."""
        origins = [site.origins.get(role, "") for site in self.sites]
        if any(re.search(pattern, origin) for origin in origins):
            return True
        return False if origins and all(re.search(LOADS, o) for o in origins) else None

    def has(self, task: str, habit: Habit) -> bool | None:
        return habit in self.right[task].habits if task in self.right else None
