"""What the teacher has decided. It outlasts a reload and a restart."""

from secrets import token_hex

import msgspec

from classlab.classroom.prompts import Prompts
from classlab.workspace.store import Store
from mlcore.refusal import Refusal

VERSION = 2
FILE = "class/state.json"
FIRST_READER = "network"  # The course's own, which leaves a class room to improve it.
# The next class inherits these.
LASTING = ("prompts", "reader", "reader_run", "guesser", "host", "port", "hidden")


class Edit(msgspec.Struct, frozen=True, omit_defaults=True):
    """One change to the wall. It alters no drawing's file, so forgetting it undoes it."""

    id: str = msgspec.field(default_factory=lambda: token_hex(4))
    devices: tuple[str, ...] = ()  # Removed, with all their drawings.
    drawings: tuple[str, ...] = ()  # Removed.
    labels: dict[str, int] = {}  # Corrected or confirmed, by the drawing's id.


class State(msgspec.Struct, frozen=True):
    """One class's settings and edits. What a file of version 1 lacks takes its default."""

    token: str = msgspec.field(default_factory=lambda: token_hex(3))  # Begins its data sets' ids.
    reader: str = FIRST_READER  # The id of the model that answers.
    reader_run: float = 0.0  # When it was created, if it is a run: see `Models.run_created`.
    prompts: Prompts = ()
    guesser: str = ""  # With prompts, the id of the entrant that answers. By default, the first.
    code: str = ""  # Set from Start to End, so a code without a server means an interruption.
    host: str = ""
    port: int = 0
    started: float = 0.0
    paused: bool = False
    hidden: bool = False
    locked: bool = False
    removed: tuple[str, ...] = ()  # Devices and drawings that version 1 removed for good.
    edits: tuple[Edit, ...] = ()  # Oldest first.
    learnt: dict[str, list[str]] = {}  # Each kept model's drawings.

    def save(self, store: Store) -> None:
        store.write(FILE, msgspec.json.encode({"version": VERSION} | msgspec.structs.asdict(self)))


class _Versioned(msgspec.Struct):
    version: int


def load(store: Store) -> State:
    """The saved state. One that is missing or damaged costs no drawing, so it starts afresh."""
    try:
        content = store.read(FILE)
        if msgspec.json.decode(content, type=_Versioned).version <= VERSION:
            return msgspec.json.decode(content, type=State)
    except (FileNotFoundError, ValueError):
        return State()
    raise Refusal("This workspace's class was saved by a newer Classifier Lab.")


def stamp(store: Store) -> int | None:
    """A number that changes whenever any dashboard saves the state."""
    return store.names("class", ".json").get(FILE)
