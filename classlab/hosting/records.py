"""Small JSON files that every process serving the class reads afresh, and changes under a lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from classlab.workspace.shelf import PATIENCE
from classlab.workspace.store import FolderStore
from mlcore.refusal import Refusal

T = TypeVar("T")


def read(store: FolderStore, name: str, kind: type[T]) -> T | None:
    """The record, or None if there is no such file."""
    try:
        return msgspec.json.decode(store.read(name), type=kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Refusal(f"The lab's file {name} could not be read: {error.strerror}.") from None
    except msgspec.DecodeError:
        raise Refusal(f"The lab's file {name} is damaged, or from a newer version.") from None


def write(store: FolderStore, name: str, record: object) -> None:
    store.write(name, msgspec.json.encode(record))


@contextmanager
def changing(store: FolderStore) -> Iterator[None]:
    """Keep other threads and processes out, and say in a sentence what the system refuses."""
    try:
        store.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # Not for other accounts.
        with store.locked(PATIENCE):
            yield
    except OSError as error:
        raise Refusal(f"The lab could not save this: {error.strerror or error}.") from None
