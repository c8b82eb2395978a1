"""Offered files as a project's pictures or doodles: which to send, and each one's class."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from classlab.make.project import MOST_CLASSES, Project
from classlab.pictures import NO_PICTURE, folders, sources
from classlab.pictures.classes import classes_of
from classlab.pictures.sources import Skipped
from mlcore.refusal import Refusal

NO_CLASS = {
    "pictures": "It is in no class’s folder: drop it on a class.",
    "doodles": "It has no label: drop its file on a class.",
}
NOT_OF_KIND = {
    "pictures": NO_PICTURE,
    "doodles": "A file of doodles has JSON on each line, with a label and strokes.",
}
To = str | int | None  # A class by its name or its number. None leaves it to the file.


class Found(NamedTuple):
    """An example and its class."""

    to: str | int
    content: bytes
    share: float = 1.0  # Of its file, that has now been read.


def sort(
    project: Project, paths: dict[int, str], label: int | None
) -> tuple[dict[int, To], list[Skipped]]:
    """By their paths alone: the class of each file that is worth sending, and the strays.

    A file that came by itself is always sent, since it may be a zip, or a picture by another name.
    """
    alone = {n: label for n, path in paths.items() if "/" not in path}
    if project.kind == "doodles":
        return dict.fromkeys(paths, label), []
    names = {n: path for n, path in paths.items() if n not in alone and _may_be_picture(path)}
    own = classes_of(list(names.values()))
    classes = dict(zip(names, _classes(project, own, label), strict=True))
    skipped = [
        Skipped(path, NO_CLASS["pictures"] if n in names else NO_PICTURE)
        for n, path in paths.items()
        if n not in alone and classes.get(n) is None
    ]
    project.check_room(len(alone) + len(classes) - len(project.examples))
    return {**alone, **{n: to for n, to in classes.items() if to is not None}}, skipped


def _may_be_picture(path: str) -> bool:
    return bool(sources.PICTURE_NAME.search(path)) or not PurePosixPath(path).suffix


def _classes(project: Project, own: Sequence[str | None], to: To) -> list[To]:
    """Examples go to the class that they were given to, unless they bring several of their own."""
    names = set(own) - {None}
    if to is not None and len(names) < 2:
        return [to] * len(own)
    if len(names) > MOST_CLASSES:
        raise Refusal(f"A project can have up to {MOST_CLASSES} classes, not {len(names):,}.")
    return list(own)


def read(project: Project, path: str, content: bytes, to: To) -> Iterator[Found | Skipped]:
    """What one file holds: a picture, a zip of pictures, or doodles."""
    source = sources.find(content, PurePosixPath(path).name)
    if not source or source.holds != project.kind:
        raise Refusal(NOT_OF_KIND[project.kind])
    project.check_room(len(source.items) - len(project.examples))  # Some may be there already.
    yield from source.skipped
    own = [item.label for item in source.items]
    if to is None and not any(own) and path.lower().endswith(".zip"):
        to = folders.zip_title(PurePosixPath(path).name)  # A zip without folders is one class.
    classes = _classes(project, own, to)
    for done, (item, its_class) in enumerate(zip(source.items, classes, strict=True), 1):
        try:
            if its_class is None:
                raise Refusal(NO_CLASS[project.kind])
            yield Found(its_class, item.example(None).picture, done / len(classes))
        except Refusal as error:
            yield Skipped(path if path.endswith(item.name) else item.name, str(error))
