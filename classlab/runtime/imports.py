"""Let threads load modules without ever being handed half of one, or one that nobody needs."""

import sys
from importlib import _bootstrap
from importlib.abc import MetaPathFinder
from threading import RLock
from typing import Any


def take_turns() -> None:
    """From now on, one thread at a time loads a module. Call this before any thread starts.

    Python before 3.15 locks `package.module` before `package`. Two threads that enter a package
    from both ends then wait for each other, and it gives one of them the package half made.
    """
    if sys.version_info >= (3, 15):
        return
    load, turn = vars(_bootstrap)["_find_and_load"], RLock()

    def load_in_turn(name: str, *rest: Any) -> Any:
        if name in sys.modules:
            return load(name, *rest)
        with turn:
            return load(name, *rest)

    vars(_bootstrap)["_find_and_load"] = load_in_turn


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("A worker does without pandas.", name=name)


def without_pandas() -> None:
    """scikit-learn and Arrow load it wherever it is installed, which takes 65 MB."""
    sys.meta_path.insert(0, _NoPandas())
