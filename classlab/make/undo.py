"""Undo takes back one change, and leaves alone whatever another tab has done since."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from classlab.make.project import Example, Project
from classlab.make.storage import Saved

MOST_STEPS = 50


@dataclass
class Step:
    """What the classes and examples that a change touched were before it. None means absent."""

    title: str
    # The changes of one gesture, such as the frames of a recording, are one step.
    gesture: str = ""
    examples: dict[int, Example | None] = field(default_factory=dict)
    classes: dict[int, str | None] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)  # Of the classes that the examples were in.

    def note(self, before: Project, after: Project) -> None:
        for id in before.examples.keys() | after.examples.keys():
            if (example := before.examples.get(id)) != after.examples.get(id):
                self.examples.setdefault(id, example)
                if example:
                    self.names[example.label] = before.classes[example.label]
        for label in before.classes.keys() | after.classes.keys():
            if before.classes.get(label) != after.classes.get(label):
                self.classes.setdefault(label, before.classes.get(label))

    def undone(self, project: Project) -> Project:
        merged = {**project.examples, **self.examples}
        examples = {id: example for id in sorted(merged) if (example := merged[id])}
        project.check_room(len(examples) - len(project.examples))
        project = replace(project, examples=examples)
        deleted_since = {k: name for k, name in self.names.items() if k not in project.classes}
        for label, name in {**deleted_since, **self.classes}.items():
            others = {k: other for k, other in project.classes.items() if k != label}
            was_made = name is None or (self.examples and label in project.classes)
            if was_made and project.counts[label]:  # Another tab has put examples into it.
                continue
            if name is not None:
                others[label] = replace(project, classes=others).unused_name(name)
            project = replace(project, classes=dict(sorted(others.items())))
        return project


class Editor:
    """Makes one tab's changes to a project, and takes them back."""

    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self._steps: deque[Step] = deque(maxlen=MOST_STEPS)

    @property
    def undoable(self) -> str:
        """What Undo would take back, such as "the recording"."""
        return self._steps[-1].title if self._steps else ""

    def change(self, title: str, edit: Callable[[Project], Project], gesture: str = "") -> Project:
        goes_on = bool(gesture and self._steps) and self._steps[-1].gesture == gesture
        step = self._steps[-1] if goes_on else Step(title, gesture)
        before, after = self.saved.change(edit)
        step.note(before, after)
        if not goes_on and (step.examples or step.classes):
            self._steps.append(step)
        return after

    def undo(self) -> bool:
        """Whether anything was left to take back."""
        if not self._steps:
            return False
        before, after = self.saved.change(self._steps[-1].undone)
        self._steps.pop()
        return (before.classes, before.examples) != (after.classes, after.examples)
