from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

import mlcore

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
threadpool_limits(1)  # Tests run side by side, and beside a browser.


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
