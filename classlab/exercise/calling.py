"""Call a student's function in the ways that they may have meant it to be called."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any

import numpy as np

from classlab.exercise.running import Crash, guarded
from classlab.exercise.tasks import Arguments, Task
from mlcore.arrays import Array

Function = Callable[..., Any]
SECONDS = 20  # For each call. Training in pure Python loops needs a few.


def call(function: Function, arguments: Arguments) -> Any:
    """What the function returns for its own copy of the arguments, or else its Crash."""
    try:
        with guarded(SECONDS):
            return function(*deepcopy(arguments))
    except Crash as crash:
        return crash


def in_order(task: Task, function: Function) -> Function | None:
    """The function with its parameters in the starter's order, or None if it cannot take them."""
    try:
        _signature(function).bind(*task.parameters)
    except TypeError:
        return None
    places = _places(task, function)
    return lambda *arguments: function(*(arguments[place] for place in places))


def as_in_starter(task: Task, function: Function, /, *arguments: Any, **named: Any) -> Arguments:
    """The arguments of one of their own calls to the function, in the starter's order."""
    if in_order(task, function) is None:  # Its own parameters are the mistake, and no guide.
        return (*arguments, *named.values())
    bound = _signature(function).bind(*arguments, **named)
    bound.apply_defaults()
    given, places = (*bound.args, *bound.kwargs.values()), _places(task, function)
    return tuple(given[places.index(place)] for place in sorted(places))


def _signature(function: Function) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # A compiled function has none to read, so it may take anything.
        return inspect.signature(lambda *arguments, **named: None)


def _places(task: Task, function: Function) -> list[int]:
    """Where each of their parameters stands in the starter. With other names, order decides."""
    ours = list(task.parameters)
    theirs = list(_signature(function).parameters)[: len(ours)]
    if theirs[:-1] and set(theirs[:-1]) == set(ours[:-1]):  # The last may have any name.
        ours[-1] = theirs[-1]
    return [ours.index(name) for name in (theirs if set(theirs) == set(ours) else ours)]


def numbers(task: Task, result: Any) -> Array | None:
    """A list, column, matrix or 1 × 1 array as a plain array. None if it is not numbers."""
    if task.name in ("cost", "gradient") and isinstance(result, tuple) and len(result) == 2:
        result = result[task.name == "gradient"]  # The course returns both together.
    try:
        with guarded(SECONDS):
            if isinstance(result, list | tuple):
                result = [np.squeeze(np.asarray(item, float)) for item in result]
            return None if result is None else np.asarray(result, float).squeeze()
    except Crash:
        return None


def other_forms(task: Task, function: Function) -> Iterator[tuple[Function, str]]:
    """The function fed with other shapes than the starter's, and what to say if that works."""

    def with_columns(*names: str) -> Function:
        return lambda *arguments: function(
            *(
                value[:, None] if name in names else value
                for name, value in zip(task.parameters, arguments, strict=True)
            )
        )

    if task.name == "sigmoid":
        yield lambda z: np.reshape(function(z.ravel()), z.shape), "It takes vectors, not matrices."
        yield np.vectorize(function, [float]), "It takes one number at a time, not an array."
    if "theta" in task.parameters:
        yield with_columns("theta", "y"), "It needs theta and y as columns, not flat."
        yield with_columns("theta"), "It needs theta as a column, not flat."
    if "y" in task.parameters:
        yield with_columns("y"), "It needs y as a column, not flat."


def changes_its_input(function: Function, arguments: Arguments) -> bool:
    given = deepcopy(arguments)
    with suppress(Crash), guarded(SECONDS):
        function(*given)
    return not all(map(np.array_equal, map(np.ravel, given), map(np.ravel, arguments)))


def broadcasts(task: Task, function: Function) -> bool:
    """Whether a column ever meets a row of the same length, element by element."""
    met: list[int] = []

    class Watched(np.ndarray):
        def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **more: Any) -> Any:
            if method == "__call__" and ufunc.signature is None:
                shapes = {np.shape(value) for value in inputs}
                met.extend(
                    k for k in self.shape if k > 1 and (k, 1) in shapes and shapes & {(k,), (1, k)}
                )
            if "out" in more:
                more["out"] = tuple(map(np.asarray, more["out"]))
            result = getattr(ufunc, method)(*map(np.asarray, inputs), **more)
            return result.view(Watched) if isinstance(result, np.ndarray) else result

    watched = tuple(a.view(Watched) if isinstance(a, np.ndarray) else a for a in task.cases[0])
    call(function, watched)
    return bool(met)


@contextmanager
def swapped(function: Function, stand_ins: Mapping[int, Function]) -> Iterator[None]:
    """For a while, the function's neighbours with these ids are replaced by their stand-ins."""
    names = getattr(inspect.unwrap(function), "__globals__", {})
    originals = {name: value for name, value in names.items() if id(value) in stand_ins}
    names.update({name: stand_ins[id(value)] for name, value in originals.items()})
    try:
        yield
    finally:
        names.update(originals)


def is_empty(function: Function) -> bool:
    """Whether its body refers to nothing outside itself, as with `pass` or `return None`."""
    code = getattr(function, "__code__", None)
    return code is not None and not code.co_names
