"""Files in groups: what one name in a folder holds, and all that one student handed in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from classlab.exercise.starters import tasks_in
from classlab.marking.unpacking import DISGUISED, Handed

STUB = re.compile(rb"(?<!#)(?<!# )raise NotImplementedError")
DEFINITION = re.compile(rb"(?=def )")
SUFFIX = re.compile(r"\.[A-Za-z]\w{1,4}$")


@dataclass
class Entry:
    """A file or folder at the level where each belongs to one student."""

    name: str
    files: list[Handed]  # With paths from inside it. A lone file's is empty.
    section: str = ""  # The folder, such as 9A, that it shared with other students.

    @property
    def is_folder(self) -> bool:
        return bool(self.files[0].path)

    @property
    def stem(self) -> str:
        plain_folder = self.is_folder and not self.name.lower().endswith(".zip")
        return self.name if plain_folder else SUFFIX.sub("", DISGUISED.sub(r"\1", self.name))

    def under(self, name: str) -> list[Handed]:
        return [replace(file, path=(*filter(None, [name]), *file.path)) for file in self.files]


@dataclass(eq=False)
class Submission:
    """One student's work."""

    student: str
    id: str
    files: list[Handed]
    sources: list[str]  # What it was called in the class's folder.
    notes: list[str] = field(default_factory=list)

    @property
    def code(self) -> list[Handed]:
        return [file for file in self.files if file.suffix]


def entries_of(files: Iterable[Handed]) -> list[Entry]:
    """A zip may hold two files of one name, and they stay two."""
    lone, folders = [], defaultdict(list)
    for file in files:
        inner = replace(file, path=file.path[1:])
        if inner.path:
            folders[file.path[0]].append(inner)
        else:
            lone.append(Entry(file.path[0], [inner]))
    return [*lone, *(Entry(name, inside) for name, inside in folders.items())]


def tasks_of(files: Iterable[Handed]) -> set[str]:
    return {task for file in files for task in file.tasks}


def are_versions(groups: Iterable[Iterable[Handed]]) -> bool:
    """Whether two of these answer mostly the same tasks, and do not just share a helper."""
    pairs = combinations(map(tasks_of, groups), 2)
    return any(2 * len(one & other) > min(len(one), len(other)) for one, other in pairs)


def overlap(groups: Iterable[Iterable[Handed]]) -> bool:
    """Whether two of these define the same function of a starter."""
    return any(one & other for one, other in combinations(map(tasks_of, groups), 2))


def answers_in(files: Iterable[Handed]) -> set[str]:
    """The tasks that are begun. The starter leaves a NotImplementedError in each."""
    pieces = (piece for file in files if file.suffix for piece in DEFINITION.split(file.content))
    written = b"".join(piece for piece in pieces if not STUB.search(piece))
    return tasks_in(written.decode(errors="replace"))


def are_parts(groups: Iterable[Iterable[Handed]]) -> bool:
    """Whether each fills in other tasks of a starter, so that none replaces another."""
    tasks = list(map(answers_in, groups))
    return all(tasks) and not any(one & other for one, other in combinations(tasks, 2))


def last_full(versions: Sequence[Iterable[Handed]]) -> int:
    """The place of the last with half as many answers as any other, and so not a blank starter."""
    answers = [len(answers_in(version)) for version in versions]
    return max(place for place, count in enumerate(answers) if 2 * count >= max(answers))
