"""The projects that a workspace has open. Its tabs share each one's files and model."""

from contextlib import suppress
from itertools import count
from threading import Lock
from typing import get_args
from weakref import WeakValueDictionary

from classlab.make import storage
from classlab.make.learner import Learner
from classlab.make.project import MOST_EXAMPLES, Kind, Project
from classlab.workspace.cards import Item, new_id
from classlab.workspace.items import Workspace
from mlcore.refusal import Refusal


class Bench:
    """One open project."""

    def __init__(self, saved: storage.Saved) -> None:
        self.saved, self.learner = saved, Learner(saved)

    @property
    def address(self) -> str:
        """What the browser knows it by. An empty project that is not saved yet goes by its kind."""
        return self.saved.project.kind if self.saved.is_draft else self.saved.id


class _Benches(WeakValueDictionary[str, Bench]):
    """A project stays open for as long as some tab has it, which is a while after a reload."""

    def __init__(self) -> None:
        super().__init__()
        self.lock = Lock()


def projects(workspace: Workspace) -> list[tuple[Item, Kind]]:
    """The saved projects with their kinds, newest first."""
    kinds = ((item, item.details.get("kind")) for item in workspace.items(storage.GROUP))
    return [(item, kind) for item, kind in kinds if kind in get_args(Kind)]


def bench_at(workspace: Workspace, address: str) -> Bench:
    """A saved project by its id, or a new one by its kind."""
    saved = projects(workspace)
    benches = workspace.in_memory(_Benches)
    with benches.lock:
        if address in MOST_EXAMPLES:
            names = (f"My {address} {n}" if n > 1 else f"My {address}" for n in count(1))
            name = next(name for name in names if all(name != item.name for item, _ in saved))
            bench = Bench(storage.Saved(workspace, new_id(storage.GROUP), Project(address, name)))
        elif any(item.id == address for item, _ in saved):
            bench = benches.get(address) or Bench(storage.Saved(workspace, address))
            bench.saved.refresh()
        else:
            raise Refusal(storage.GONE)
        benches[bench.saved.id] = bench
        return bench


def any_bench(workspace: Workspace) -> Bench:
    """The newest project that can be opened, or else a new one."""
    for item, _ in projects(workspace):
        with suppress(Refusal):
            return bench_at(workspace, item.id)
    return bench_at(workspace, "pictures")
