"""A table of messages and their classes, or a plain list of messages, as a project's examples."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classlab import tables
from classlab.make.messages import Columns
from classlab.make.project import MOST_CLASSES
from classlab.make.tryout import LONGEST_TEXT
from classlab.tables.table import Table
from classlab.tables.wording import count, quoted
from mlcore.refusal import Refusal

NO_TEXT = "It has no column of text."
Named = list[tuple[str | int, bytes]]


@dataclass
class TextFile:
    """A file's table, with the columns that could hold the text and the class, likeliest first.

    Among the `labels`, "" stands for the class that the file was given to.
    """

    name: str
    table: Table
    label: int | None
    texts: list[str]
    labels: list[str]
    is_clear: bool  # Otherwise the user is asked.

    def examples(self, chosen: Columns | None = None) -> tuple[Named, str]:
        """The examples, and an account of how they were read."""
        chosen = chosen or Columns(self.texts[0], self.labels[0])
        if chosen.text not in self.texts or chosen.label not in {*self.labels} - {chosen.text}:
            raise Refusal("The text and the class must be two different columns.")
        texts = [text.strip() for text in self.table[chosen.text].texts()]
        classes: list[str | int | None] = [self.label] * len(texts)
        if chosen.label:
            codes, names, _ = self.table[chosen.label].categories()
            classes = [None if np.isnan(code) else names[int(code)] for code in codes.tolist()]
        named = [
            (to, text[:LONGEST_TEXT].encode(errors="replace"))
            for to, text in zip(classes, texts, strict=True)
            if text and to is not None
        ]
        return named, " ".join(self._remarks(chosen, texts, len(named)))

    def _remarks(self, chosen: Columns, texts: list[str], kept: int) -> Iterator[str]:
        if chosen.label:
            yield f"The text is “{chosen.text}”, and the class is “{chosen.label}”."
        if others := [n for n in self.table.names if n not in (chosen.text, chosen.label)]:
            yield f"To learn from {quoted(others)} too, upload the table on the Data page."
        if kept < len(texts):
            yield f"Left out {count(len(texts) - kept, 'row')} with no text or no class."
        if long := sum(len(text) > LONGEST_TEXT for text in texts):
            yield f"Cut {count(long, 'text')} to {LONGEST_TEXT:,} characters."


def read(name: str, content: bytes, label: int | None) -> TextFile:
    """Given to a class, a file may be no more than a message on each line."""
    from classlab.tables.message_files import read_messages  # Its libraries are slow to load.

    try:
        file = _labelled(name, tables.read(content), label)
    except Refusal:
        if label is None:
            raise
    else:
        if label is None:
            return file
        if file.is_clear:  # It names classes of its own, so either may have been meant.
            return TextFile(name, file.table, label, file.texts, [*file.labels, ""], False)
    lines = read_messages(content, "message", [], None, None)
    return TextFile(name, lines, label, ["message"], [""], True)


def _labelled(name: str, table: Table, label: int | None) -> TextFile:
    from classlab.tables.decisions import WORDS

    decisions = tables.propose(table)
    free = [column for column, use in decisions.uses.items() if use == WORDS]
    wordy = [c for c in table.columns if not c.numeric and c.variety]
    wordy.sort(key=lambda column: -sum(map(len, column.texts(200))))
    texts = list(dict.fromkeys([*free, *(column.name for column in wordy)]))
    if not texts:
        raise Refusal(NO_TEXT)
    few = [c.name for c in table.columns if 0 < c.variety <= MOST_CLASSES and c.name != texts[0]]
    likely = [column for column in (decisions.label, *decisions.candidates) if column in few]
    if not (labels := list(dict.fromkeys([*filter(None, likely), *few]))):
        raise Refusal(
            f"No column names up to {MOST_CLASSES} classes. For a plain list of messages, use the "
            "Upload button of their class."
        )
    return TextFile(name, table, label, texts, labels, len(free) == 1 and decisions.label in few)
