import gc
import os
import sys
from pathlib import Path
from threading import Thread

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

import mlcore
from classlab.runtime import pool, worker

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
threadpool_limits(1)  # Tests run side by side, and beside a browser.
os.environ["OMP_NUM_THREADS"] = "1"  # For scikit-learn, which is loaded later.


def pytest_collection_finish():
    gc.freeze()  # The libraries and the tests themselves stay, so no collection need look at them.


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real-world samples in ../shared, which the project does not hold")
    return folder


@pytest.fixture(scope="session")
def digits():
    return mlcore.load_digits()


@pytest.fixture(scope="session")
def mnist_test():
    return mlcore.load_mnist("test")


@pytest.fixture(scope="session")
def iris():
    return mlcore.load_iris()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real workspace."""
    monkeypatch.setenv("CLASSLAB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


class WorkerThread:
    """A worker in this process, behind real pipes. It starts at once, and sees what tests patch."""

    def __init__(self, folder):
        there, back = ([*map(os.fdopen, os.pipe(), ("rb", "wb"))] for _ in range(2))
        self.pipe, self._far = worker.Pipe(back[0], there[1]), worker.Pipe(there[0], back[1])
        Thread(target=worker.serve, args=(self._far, folder), daemon=True).start()

    def kill(self):
        self._far.close()

    def why_it_ended(self):
        return ChildProcessError()


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Every `AppTest` would read the details of every installed package. Ours are inline."""
    if scanner := sys.modules.get("streamlit.components.v2.manifest_scanner"):
        monkeypatch.setattr(scanner, "scan_component_manifests", list)


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """`AppTest` leaves its script as `__main__`, which a process started later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(autouse=True)
def workers(monkeypatch):
    """Each test has a pool of its own, so none is served another's results."""
    made = []

    def own():
        made[:] = made or [pool.Pool(WorkerThread)]
        return made[0]

    monkeypatch.setattr(pool, "_the_pool", own)
    yield
    for one in made:
        one.close()
