"""Many pictures or doodles at once: a folder, a zip, or a file with a doodle on each line."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from classlab import pictures
from classlab.pictures import doodle_files, examples, folders
from classlab.pictures.classes import classes_of
from classlab.pictures.examples import Example, Progress
from classlab.pictures.folders import File
from classlab.pictures.network import find as find_network
from mlcore import Dataset
from mlcore.data.datasets import Holds
from mlcore.io import archive
from mlcore.pictures.mobilenet import MobileNet
from mlcore.refusal import Refusal

MOST_EXAMPLES, MOST_CLASSES = 10_000, 200
MOST_BYTES = 200 * 2**20  # Of one picture, or of a file of doodles.
MOST_NAMED = 20  # Of the files that are skipped for one reason.
PICTURE_NAME = re.compile(r"\.(jpe?g|jfif|png|webp|gif|tiff?|bmp|avif|hei[cf])$", re.IGNORECASE)
OFFICE = {"[Content_Types].xml", "mimetype"}  # A workbook is a zip too, and may hold pictures.
START = 2**16  # Bytes that are enough to tell what a file is.
UNREADABLE = "This file cannot be read."


class Item(NamedTuple):
    """A picture or doodle that has not been opened yet. `example` may still refuse it."""

    name: str
    label: str | None
    example: Callable[[MobileNet | None], Example]
    line: int = 0  # A doodle's, in its file.


class Skipped(NamedTuple):
    """A file or a line that gave no example."""

    name: str
    why: str


@dataclass
class Source:
    """What was found in users' files. More may be `skipped` as the items are opened."""

    holds: Holds
    items: list[Item]
    skipped: list[Skipped] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.items) > MOST_EXAMPLES:
            raise Refusal(f"There are more than the limit of {MOST_EXAMPLES:,} {self.holds}.")

    def opened(
        self, network: MobileNet | None, progress: Progress = bool
    ) -> Iterator[tuple[Item, Example]]:
        """One at a time, so that only one large photo is ever in memory."""
        for done, item in enumerate(self.items):
            progress(done / len(self.items))
            try:
                example = item.example(network)
            except Refusal as refusal:
                self.skipped.append(Skipped(item.name, str(refusal)))
            else:
                yield item, example

    def dataset(self, network: MobileNet | None, progress: Progress = bool) -> Dataset:
        """The labelled items. Too few or too many classes are refused before any is opened."""
        why = "It has no label." if self.holds == "doodles" else "It is in no class's folder."
        self.skipped += [Skipped(item.name, why) for item in self.items if item.label is None]
        self.items = [item for item in self.items if item.label is not None]
        self._classes(self.items)
        found = list(self.opened(network, progress))
        names = self._classes([item for item, _ in found])
        y = [names.index(str(item.label)) for item, _ in found]
        return examples.dataset([example for _, example in found], y, names, self.holds)

    def with_notes(self, progress: Progress) -> tuple[Dataset, list[str]]:
        """The data set, with learnt features if there is a network, and what was skipped."""
        return self.dataset(find_network(), progress), self.notes()

    def _classes(self, items: Sequence[Item]) -> list[str]:
        names = {str(item.label) for item in items}
        if len(names) > MOST_CLASSES:
            raise Refusal(f"There are more than the limit of {MOST_CLASSES} classes.")
        if len(names) < 2:
            how = "a label on each line" if self.holds == "doodles" else "a folder for each class"
            found = f"only “{min(names)}” has any" if names else "there are none"
            need = f"Learning needs two classes of {self.holds} that can be read, with {how}"
            raise Refusal(" ".join([f"{need}, but {found}.", *self.notes(most=1)]))
        return sorted(names, key=lambda name: (name.isdecimal() and len(name), name))

    def notes(self, most: int = MOST_NAMED) -> list[str]:
        """A sentence for each reason to skip, which names the files."""
        by_reason: dict[str, list[str]] = {}
        for name, why in self.skipped:
            by_reason.setdefault(why, []).append(name)
        notes = []
        for why, names in by_reason.items():
            more = f" and {len(names) - most:,} more" * (len(names) > most)
            notes.append(f"Skipped {', '.join(names[:most])}{more}. {why}")
        return notes


def find(given: Path | bytes, name: str = "") -> Source | None:
    """The pictures or doodles in a folder or a file, or None if it is some other kind of file."""
    if isinstance(given, Path) and given.is_dir():
        source = of_files(folders.in_folder(given))
        return (
            of_files(zipped) if not source.items and (zipped := folders.in_zips(given)) else source
        )
    file = File(name, partial(folders.opened, given))
    with file.open() as opened:
        start = opened.read(START)
    if pictures.is_picture(start):
        return Source("pictures", [Item(name, None, partial(_picture, file))])
    if doodle_files.begins(start):
        return of_doodles(_content(file))
    if start.startswith(archive.ZIP) and _zips_pictures(file):
        return of_files(folders.in_zip(given))
    return None


def _zips_pictures(file: File) -> bool:
    with suppress(BadZipFile, ValueError, NotImplementedError), file.open() as opened:
        names = ZipFile(opened).namelist()
        return any(map(PICTURE_NAME.search, names)) and not OFFICE & set(names)
    return False


def of_files(files: Sequence[File]) -> Source:
    """Those that are pictures, whatever they are called, each with its folder's class."""
    found, skipped = [], []
    for file in files:
        try:
            with archive.or_else(UNREADABLE), file.open() as opened:
                if not pictures.is_picture(opened.read(pictures.SIGNATURE)):
                    raise Refusal(pictures.NO_PICTURE)
            found.append(file)
        except Refusal as refusal:
            skipped.append(Skipped(file.name, str(refusal)))
    labels = classes_of([file.name for file in found])
    pairs = zip(found, labels, strict=True)
    return Source("pictures", [Item(f.name, k, partial(_picture, f)) for f, k in pairs], skipped)


def _content(file: File) -> bytes:
    with archive.or_else(UNREADABLE), file.open() as opened:
        return archive.read_bytes(opened, MOST_BYTES)


def _picture(file: File, network: MobileNet | None) -> Example:
    return examples.from_file(_content(file), network)


def of_doodles(content: bytes) -> Source:
    items, skipped = [], []
    for number, name, record in doodle_files.records(content):
        try:
            label = doodle_files.parsed(record).class_name
            items.append(Item(name, label, partial(_doodle, record), number))
        except Refusal as refusal:
            skipped.append(Skipped(name, str(refusal)))
        if len(items) + len(skipped) > MOST_EXAMPLES:
            raise Refusal(f"There are more than the limit of {MOST_EXAMPLES:,} doodles.")
    labels = doodle_files.usual_spellings([item.label or "" for item in items])
    items = [item._replace(label=label or None) for item, label in zip(items, labels, strict=True)]
    return Source("doodles", items, skipped)


def _doodle(record: bytes, network: MobileNet | None) -> Example:
    return examples.from_strokes(doodle_files.parsed(record).points, network)
