"""A project: named classes and their examples. It is a value, so each change gives a new one."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from itertools import count
from typing import Literal, NamedTuple, Self
from unicodedata import normalize

from mlcore.refusal import Refusal

Kind = Literal["pictures", "doodles", "text"]
MOST_EXAMPLES: dict[Kind, int] = {"pictures": 5_000, "doodles": 5_000, "text": 50_000}
MOST_CLASSES = 50
LONGEST_NAME = 60


class Example(NamedTuple):
    """The file of a small picture or of a drawn doodle, or a text as UTF-8."""

    label: int  # Its class's number.
    content: bytes
    recording: str = ""  # Shared by the frames of one hold of the button.


@dataclass(frozen=True, eq=False)
class Project:
    """Classes and examples go by numbers that are never used twice, so two tabs mean the same."""

    kind: Kind
    name: str
    classes: Mapping[int, str] = field(default_factory=lambda: {0: "Class 1", 1: "Class 2"})
    examples: Mapping[int, Example] = field(default_factory=dict)  # The oldest first.
    pixels: bool = False  # Whether the model sees pixels, although it could see learnt features.
    next_class: int = 2
    next_example: int = 0

    @cached_property
    def counts(self) -> Counter[int]:
        return Counter(example.label for example in self.examples.values())

    @cached_property
    def has_recordings(self) -> bool:
        return any(example.recording for example in self.examples.values())

    @cached_property
    def taught(self) -> list[int]:
        """The classes that have examples, which are the ones that a model can learn."""
        return [label for label in self.classes if self.counts[label]]

    @property
    def fingerprint(self) -> str:
        """The same for the same examples in classes of the same names."""
        labels = [(id, self.classes[example.label]) for id, example in self.examples.items()]
        return sha256(repr(labels).encode()).hexdigest()[:16]

    def class_name(self, label: int) -> str:
        if label not in self.classes:
            raise Refusal("That class has been deleted.")
        return self.classes[label]

    def unused_name(self, wanted: str = "") -> str:
        """A name that no class has: the wanted one, or failing that a numbered one."""
        if wanted and wanted not in self.classes.values():
            return wanted
        names = (f"{wanted or 'Class'} {n}" for n in count(2 if wanted else len(self.classes) + 1))
        return next(name for name in names if name not in self.classes.values())

    def with_class(self, name: str = "") -> Self:
        if len(self.classes) >= MOST_CLASSES:
            raise Refusal(f"A project can have up to {MOST_CLASSES} classes.")
        classes = {**self.classes, self.next_class: self.unused_name(name)}
        return replace(self, classes=classes, next_class=self.next_class + 1)

    def with_class_name(self, label: int, name: str) -> Self:
        old = self.class_name(label)
        name = tidy(name, old)
        if name != old and name in self.classes.values():
            raise Refusal(f"Another class is already called “{name}”.")
        return replace(self, classes={**self.classes, label: name})

    def without_class(self, label: int) -> Self:
        self.class_name(label)
        classes = {other: name for other, name in self.classes.items() if other != label}
        examples = {id: example for id, example in self.examples.items() if example.label != label}
        return replace(self, classes=classes, examples=examples)

    def with_examples(self, examples: Collection[Example]) -> Self:
        for label in {example.label for example in examples}:
            self.class_name(label)
        self.check_room(len(examples))
        more = {**self.examples, **dict(enumerate(examples, self.next_example))}
        return replace(self, examples=more, next_example=self.next_example + len(examples))

    def with_named(self, named: Collection[tuple[str | int, bytes]]) -> Self:
        """With examples whose classes go by number or by name. A new name takes a spare class."""
        project, names = self, dict.fromkeys(tidy(n) for n, _ in named if isinstance(n, str))
        spare = [k for k, name in self.classes.items() if self._is_spare(k) and name not in names]
        for name in (name for name in names if name not in self.classes.values()):
            project = (
                project.with_class_name(spare.pop(0), name) if spare else project.with_class(name)
            )
        labels = project.labels
        return project.with_examples(
            [Example(labels[tidy(n)] if isinstance(n, str) else n, content) for n, content in named]
        )

    @property
    def labels(self) -> dict[str, int]:
        return {name: label for label, name in self.classes.items()}

    def _is_spare(self, label: int) -> bool:
        """Whether a class is one of those that a project starts with, and is still untouched."""
        untouched = Project(self.kind, "").classes.get(label) == self.classes[label]
        return untouched and not self.counts[label]

    def check_room(self, more: int) -> None:
        if len(self.examples) + more > (most := MOST_EXAMPLES[self.kind]):
            raise Refusal(
                f"A project of {self.kind} holds up to {most:,} examples, "
                f"and this would make {len(self.examples) + more:,}."
            )

    def without(self, ids: Iterable[int]) -> Self:
        gone = set(ids)
        return replace(self, examples={id: e for id, e in self.examples.items() if id not in gone})

    def moved(self, ids: Iterable[int], label: int) -> Self:
        self.class_name(label)
        moved = {id: self.examples[id]._replace(label=label) for id in ids if id in self.examples}
        return replace(self, examples={**self.examples, **moved})


def tidy(name: str, blank: str = "Unnamed") -> str:
    """A name on one line, and of a length that a page can show."""
    return " ".join(normalize("NFC", name).split())[:LONGEST_NAME].rstrip() or blank
