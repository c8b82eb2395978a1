"""The class that each picture's place among the folders gives it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

# A word in the name of a data set's part, as in "training_set", "seg_test" or "TestData".
SPLIT = re.compile(r"(?<![a-z])(train|test|val|eval|pred)(ing|id|idation)?(set|data)?(?![a-z])")
CLASS_MARK = "-!-"  # In a Teachable Machine project, a picture is "rock-!-7.jpg".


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
