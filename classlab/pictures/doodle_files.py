"""A file of doodles: JSON with a label and strokes on each line, or one list of such records."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from mlcore.data import letter_case
from mlcore.data.columns import as_text, loosely
from mlcore.io.archive import or_else

REMARK = re.compile(rb"\s*(```|//|#)")  # A line that begins so is a code fence or a comment.
START = re.compile(
    rb'(%b[^\r\n]*+)*+[\s\[]*\{.*?"(strokes|drawing)"\s*:\s*\[' % REMARK.pattern, re.DOTALL
)


class Doodle(msgspec.Struct):
    """One record, in our layout or in that of Quick, Draw!"""

    strokes: list[list[list[float]]] = []  # Each is a list of [x, y], or of [x, y, time].
    label: str | int | None = None
    drawing: list[list[list[float]]] = []  # Each stroke is [all x, all y], and perhaps the times.
    word: str | None = None

    @property
    def points(self) -> list[Any]:
        strokes: list[Any] = self.strokes or [zip(*each, strict=False) for each in self.drawing]
        return [[point[:2] if len(point) == 3 else point for point in each] for each in strokes]

    @property
    def class_name(self) -> str:
        return as_text(self.word if self.label is None else self.label)


def begins(start: bytes) -> bool:
    """Whether a file that begins so holds doodles."""
    return bool(START.match(start.removeprefix(BOM_UTF8)))


def records(content: bytes) -> Iterator[tuple[int, str, bytes]]:
    """Each record's number, what to call it, and its JSON."""
    content = content.removeprefix(BOM_UTF8)
    if content.lstrip().startswith(b"["):
        with or_else("The list of doodles is not valid JSON."):
            listed = msgspec.json.decode(content, type=list[msgspec.Raw])
        return ((n, f"doodle {n}", bytes(record)) for n, record in enumerate(listed, 1))
    lines = enumerate(content.splitlines(), 1)
    return ((n, f"line {n}", line) for n, line in lines if line.strip() and not REMARK.match(line))


def parsed(record: bytes) -> Doodle:
    with or_else("A line must be JSON, with a label and a list of strokes."):
        return msgspec.json.decode(record, type=Doodle, strict=False)  # Numbers may be in quotes.


def usual_spellings(names: Sequence[str]) -> list[str]:
    """As in a table, “Cat” and “cat.” take the commonest spelling. Letters keep their case."""
    if letter_case.matters(counts := Counter(names)):
        return list(names)
    usual: dict[str, str] = {}
    for name, _ in counts.most_common():
        usual.setdefault(loosely(name), name)
    return [usual[loosely(name)] if len(name) > 1 else name for name in names]
