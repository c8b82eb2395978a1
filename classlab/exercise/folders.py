"""Find the files of one student's exercise, in a file, a folder or a zip."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile
from zlib import error as BadCompression

from mlcore.refusal import Refusal

SUFFIXES = (".py", ".pyw", ".ipynb")
MOST_FILES, MOST_UNZIPPED_MB = 200, 200
NOT_THEIRS = {"__pycache__", "__MACOSX", "site-packages", "venv", "node_modules"}
# An exercise's number, in a path such as ml-ex3/ or exercise_3.py, and in its data's name.
IN_PATH = re.compile(r"(?<![a-z])ex(?:ercise)?[-_ ]?0?(\d)(?!\d)", re.IGNORECASE)
IN_CODE = re.compile(r"ex(\d)(?:data|weights)")


@contextmanager
def opened(path: Path) -> Iterator[Path]:
    """The path itself or, for a zip, a folder that holds its code for a while."""
    if not (path.suffix.lower() == ".zip" and path.is_file()):
        yield path
        return
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, path.name)
        try:
            with ZipFile(path) as archive:
                code = [entry for entry in archive.infolist() if _is_code(PurePath(entry.filename))]
                _limit(path, len(code))
                if sum(entry.file_size for entry in code) > MOST_UNZIPPED_MB * 1e6:
                    raise Refusal(f"{path.name} holds over {MOST_UNZIPPED_MB} MB of code.")
                archive.extractall(folder, code)
        except (BadZipFile, BadCompression, RuntimeError):
            raise Refusal(f"{path.name} is damaged, or needs a password.") from None
        yield folder


def files(path: Path) -> list[Path]:
    """The file itself, or every script and notebook in the folder."""
    if path.is_file():
        if path.suffix.lower() not in SUFFIXES:
            kinds = "a Python file, a notebook, a folder or a zip"
            raise Refusal(f"The checker reads {kinds}, not {path.name}.")
        return [path.resolve()]
    if not path.is_dir():
        raise Refusal(f"There is no file or folder called {path}.")
    found = [f for f in sorted(path.rglob("*")) if _is_code(f.relative_to(path)) and f.is_file()]
    _limit(path, len(found))
    return [path.resolve() / file.relative_to(path) for file in found]


def of_other_exercises(found: list[Path], folder: Path, number: int) -> list[Path]:
    """The files that belong to another exercise, if any belongs to this one."""
    own = {file: numbers_of(file, folder) for file in found}
    if not any(number in numbers for numbers in own.values()):
        return []
    beside: dict[Path, set[int]] = {file.parent: set() for file in found}
    for file in found:
        beside[file.parent] |= own[file]
    return [file for file in found if number not in (own[file] or beside[file.parent] or {number})]


def numbers_of(file: Path, folder: Path) -> set[int]:
    """The exercises that its path in the folder names, or else those whose data it loads."""
    named = IN_PATH.findall(str(file.relative_to(folder.resolve())))[-1:]
    return set(map(int, named or IN_CODE.findall(file.read_text("utf-8", "replace"))))


def _is_code(relative: PurePath) -> bool:
    hidden = any(part[0] == "." or part in NOT_THEIRS for part in relative.parts)
    return relative.suffix.lower() in SUFFIXES and not hidden


def _limit(path: Path, count: int) -> None:
    if not count:
        raise Refusal(f"There is no Python file or notebook in {path}.")
    if count > MOST_FILES:
        raise Refusal(f"{path} has over {MOST_FILES} Python files. Give one student's folder.")
