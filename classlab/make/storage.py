"""A project in the workspace: a card, and its examples in small files.

A change rewrites only the files whose examples it touches, and then the card. A new example counts
once the card says so. Removing one needs no free space, and takes it off the disk.
docs/reference/formats.md describes the files.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from secrets import token_hex
from threading import RLock
from time import time

import msgspec
import numpy as np

from classlab.make.project import Example, Kind, Project
from classlab.tables.limits import MOST_UNPACKED
from classlab.workspace import cards
from classlab.workspace.cards import Item
from classlab.workspace.items import Workspace
from classlab.workspace.shelf import CACHE
from mlcore.io import archive
from mlcore.refusal import Refusal

GROUP = "projects"
VERSION = 1
PER_FILE: dict[Kind, int] = {"pictures": 16, "doodles": 64, "text": 1024}  # About 200 kB of each.
GONE = "This project is no longer in the workspace: it was deleted, or its file is damaged."


class Details(msgspec.Struct, frozen=True):
    """What a project's card holds, besides its name and date."""

    kind: Kind
    classes: dict[int, str]
    pixels: bool
    next_class: int
    next_example: int
    # For each run of `PER_FILE` example numbers, a stamp of its last writing.
    files: dict[int, str]


class Contents(msgspec.Struct):
    """A file's header: each example's number, class, recording and length in bytes."""

    version: int
    examples: list[tuple[int, int, str, int]]


class Saved:
    """One project's files. It reads them only once, and notices another dashboard's changes."""

    def __init__(self, workspace: Workspace, id: str, draft: Project | None = None) -> None:
        """With a `draft`, nothing is saved until the first change."""
        self.workspace, self.id = workspace, id
        self.damaged: set[int] = set()  # The files that cannot be read, and are left as they are.
        self._item: Item | None = None
        self._files: dict[int, str] = {}
        self._lock = RLock()
        self.project = draft or Project("pictures", "")
        self.is_draft = draft is not None
        self.refresh()

    def refresh(self) -> Project:
        """The project as it is in the workspace now."""
        with self._lock:
            if not self.is_draft:
                with archive.or_else(GONE):
                    item = self.workspace.card(self.id)
                    is_new = item != self._item or item.details != self._item.details
                    # A file may only have been held by another program, or not yet synchronised.
                    if is_new or any(self._read(n, self.project.kind) for n in self.damaged):
                        self._adopt(item)
            return self.project

    def _read(self, n: int, kind: Kind) -> dict[int, Example] | None:
        try:
            return _unpack(self.workspace.part(self.id, str(n)), kind)
        except Refusal:
            return None

    def _adopt(self, item: Item) -> None:
        new, known = msgspec.convert(item.details, Details, str_keys=True), _by_file(self.project)
        files = {
            n: known[n] if n in known and self._files.get(n) == stamp else self._read(n, new.kind)
            for n, stamp in sorted(new.files.items())
        }
        self.damaged = {n for n, examples in files.items() if examples is None}
        kept = {
            id: example
            for examples in filter(None, files.values())
            for id, example in examples.items()
            if example.label in new.classes and id < new.next_example
        }
        past_damage = (max(self.damaged, default=-1) + 1) * PER_FILE[new.kind]
        next_class = max([new.next_class, *(label + 1 for label in new.classes)])
        numbers = next_class, max(new.next_example, past_damage)
        self.project = Project(new.kind, item.name, new.classes, kept, new.pixels, *numbers)
        self._item, self._files = item, new.files

    def change(self, edit: Callable[[Project], Project]) -> tuple[Project, Project]:
        """Save what `edit` makes of the latest project. This gives it before and after."""
        with self._lock, self.workspace.changing("saved"):
            after = edit(before := self.refresh())
            if self.is_draft:  # The card comes first, so that no file is ever without one.
                self._write_card(before, {})
            old, new = _by_file(before), _by_file(after)
            files = {n: stamp for n, stamp in self._files.items() if n in new or n in self.damaged}
            changed = [n for n in sorted({*old, *new}) if new.get(n) != old.get(n)]
            for n in changed:
                self.workspace.store.delete(f"{self.id}.{n}{CACHE}")
            for n in (n for n in changed if n in new):
                self.workspace.store.write(f"{self.id}.{n}.npz", _pack(new[n]))
                files[n] = token_hex(4)
            self._write_card(after, files)
            for n in old.keys() - new.keys():
                self.workspace.store.delete(f"{self.id}.{n}.npz")
        return before, after

    def files(self) -> dict[int, tuple[str, list[bytes]]]:
        """Each file's stamp, and the contents of its examples."""
        with self._lock:
            found = _by_file(self.project).items()
            return {n: (self._files[n], [e.content for e in some.values()]) for n, some in found}

    def read_cache(self, n: int) -> bytes:
        return self.workspace.store.read(f"{self.id}.{n}{CACHE}")

    def write_cache(self, n: int, stamp: str, content: bytes) -> None:
        """Keep what was worked out from a file, unless that has changed or room is short."""
        store = self.workspace.store
        with self._lock, self.workspace.changing("saved"):
            self.refresh()
            roomy = not store.quota or sum(store.sizes().values()) < store.quota / 2
            if roomy and self._files.get(n) == stamp:
                store.write(f"{self.id}.{n}{CACHE}", content)

    def _write_card(self, project: Project, files: dict[int, str]) -> None:
        numbers = project.next_class, project.next_example
        details = Details(project.kind, dict(project.classes), project.pixels, *numbers, files)
        created = self._item.created if self._item else time()
        item = Item(self.id, project.name, created, msgspec.to_builtins(details, str_keys=True))
        self.workspace.store.write(f"{self.id}.json", cards.encode(item))
        self.project, self._item, self._files, self.is_draft = project, item, files, False


def _by_file(project: Project) -> dict[int, dict[int, Example]]:
    files: dict[int, dict[int, Example]] = defaultdict(dict)
    size = PER_FILE[project.kind]
    for id, example in project.examples.items():
        files[id // size][id] = example
    return files


def _pack(examples: Mapping[int, Example]) -> bytes:
    rows = [(id, e.label, e.recording, len(e.content)) for id, e in examples.items()]
    content = np.frombuffer(b"".join(e.content for e in examples.values()), np.uint8)
    header = msgspec.to_builtins(Contents(VERSION, rows))
    return archive.pack(header, {"content": content}, compress=False)


def _unpack(file: bytes, kind: Kind) -> dict[int, Example]:
    with archive.or_else("The file is damaged."):
        header, arrays = archive.unpack(file, MOST_UNPACKED, VERSION)
        content, examples, start = arrays["content"].tobytes(), {}, 0
        for id, label, recording, length in msgspec.convert(header, Contents).examples:
            examples[id] = Example(label, content[start : start + length], recording)
            start += length
            if kind == "text":
                examples[id].content.decode()  # It must be UTF-8.
        archive.require(start == len(content))
        return examples
