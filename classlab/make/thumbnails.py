"""Examples as the page shows them. The browser is sent each small picture only once."""

from contextlib import suppress

from markupsafe import Markup

from classlab.figures.pictures import thumbnail
from classlab.figures.templates import render
from classlab.make.project import Project
from mlcore.refusal import Refusal


class Thumbnails:
    """Which pictures one browser has, and those that it is about to be sent."""

    def __init__(self) -> None:
        self._known: set[int] = set()
        self._new: dict[int, str] = {}

    def of(self, project: Project, id: int) -> Markup:
        example = project.examples[id]
        text = example.content.decode() if project.kind == "text" else None
        if text is None and id not in self._known:
            self._known.add(id)
            with suppress(Refusal):  # A damaged one stays blank, and can still be removed.
                self._new[id] = thumbnail(example.content)
        return render("make/example.html", id=id, text=text, name=project.classes[example.label])

    def take_new(self) -> dict[int, str]:
        new, self._new = self._new, {}
        return new
