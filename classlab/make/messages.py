"""What the browser and the server say to each other. Bytes travel as base64."""

from typing import Literal

from msgspec import Struct


class Action(Struct, tag=True, tag_field="do"):
    """Something that the visitor has done. The browser sends the name of its class."""


class Open(Action):
    """Turn to a project: by its id, or by a kind for an empty one, or else to the newest."""

    project: str = ""


class RenameProject(Action):
    """Give the project another name."""

    name: str


class DeleteProject(Action):
    """Delete the project for good."""


class AddClass(Action):
    """Add an empty class."""


class RenameClass(Action):
    """Give a class another name."""

    label: int
    name: str


class DeleteClass(Action):
    """Delete a class and its examples."""

    label: int


class Add(Action):
    """Add camera frames, a doodle or typed lines to a class."""

    label: int
    contents: list[bytes]
    recording: str = ""


class Remove(Action):
    """Remove examples."""

    ids: list[int]


class Move(Action):
    """Move examples to another class."""

    ids: list[int]
    label: int


class Undo(Action):
    """Take back this tab's last change."""


class See(Action):
    """Have the model see pixels, or learnt features."""

    pixels: bool


class Sample(Action):
    """Fill an empty project with ready-made examples."""


class Try(Action):
    """Have the model answer for one of the examples, or else for a picture's file."""

    id: int | None = None
    content: bytes = b""


class Offer(Action):
    """Announce files by their paths and sizes: for a class, or to be sorted into classes."""

    files: list[tuple[str, int]]
    label: int | None = None


class Deliver(Action):
    """The next piece of an offered file. The last piece of one that cannot be read is None."""

    file: int
    piece: bytes | None
    last: bool


class Columns(Action):
    """Say which of a table's columns hold the text and the class."""

    text: str
    label: str


class Stop(Action):
    """Take no more of the offered files, or put away the account of them."""


class Fetch(Action):
    """Download the picture network."""


class Take(Action):
    """Take the result to another page, or away as a file."""

    to: Literal["data", "train", "evaluate", "compare", "model", "onnx"]


class View(Struct, frozen=True):
    """What one tab has open, which only the browser changes."""

    open: int | None = None  # The class whose camera or canvas is showing.
    camera: bool = False
    why: bool = True  # Whether the parts that counted are shown.
    selected: list[int] = []
    pages: dict[int, int] = {}  # How many times each class was asked to show more examples.


class Request(Struct):
    """`shown` is the id of the last reply that the browser has."""

    id: str
    project: str = ""
    shown: str = ""
    view: View = View()
    actions: list[
        Open | RenameProject | DeleteProject | AddClass | RenameClass | DeleteClass | Add | Remove
        | Move | Undo | See | Sample | Try | Offer | Deliver | Columns | Stop | Fetch | Take
    ] = []  # fmt: skip
    probe: bytes | None = None  # A new input to answer for, which is never kept. Empty clears it.
    recording: bool = False  # Whether more frames are on their way.
    attempt: int = 0  # A request that gets no reply is sent again.


class Reply(Struct):
    """Only the slots that have changed are sent, and only the pictures that the browser lacks."""

    id: str = ""
    project: str = ""
    kind: str = ""
    slots: dict[str, str] = {}
    thumbnails: dict[int, str] = {}
    notice: str = ""
    refused: bool = False
    ready: bool = False  # Whether there is a model to answer.
    busy: bool = False  # Whether asking again would bring news.
    wanted: list[int] | None = None  # After an offer, the files to send.
    taking: bool = False  # Whether an offer is under way.
    wants_files: bool = False  # And whether it has read all that it was sent.
    tried: str | None = None  # A text, or a picture's address, that the server chose to answer for.
    download: tuple[str, bytes] | None = None
