"""One student's work: their functions, and what each of them refers to."""

import ast
import dis
import inspect
import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from classlab.exercise.running import is_theirs, remark
from mlcore.activations import sigmoid

Function = Callable[..., Any]
TOP_LEVEL = "top-level code"  # The name of a function that is made of a script's own lines.
MOST_VALUES = 3  # Each may cost a training.
LOOPED = (range, list)  # What a progress bar wraps.
LEFT_OUT = "__left_out__"  # In a namespace, the names that its top-level code would have made.
ANYTHING = "*"  # Among those, it says that unknown names would have been made too.
LOADED = "__loaded__"  # Those of them that would have held a whole .mat file.
UNFILLED = "__unfilled__"  # The dicts, lists and arrays that it would have added to.


class Absent:
    """Stands for a module that is not here. Plots, progress bars and graders do nothing.

    Its sigmoid is a right one, since the course's template hands that out in `utils`.
    """

    def __init__(self, library: str, name: str = "") -> None:
        self.__name__, self.__member = library, name

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(self.__name__, name)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if self.__member == "sigmoid":
            remark(f"{self.__name__} could not be imported, so a right sigmoid was used.")
            return sigmoid(np.asanyarray(arguments[0]))
        wraps = len(arguments) == 1 and (callable(arguments[0]) or type(arguments[0]) in LOOPED)
        return arguments[0] if wraps else self

    def __str__(self) -> str:
        return f"{self.__member} from {self.__name__}" if self.__member else self.__name__

    def __mro_entries__(self, bases: Any) -> tuple[()]:
        return ()


@dataclass
class Work:
    """The modules that a student handed in. `scripts` is empty if they are already running."""

    namespaces: list[dict[str, Any]] = field(default_factory=list)
    scripts: list[ast.Module] = field(default_factory=list)
    replaced: list[tuple[str, Function]] = field(default_factory=list)  # By a later definition.
    # For each constant or built-in name that a later line set anew: its namespace, name and value.
    overwritten: list[tuple[dict[str, Any], str, Any]] = field(default_factory=list)
    loops: list[Function] = field(default_factory=list)  # That train at top level.
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # On how it was read.

    def functions(self) -> list[tuple[str, Function]]:
        """Everything that can be called, once under each of its names."""
        found = {
            (name, id(value)): (name, value)
            for names in self.namespaces
            for name, value in names.items()
            if callable(value) and not isinstance(value, Absent) and not name.startswith("__")
        }
        for _, function in found.values():
            if home(function):
                see_through(function)
        return list(found.values())

    def earlier_values(self, reach: "Reach") -> list[tuple[dict[str, Any], str, Any]]:
        """The first few of `overwritten` that this code reads."""
        read = {(id(names), name) for names, name in reach.names}
        return [was for was in self.overwritten if (id(was[0]), was[1]) in read][:MOST_VALUES]

    def classes(self) -> list[type]:
        own = {names.get("__name__") for names in self.namespaces}
        return [c for _, c in self.functions() if inspect.isclass(c) and c.__module__ in own]

    @contextmanager
    def swapped(self, stand_ins: Mapping[int, Function]) -> Iterator[None]:
        """For a while, the functions with these ids are replaced by their stand-ins."""
        homes = [*self.namespaces, *(home(function) for _, function in self.functions())]
        with assigned(
            [
                (names, name, stand_ins[id(value)])
                for names in {id(names): names for names in homes}.values()
                for name, value in names.items()
                if id(value) in stand_ins
            ]
        ):
            yield


@contextmanager
def assigned(changes: Sequence[tuple[MutableMapping[str, Any], str, Any]]) -> Iterator[None]:
    """For a while, each namespace has that value under that name."""
    before = [(names, name, name in names, names.get(name)) for names, name, _ in changes]
    for names, name, value in changes:
        names[name] = value
    try:
        yield
    finally:
        for names, name, existed, value in before:
            if existed:
                names[name] = value
            else:
                names.pop(name, None)


