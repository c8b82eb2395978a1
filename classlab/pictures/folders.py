"""The files in a folder or a zip, by names that are decoded and tidied."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZipFile

from mlcore.io.archive import check_methods, or_else
from mlcore.refusal import Refusal

MOST_FILES = 50_000
# Pictures hardly shrink in a zip, so one that unpacks to this many times its size is a bomb.
MOST_GROWTH, HARMLESS_BYTES = 100, 2**30
UTF_8, ENCRYPTED = 0x800, 0x1  # Flags of a zip's member.
# What Windows writes a zip's names in, in Europe, the Americas and East Asia.
NAME_ENCODINGS = ("cp850", "cp866", "cp932", "gb18030", "cp949", "big5")
CLUTTER = re.compile(r"(^|/)(\.|__MACOSX/|(Thumbs\.db|desktop\.ini|Icon\r)$)", re.IGNORECASE)
# Teachable Machine saves a class as "rock-samples.zip".
ZIP_ENDING = re.compile(r"(-samples)?( \(\d+\))?\.zip$", re.IGNORECASE)


class File(NamedTuple):
    """A file that has not been read yet."""

    name: str  # With its folders, parted by "/".
    open: Callable[[], IO[bytes]]


class _Zip(ZipFile):
    """An open zip, whose files a worker can be sent."""

    def __init__(self, source: Path | bytes) -> None:
        self._source = source
        super().__init__(BytesIO(source) if isinstance(source, bytes) else source)

    def __reduce__(self) -> tuple[type, tuple[Path | bytes]]:
        return _Zip, (self._source,)


def opened(source: Path | bytes) -> IO[bytes]:
    return BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def in_folder(folder: Path) -> list[File]:
    paths = list(islice(_walk(folder), MOST_FILES + 1))
    _check_count(len(paths))
    names = _decoded([os.fsencode(path.relative_to(folder).as_posix()) for path in paths])
    return tidy([File(n, partial(opened, p)) for n, p in zip(names, paths, strict=True)])


def in_zips(folder: Path) -> list[File]:
    """The files in a folder's zips, as if each had been unpacked into a folder of its name."""
    files: list[File] = []
    for path in sorted(folder.glob("[!.]*.[zZ][iI][pP]")):
        files += [File(f"{zip_title(path.name)}/{file.name}", file.open) for file in in_zip(path)]
        _check_count(len(files))
    return tidy(files)


def zip_title(name: str) -> str:
    return ZIP_ENDING.sub("", name)


def _walk(folder: Path) -> Iterator[Path]:
    """Links to folders are followed, but no folder is entered twice."""
    entered = set()
    for top, folders, names in os.walk(folder, followlinks=True):
        if (place := Path(top).resolve()) in entered:
            folders.clear()
            continue
        entered.add(place)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (path for name in names if (path := Path(top, name)).is_file())


def in_zip(source: Path | bytes) -> list[File]:
    """Nothing is unpacked until it is read, and nothing is ever written to disk."""
    with or_else("The zip file is damaged."):
        archive = _Zip(source)
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    _check_count(len(members))
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    if sum(member.file_size for member in members) > max(HARMLESS_BYTES, MOST_GROWTH * size):
        raise Refusal(f"The zip file unpacks to over {MOST_GROWTH} times its size, the limit.")
    if any(member.flag_bits & ENCRYPTED for member in members):
        raise Refusal("The zip file has a password: unpack it first.")
    check_methods(members)
    unsaid = [member for member in members if not member.flag_bits & UTF_8]
    raw = [member.orig_filename.encode("cp437") for member in unsaid]  # As Python read them.
    names = dict(zip(unsaid, _decoded(raw), strict=True))
    return tidy([File(names.get(m, m.filename), partial(archive.open, m)) for m in members])


def _check_count(count: int) -> None:
    if count > MOST_FILES:
        raise Refusal(f"There are more than the limit of {MOST_FILES:,} files.")


def _decoded(names: Sequence[bytes]) -> list[str]:
    """Names that do not say their encoding. They come from one computer, so one guess serves."""
    foreign = {part for name in names for part in name.split(b"/") if not part.isascii()}
    sample, encoding = b" ".join(sorted(foreign)), "utf-8"
    if sample.decode(errors="replace").encode() != sample:
        import chardet  # Slow to import.

        guess = chardet.detect(sample, include_encodings=NAME_ENCODINGS)
        western = NAME_ENCODINGS[0]
        encoding = western if _is_western(sample.decode(western)) else guess["encoding"] or western
    return [name.decode(encoding, "backslashreplace") for name in names]


def _is_western(text: str) -> bool:
    """Whether its accents lie in ordinary words. A name or two are too few for chardet to tell."""
    words = [word for word in re.findall(r"[A-Za-z\x80-\uffff]+", text) if not word.isascii()]
    ordinary = all(w.isalpha() and (w.istitle() or w.islower() or w.isupper()) for w in words)
    # In East Asian text, every other byte may read as a plain letter, but never two in a row.
    return ordinary and any(re.search("[A-Za-z]{2}", word) for word in words)


def tidy(files: list[File]) -> list[File]:
    """In order, without what operating systems add. A Mac writes é as an e and an accent."""
    names = (unicodedata.normalize("NFC", file.name).replace("\\", "/") for file in files)
    parts = ([part for part in name.split("/") if part not in ("", ".", "..")] for name in names)
    named = (File("/".join(path), file.open) for path, file in zip(parts, files, strict=True))
    return sorted((f for f in named if not CLUTTER.search(f.name)), key=lambda file: file.name)
