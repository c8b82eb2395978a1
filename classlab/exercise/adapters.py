"""Code that is not a plain function for a task, made to look like one."""

import dis
import inspect
from collections.abc import Iterator, Mapping
from copy import deepcopy
from inspect import Parameter, Signature
from itertools import pairwise
from typing import Any

import numpy as np

from classlab.exercise import answers
from classlab.exercise.habits import K, has_ones
from classlab.exercise.parameters import parameters, role_of
from classlab.exercise.running import remark
from classlab.exercise.work import Function, Reach, Work, home, members

BIAS = ("b", "B", "bias", "biases", "intercept")
SETTINGS = (None, "rate", "steps", "tolerance", "method", "quiet")  # An object keeps its own.


def _signature(named: Mapping[str, Parameter]) -> Signature:
    """The parameters in this order, but with the required ones first."""
    usual = [p.replace(kind=p.POSITIONAL_OR_KEYWORD) for p in named.values()]
    return Signature(sorted(usual, key=lambda p: p.default is not p.empty))


class Method:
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
        self.__signature__ = _signature(named)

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
        methods, found = members(self.owner), set()
        for function in Reach(self).functions.values():
            if function in methods.values():
                steps = list(dis.get_instructions(function))
                found |= {
                    step.argval
                    for before, step in pairwise(steps)
                    if before.argrepr.rpartition(" ")[2] == "self"
                    if step.opname.startswith(action) and step.opname.endswith(("ATTR", "METHOD"))
                }
        return found - set(methods)


def _methods(work: Work, vocabulary: Mapping[str, str]) -> Iterator[tuple[str, Function]]:
    """The methods of the student's own classes, each under a name such as `Model.fit`."""
    for owner in work.classes():
        if owner.__new__ is object.__new__ and not inspect.isabstract(owner):
            for name, function in members(owner).items():
                if home(function) and not name.startswith("__"):
                    yield f"{owner.__name__}.{name}", Method(owner, name, vocabulary)


class ForEachLabel:
    """A function that trains one classifier, as a one_vs_all that calls it for each label."""

    def __init__(self, function: Function, X: str, y: str) -> None:
        self.__wrapped__, self.X, self.y = function, X, y
        self.__signature__ = _signature(parameters(function))

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        remark("It trains one classifier. The loop over the labels was not checked.")
        given = self.__signature__.bind(*arguments, **named).arguments
        width, rows = given[self.X].shape[1], []
        for label in range(1, K + 1):
            wanted = (given[self.y] % K == label % K).astype(int)
            result = self.__wrapped__(**deepcopy(given) | {self.y: wanted})
            parts = answers.parts(getattr(result, "x", result))  # SciPy's result holds theta as x.
            rows += [part for part in parts if part.shape in ((width,), (width + 1,))][:1]
        return rows


class WithBias:
    """A function of `w` and `b`, as one of a theta that starts with the bias."""

    def __init__(self, function: Function, names: Mapping[str | None, str]) -> None:
        self.__wrapped__, self.names = function, names  # Its parameters' names, by role.
        theirs = parameters(function)
        self.__signature__ = _signature({n: p for n, p in theirs.items() if n != names["bias"]})

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        remark("It keeps the bias apart from the weights.")
        given = self.__signature__.bind(*arguments, **named).arguments
        theta, X = given[self.names["theta"]], given[self.names["X"]]
        by_label = theta.ndim == 2 and len(theta) == K
        w, b = (theta[:, 1:], theta[:, 0]) if by_label else (theta[1:], theta[0])
        apart = {"theta": w, "bias": b, "X": X[:, 1:] if has_ones(X) else X}
        result = self.__wrapped__(**given | {self.names[r]: value for r, value in apart.items()})
        parts = list(answers.parts(result))
        scalars, vectors = [p for p in parts if not p.ndim], [p for p in parts if p.size == w.size]
        if not (scalars and vectors):
            return result
        # The bias's slope may come first or last, and the cost may come with it.
        joined = [np.append(scalar, vectors[0]) for scalar in scalars]
        return (*scalars, *joined) if len(scalars) > 1 else joined[0]


def adapted(work: Work, vocabulary: Mapping[str, str]) -> Iterator[tuple[str, Function]]:
    """All of the student's functions and methods, each ready to be called by its parameters."""
    for name, function in [*work.functions(), *_methods(work, vocabulary)]:
        theirs = parameters(function) if home(function) else {}
        names = {"bias" if n in BIAS else role_of(n, vocabulary): n for n in theirs}
        # Alone, a `b` may be the labels, as in `cost(t, A, b)`.
        apart = {"theta", "bias", "X"} <= set(names) and ("y" in names or names["theta"][0] in "wW")
        yield name, WithBias(function, names) if apart else function