def plain(function: Function) -> Function:
    """The function inside any decorator or np.vectorize."""
    return inspect.unwrap(getattr(function, "pyfunc", function))


def see_through(function: Function) -> None:
    """Do what `functools.wraps` would have done, for a decorator's `wrapper(*args, **kwargs)`."""
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        return
    code = function.__code__
    if code.co_flags & inspect.CO_VARARGS and not code.co_argcount:
        held = inspect.getclosurevars(function).nonlocals.values()
        inner = [value for value in held if inspect.isfunction(value) and value is not function]
        if len(inner) == 1:
            see_through(inner[0])
            vars(function)["__wrapped__"] = inner[0]


def unread_parameters(function: Function) -> set[str]:
    code = getattr(plain(function), "__code__", None)
    if code is None:
        return set()
    # One instruction may load two names.
    steps = (step.argval for step in dis.get_instructions(code) if "FAST" in step.opname)
    used = {name for step in steps for name in (step if isinstance(step, tuple) else [step])}
    return set(code.co_varnames[: code.co_argcount]) - used - set(code.co_cellvars)


def members(holder: Any) -> dict[str, Any]:
    """A module's names, or a class's methods as plain functions."""
    if not inspect.isclass(holder):
        return vars(holder) if isinstance(holder, ModuleType) else {}
    found = {name: v for base in reversed(holder.__mro__) for name, v in vars(base).items()}
    functions = {name: getattr(value, "__func__", value) for name, value in found.items()}
    return {name: value for name, value in functions.items() if inspect.isfunction(value)}


def home(function: Function) -> dict[str, Any]:
    """Its module's names. Empty if the student did not write it."""
    names = getattr(plain(function), "__globals__", {})
    return names if names and is_theirs(names, plain(function).__code__.co_filename) else {}


def is_empty(function: Function) -> bool:
    """Whether its body refers to nothing outside itself, as with `pass` or `return None`."""
    return bool(home(function)) and not plain(function).__code__.co_names


def is_stub(function: Function) -> bool:
    """Whether its body is still the starter's `raise NotImplementedError`."""
    return bool(home(function)) and plain(function).__code__.co_names == ("NotImplementedError",)


class Reach:
    """The names and constants that a function uses, itself or through their other functions."""

    def __init__(self, function: Function) -> None:
        self.names: list[tuple[dict[str, Any], str]] = []
        self.constants: set[Any] = set()
        self.functions: dict[int, Function] = {}
        self._methods: dict[str, Any] = {}
        self._follow(function)

    def calls(self, function: Function) -> bool:
        return id(plain(function)) in self.functions

    def mentions(self, pattern: str | re.Pattern[str]) -> bool:
        return any(re.fullmatch(pattern, name) for _, name in self.names)

    def numbers(self) -> list[float]:
        """The numbers in that code, in its default arguments and in the globals that it uses."""
        functions = [*self.functions.values(), self._methods.get("__init__")]
        defaults = [getattr(f, "__defaults__", None) or () for f in functions]
        values = [*self.constants, *chain(*defaults), *(names.get(n) for names, n in self.names)]
        return [value for value in values if isinstance(value, int | float)]

    def _follow(self, function: Function) -> None:
        adapted = inspect.unwrap(function, stop=lambda f: hasattr(f, "owner"))
        self._methods |= members(getattr(adapted, "owner", None))
        function = plain(function)
        if id(function) not in self.functions:
            self.functions[id(function)] = function
            if names := home(function):
                self._read(function.__code__, names)

    def _read(self, code: CodeType, names: dict[str, Any]) -> None:
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self._read(constant, names)
            else:
                self.constants.update(constant if isinstance(constant, tuple) else [constant])
        for name in code.co_names:
            self.names.append((names, name))
            value = names.get(name)
            inside = map(members(value).get, code.co_names)
            for used in (value, self._methods.get(name), *inside):
                if callable(used) and not isinstance(used, Absent):
                    self._follow(used)
