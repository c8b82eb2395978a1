"""Read what a class handed in: a folder or a zip, and the zips inside it. Nothing is changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from classlab.exercise import starters
from classlab.exercise.folders import NOT_THEIRS, SUFFIXES
from classlab.pictures.folders import UTF_8, File, in_folder, in_zip, tidy
from mlcore.io.archive import or_else
from mlcore.refusal import Refusal

MOST_NESTED = 3  # Zips inside the class's own.
MOST_CODE_MB, MOST_ZIP_MB = 50, 200
OPENING = 2000  # Bytes that show a notebook, or the name on a receipt.
# A browser, or a student, adds these to get code past a platform's list of allowed types.
DISGUISED = re.compile(r"(\.py|\.ipynb)\.(txt|json)$", re.IGNORECASE)
NOTEBOOK = re.compile(rb'\s*\{\s*"(cells|nbformat|metadata)"')  # Colab's often have no suffix.


@dataclass(frozen=True)
class Handed:
    """One file. A zip is a folder in its `path`."""

    path: tuple[str, ...]
    content: bytes = b""  # All of a script or notebook, and the opening of anything else.
    suffix: str = ""  # What it is, if it is code.
    trouble: str = ""  # Why it could not be read.

    @cached_property
    def tasks(self) -> set[str]:
        """The starters' functions that it defines."""
        return starters.tasks_in(self.content.decode(errors="replace")) if self.suffix else set()


def read(source: Path) -> list[Handed]:
    if source.is_dir():
        files = in_folder(source)
        near = [*source.glob("*/"), *source.glob("*/*/")]
        folders = [f"{path.relative_to(source).as_posix()}/" for path in near if path.is_dir()]
    elif not source.exists():
        raise Refusal(f"There is no folder or zip called {source}.")
    elif source.suffix.lower() == ".zip":
        files = in_zip(source)
        with ZipFile(source) as archive:
            folders = [m.filename for m in archive.infolist() if _is_clear_folder(m)]
    else:
        raise Refusal(f"Give a folder or a zip of the class's work, not {source.name}.")
    found = [handed for file in files for handed in _unpacked(file, (), 0)]
    used = {file.path[:depth] for file in found for depth in range(len(file.path))}
    named = tidy([File(name, BytesIO) for name in folders if name.strip("/_") != "MACOSX"])
    paths = {tuple(folder.name.split("/")) for folder in named if folder.name}
    empty = [path for path in sorted(paths - used) if not NOT_THEIRS & set(path)]
    return found + [Handed((*path, "an empty folder")) for path in empty]  # Its owner gets a row.


def _is_clear_folder(member: ZipInfo) -> bool:
    """Whether it is a folder whose name is read as those of the files inside it are."""
    name = member.filename
    return name.endswith("/") and (name.isascii() or bool(member.flag_bits & UTF_8))


def _unpacked(file: File, inside: tuple[str, ...], depth: int) -> Iterator[Handed]:
    path = (*inside, *file.name.split("/"))
    if NOT_THEIRS & set(path[:-1]):
        return
    try:
        with or_else("It is damaged, or cannot be opened."):
            yield from _contents(file, path, depth)
    except Refusal as refusal:
        yield Handed(path, trouble=str(refusal))


def _contents(file: File, path: tuple[str, ...], depth: int) -> list[Handed]:
    suffix = PurePosixPath(DISGUISED.sub(r"\1", path[-1])).suffix.lower()
    if suffix == ".zip":
        if depth == MOST_NESTED:
            raise Refusal("It is inside too many other zips.")
        members = in_zip(_whole(file, MOST_ZIP_MB))
        found = [handed for member in members for handed in _unpacked(member, path, depth + 1)]
        return found or [Handed(path, trouble="It is empty.")]
    with file.open() as opened:
        opening = opened.read(OPENING)
    suffix = ".ipynb" if NOTEBOOK.match(opening) and suffix != ".json" else suffix
    is_code = suffix in SUFFIXES
    return [Handed(path, _whole(file, MOST_CODE_MB), suffix) if is_code else Handed(path, opening)]


def _whole(file: File, most_mb: int) -> bytes:
    with file.open() as opened:
        content = opened.read(most_mb * 10**6 + 1)
    if len(content) > most_mb * 10**6:
        raise Refusal(f"It is larger than the limit of {most_mb} MB.")
    return content
