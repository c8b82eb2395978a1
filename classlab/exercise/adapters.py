"""Code that is not a plain function for a task, made to look like one."""

import dis
import inspect
from collections.abc import Iterator, Mapping
from inspect import Parameter, Signature
from itertools import pairwise
from typing import Any

from classlab.exercise.parameters import parameters, role_of
from classlab.exercise.work import Function, Reach, Work, home, members

SETTINGS = (None, "rate", "steps", "tolerance", "method", "quiet")  # An object keeps its own.


def signature_of(named: Mapping[str, Parameter]) -> Signature:
    """The parameters in this order, but with the required ones first."""
    usual = [p.replace(kind=p.POSITIONAL_OR_KEYWORD) for p in named.values()]
    return Signature(sorted(usual, key=lambda p: p.default is not p.empty))


class Adapter:
    """A function of ours around one of theirs."""


class Method(Adapter):
    """A method as a function of its own parameters, its constructor's, and what it reads of self.

    Each call makes a new object. A method that returns nothing, or the object, answers with the
    weights that the object then holds.
    """

    def __init__(self, owner: type, name: str, vocabulary: Mapping[str, str]) -> None:
        self.owner, self.name, self.vocabulary = owner, name, vocabulary
        self.__wrapped__ = members(owner)[name]
        self.own = parameters(getattr(object.__new__(owner), name))
        read, stored = (self._attributes(action) for action in ("LOAD_", "STORE_ATTR"))
        self.has_state = bool(read | stored)
        constructor = members(owner).get("__init__")
        self.built_from = dict(list(parameters(constructor).items())[1:]) if constructor else {}
        named = dict(self.own)
        for key, parameter in self.built_from.items() if self.has_state else ():
            named.setdefault(self._holder(key, named), parameter)
        self.state = [
            key
            for key in sorted(read - stored)
            if role_of(key, vocabulary) not in SETTINGS
            and self._holder(key, self.built_from) not in self.built_from
        ]
        for key in self.state:
            named.setdefault(self._holder(key, named), Parameter(key, Parameter.KEYWORD_ONLY))
        self.__signature__ = signature_of(named)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        given = self.__signature__.bind(*arguments, **named).arguments

        def values(keys: Any) -> dict[str, Any]:
            return {key: given[at] for key in keys if (at := self._holder(key, given)) in given}

        theirs: Any = object.__new__(self.owner)
        if self.has_state:
            theirs.__init__(**values(self.built_from))
            vars(theirs).update(values(self.state))
        result = getattr(theirs, self.name)(**values(self.own))
        if result is not None and result is not theirs:
            return result
        weights = [v for k, v in vars(theirs).items() if role_of(k, self.vocabulary) == "theta"]
        return tuple(weights) or None

    def _holder(self, key: str, among: Mapping[str, Any]) -> str:
        """The name among these that means the same as `key`, or else `key` itself."""
        role = role_of(key, self.vocabulary)
        alike = [name for name in among if role and role_of(name, self.vocabulary) == role]
        return key if key in among or not alike else alike[0]

    def _attributes(self, action: str) -> set[str]:
        """The attributes of self that it loads, or stores, itself or through other methods."""
        known, found = members(self.owner), set()
        for function in Reach(self).functions.values():
            if function in known.values():
                steps = list(dis.get_instructions(function))
                found |= {
                    step.argval
                    for before, step in pairwise(steps)
                    if before.argrepr.rpartition(" ")[2] == "self"
                    if step.opname.startswith(action) and step.opname.endswith(("ATTR", "METHOD"))
                }
        return found - set(known)


def methods(work: Work, vocabulary: Mapping[str, str]) -> Iterator[tuple[str, Function]]:
    """The methods of the student's own classes, each under a name such as `Model.fit`."""
    for owner in work.classes():
        if owner.__new__ is object.__new__ and not inspect.isabstract(owner):
            for name, function in members(owner).items():
                if home(function) and not name.startswith("__"):
                    yield f"{owner.__name__}.{name}", Method(owner, name, vocabulary)
