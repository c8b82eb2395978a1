from itertools import count

import msgspec
import numpy as np
import pytest

from classlab.make import messages as m
from classlab.make.desk import Desk
from classlab.make.samples import shape_picture
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore


class Tab:
    """Stands in for the browser: it sends requests, and keeps the page that the replies make."""

    def __init__(self, workspace, address, is_owner=True):
        self.desk, self.numbers, self.slots = Desk(workspace, is_owner), count(), {}
        self.reply = m.Reply()
        self.do(m.Open(address))

    def do(self, *actions, **more):
        id, last = str(next(self.numbers)), self.reply
        request = m.Request(id, last.project, last.id, actions=list(actions), **more)
        self.reply = self.desk.answer(
            msgspec.json.decode(msgspec.json.encode(request), type=m.Request)
        )
        assert "a bug" not in self.reply.notice + self.desk.bench.learner.error
        self.slots |= self.reply.slots
        return self.reply

    def settle(self):
        while self.do().busy:
            self.desk.bench.learner.wait()
        return self

    def upload(self, files, label=None):
        offer = m.Offer([(name, len(content)) for name, content in files.items()], label)
        for place in self.do(offer).wanted or ():
            content = list(files.values())[place]
            self.do(m.Deliver(place, content[:9], False), m.Deliver(place, content[9:], True))
        return self.settle()

    @property
    def project(self):
        return self.desk.project

    @property
    def counts(self):
        return {name: self.project.counts[label] for label, name in self.project.classes.items()}


@pytest.fixture
def open_tab(home, tmp_path, monkeypatch):
    """Opens a tab, on a dashboard that has no picture network. `restart` starts another one."""
    monkeypatch.setenv("CLASSLAB_NETWORK", str(tmp_path / "no network"))
    workspaces = [Workspace(FolderStore(home))]

    def open_tab(address="", restart=False, quota=None, **more):
        if restart or quota:
            workspaces.append(Workspace(FolderStore(home, quota)))
        return Tab(workspaces[-1], address, **more)

    return open_tab


@pytest.fixture(scope="session")
def photos():
    rng = np.random.default_rng(5)
    return [shape_picture(shape, rng) for shape in ("circle", "star") for _ in range(4)]
