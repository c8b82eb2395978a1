"""The files in a folder or a zip, and the class that each one's place gives it."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import islice, pairwise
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
# A word in the name of a data set's part, as in "training_set", "seg_test" or "TestData".
SPLIT = re.compile(r"(?<![a-z])(train|test|val|eval|pred)(ing|id|idation)?(set|data)?(?![a-z])")
# Teachable Machine saves a class as "rock-samples.zip", and in a project as "rock-!-7.jpg".
ZIP_ENDING, CLASS_MARK = re.compile(r"(-samples)?( \(\d+\))?\.zip$", re.IGNORECASE), "-!-"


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


def classes_of(names: Sequence[str]) -> list[str | None]:
    """For each picture's path, the folder that is its class, or None if it lies in none.

    A folder that only wraps the classes is passed over, and so are the likes of train and test.
    """
    folders, depth = [_folders_of(name) for name in names], 0
    while any(len(path) > depth + 1 for path in folders) and _holds_no_classes(folders, depth):
        depth += 1
    spellings = _usual_spellings({path[: depth + 1] for path in folders if len(path) > depth})
    return [spellings[path[depth]] if len(path) > depth else None for path in folders]


def _folders_of(name: str) -> tuple[str, ...]:
    """Unpacking often puts a folder inside one of the same name, which adds nothing to a split."""
    *folders, file = name.split("/")
    steps = pairwise(["", *folders])
    kept = [folder for outer, folder in steps if folder != outer or not _split_word(folder)]
    return (*kept, *file.split(CLASS_MARK)[:-1][:1])


def _split_word(folder: str) -> str:
    return found[1] if (found := SPLIT.search(folder.lower())) else ""


def _holds_no_classes(folders: Sequence[tuple[str, ...]], depth: int) -> bool:
    """Whether the folders at this depth are one wrapper, or the splits of a data set."""
    level = {path[depth] for path in folders if len(path) > depth}
    deeper = {path[depth : depth + 2] for path in folders if len(path) > depth + 1}
    return len(level) == 1 or (
        len(set(map(_split_word, level)) - {""}) > 1
        and all(_split_word(outer) for outer, _ in deeper)
        and len({inner for _, inner in deeper}) > 1  # Or "train" and "test" are the classes.
    )


def _usual_spellings(places: set[tuple[str, ...]]) -> dict[str, str]:
    """Names that differ only in case are one class, unless they stand side by side."""
    siblings = Counter((*path[:-1], path[-1].casefold()) for path in places)
    apart = {path[-1] for path, count in siblings.items() if count > 1}
    usual = {name.casefold(): name for *_, name in sorted(places)}
    return {
        name: name if name.casefold() in apart else usual[name.casefold()] for *_, name in places
    }
