"""A constructor call as a value, so that the call on show is the very one that is run."""

from importlib import import_module
from typing import Any


class Call:
    """`Call("sklearn.svm.SVC", C=1.0)` stands for `SVC(C=1.0)`. An argument may be a call too.

    Nothing is imported until `build`, since scikit-learn takes seconds to load.
    """

    def __init__(self, path: str, *arguments: Any, **keywords: Any) -> None:
        self.module, _, self.name = path.rpartition(".")
        self.arguments, self.keywords = arguments, keywords

    def __repr__(self) -> str:
        keywords = (f"{word}={value!r}" for word, value in self.keywords.items())
        return f"{self.name}({', '.join([*map(repr, self.arguments), *keywords])})"

    @property
    def imports(self) -> set[str]:
        """The lines that a script needs before the call."""
        inner = (v for v in (*self.arguments, *self.keywords.values()) if isinstance(v, Call))
        own = set() if self.module == "builtins" else {f"from {self.module} import {self.name}"}
        return own.union(*(call.imports for call in inner))

    def build(self) -> Any:
        """The unfitted model."""
        keywords = {word: _built(value) for word, value in self.keywords.items()}
        constructor = getattr(import_module(self.module), self.name)
        return constructor(*map(_built, self.arguments), **keywords)


def _built(value: Any) -> Any:
    return value.build() if isinstance(value, Call) else value
