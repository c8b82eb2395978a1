"""Examples as the page shows them. The browser is sent each small picture only once."""

from base64 import b64encode
from io import BytesIO

from markupsafe import Markup
from PIL import Image

from classlab.figures.templates import render
from classlab.make.project import Project

SIDE = 112  # Half of what is kept, which a JPEG decodes to directly.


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
            self._new[id] = address(example.content, SIDE)
        return render("make/example.html", id=id, text=text, name=project.classes[example.label])

    def take_new(self) -> dict[int, str]:
        new, self._new = self._new, {}
        return new


def address(picture: bytes, side: int) -> str:
    """An example's picture as a data address, at most so many pixels a side."""
    image, file = Image.open(BytesIO(picture)), BytesIO()
    image.thumbnail((side, side), reducing_gap=1)
    image.save(file, "jpeg", quality=80)
    return "data:image/jpeg;base64," + b64encode(file.getvalue()).decode()
