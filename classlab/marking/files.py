"""Names that any system accepts, and paths that overwrite nothing."""

import re
from itertools import count
from pathlib import Path

# What Windows forbids: some characters, a dot or space at the end, and its devices' names.
FORBIDDEN = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)
LONGEST = 60  # Characters, which may take four bytes each of the 255 that a name may have.


def safe_name(name: str) -> str:
    """A long name keeps its end, which has the suffix."""
    return FORBIDDEN.sub("_", name.encode(errors="replace").decode()[-LONGEST:]) or "_"


def free_path(path: Path, word: str = "") -> Path:
    """The path, or the first like `marks (earlier 1).csv` that is not taken."""
    stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    numbered = (path.with_name(f"{stem} ({word}{n}){suffix}") for n in count(1))
    return next(other for other in numbered if not other.exists()) if path.exists() else path
