"""What the teacher has decided. It outlasts a reload and a restart."""

import json
from dataclasses import asdict, dataclass, field
from secrets import token_hex

from classlab.workspace.store import Store
from mlcore.refusal import Refusal

VERSION = 1
FILE = "class/state.json"


@dataclass(frozen=True)
class State:
    token: str = field(default_factory=lambda: token_hex(3))  # Begins the id of its data set.
    reader: str = "network"  # The model that answers.
    code: str = ""  # Set from Start to End, so a code without a server means an interruption.
    host: str = ""
    port: int = 0
    started: float = 0.0
    paused: bool = False
    hidden: bool = False
    locked: bool = False
    removed: list[str] = field(default_factory=list)  # Ids of devices and of drawings.
    learnt: dict[str, list[str]] = field(default_factory=dict)  # Each kept model's drawings.

    def save(self, store: Store) -> None:
        store.write(FILE, json.dumps({"version": VERSION} | asdict(self)).encode())


def load(store: Store) -> State:
    """The saved state. One that is missing or damaged costs no drawing, so it starts afresh."""
    try:
        saved = json.loads(store.read(FILE))
        if saved["version"] <= VERSION:
            usual = asdict(State()).items()
            return State(**{name: type(value)(saved[name]) for name, value in usual})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return State()
    raise Refusal("This workspace's class was saved by a newer Classifier Lab.")
