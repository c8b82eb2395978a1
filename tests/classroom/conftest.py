import os

import httpx
import pytest

from classlab.classroom import league
from classlab.classroom.teacher import Teacher
from classlab.draw import digit_models
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore

SHAPES = {
    1: [[[520, 150], [500, 500], [480, 850]]],
    7: [[[250, 200], [750, 200], [450, 850]]],
}
PLAIN = {"trust_env": False, "verify": False}  # No proxy, and no certificates to load for HTTP.


def on_the_wall(room):
    return {one.id: one.label for one in room.drawings()}


@pytest.fixture(autouse=True)
def no_peers(monkeypatch):
    job = Job(lambda job: [])
    monkeypatch.setattr(digit_models, "peers", lambda: job)


@pytest.fixture(autouse=True)
def no_model_is_slow(monkeypatch):
    """Or a busy machine would decide which models rest."""
    monkeypatch.setattr(league, "SLOW", float("inf"))


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell the difference."""
    monkeypatch.setattr(os, "fsync", lambda file: None)


@pytest.fixture
def reopen(home):
    """The class as a new process finds it."""
    return lambda: Teacher(Workspace(FolderStore(home)))


@pytest.fixture
def kill():
    """Stop a dashboard's server and free its lock, with nothing saved, as its death would."""
    return lambda teacher: teacher._running.close()


@pytest.fixture
def teacher(reopen, kill):
    teacher = reopen()
    yield teacher
    kill(teacher)


@pytest.fixture
def add(teacher):
    def add(device, token, digit=7, looks=None):
        return teacher.room.add(device, str(token), digit, SHAPES[looks or digit])

    return add


@pytest.fixture
def client(teacher):
    teacher.start("127.0.0.1", 0)
    with httpx.Client(base_url=f"http://{teacher.server.address}", **PLAIN) as client:
        yield client


@pytest.fixture
def message(teacher):
    def message(phone=1, number=1, **changes):
        sent = {"code": teacher.room.state.code, "device": f"{phone:08x}", "id": f"{number:08x}"}
        return sent | {"digit": 7, "strokes": SHAPES[7]} | changes

    return message


@pytest.fixture
def send(client, message):
    def send(phone=1, number=1, path="/draw", **changes):
        return client.post(path, json=message(phone, number, **changes))

    return send


@pytest.fixture(autouse=True)
def only_warnings(caplog):
    """Importing Streamlit's server, as other tests do, makes uvicorn log every start and stop."""
    caplog.set_level("WARNING", "uvicorn.error")
