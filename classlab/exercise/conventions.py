"""Call a student's function under one convention: what its parameters mean, and its habits."""

import io
from collections.abc import Collection, Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import Parameter
from typing import Any

import numpy as np

from classlab.exercise import accuracies, answers
from classlab.exercise.materials import starter
from classlab.exercise.parameters import Binding, parameters, role_of
from classlab.exercise.running import Crash
from classlab.exercise.tasks import Exercise, Habit, Task, Values
from classlab.exercise.work import (
    LEFT_OUT,
    LOADED,
    Function,
    Reach,
    assigned,
    plain,
    unread_parameters,
)
from mlcore.arrays import Array

SECONDS = 15  # Of processor time, for a call that trains. Pure Python loops need a few.
BRIEF = 1 / 3  # The share of that for any other call on small inputs.
HOLDERS = {"mat": ("Theta1", "Theta2", "X"), "Thetas": ("Theta1", "Theta2")}  # And what they hold.


@dataclass(eq=False)
class Candidate:
    """A function that may be a student's answer to a task."""

    exercise: Exercise
    task: Task
    name: str
    function: Function
    bindings: list[Binding]
    certain: bool = True  # If not, it counts only when its answers show that it is meant.
    paired: bool = False  # It is meant for another task, but may return this answer too.

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.function)

    @cached_property
    def globals(self) -> list[tuple[dict[str, Any], str, str]]:
        """The namespace, name and role of each variable that it takes from the script."""
        vocabulary = self.exercise.vocabulary
        return [
            (names, name, role)
            for names, name in self.reach.names
            if (name in names or name in names.get(LEFT_OUT, ())) and not callable(names.get(name))
            if (role := "mat" if name in names.get(LOADED, ()) else role_of(name, vocabulary))
        ]

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters(self.function)

    @cached_property
    def unread(self) -> set[str]:
        """The parameters that it never looks at."""
        return unread_parameters(self.function)

    @cached_property
    def names_beside_parameters(self) -> tuple[str, ...]:
        """The names in its own body, if it has the starter's parameters, which are enough."""
        code = getattr(plain(self.function), "__code__", None)
        return code.co_names if code and self.as_in_starter else ()

    @cached_property
    def roles(self) -> dict[str, str | None]:
        """What the name of each parameter means, if anything."""
        return {n: role_of(n, self.exercise.vocabulary) for n in self.parameters}

    @cached_property
    def as_in_starter(self) -> bool:
        """Whether it has the starter's name and parameters, and so was told the starter's rules."""
        if self.name != self.task.name:
            return False
        asked = [role_of(name, self.exercise.vocabulary) for name in self.task.parameters]
        is_renamed = [*self.roles.values()] == asked and self._keeps_the_docstring
        return tuple(self.roles) == self.task.parameters or is_renamed

    @cached_property
    def _keeps_the_docstring(self) -> bool:
        first_line = (self.function.__doc__ or "").partition("\n")[0]
        return bool(first_line) and f'"""{first_line}' in starter(self.exercise.number)

    @cached_property
    def scores(self) -> bool:
        """Whether it predicts and is given y, and so may only report an accuracy."""
        return bool(self.task.labels) and self.takes("y")

    def takes(self, role: str) -> bool:
        """Whether a parameter or a global lets the checker choose this value."""
        bound = any(role in binding.values() for binding in self.bindings[:1])
        named = role in self.roles.values()
        return bound or named or any(role == found for _, _, found in self.globals)


def _is_among(role: str, roles: Collection[str | None], values: Values) -> bool:
    """Whether it is one of these roles, another name for one, or holds one."""
    arrays = (values[r] for r in roles if r and isinstance(values.get(r), np.ndarray))
    is_holder = any(held in roles for held in HOLDERS.get(role, ()))
    return role in roles or is_holder or any(values[role] is array for array in arrays)


@dataclass
class Outcome:
    """What one call gave."""

    answer: Array | None = None  # In the starter's form, if it is numbers.
    result: Any = None  # As they returned it.
    crash: Crash | None = None
    changed: Values = field(default_factory=dict)  # The arrays that it wrote to, as it left them.
    remarks: list[str] = field(default_factory=list)

    @property
    def is_nothing(self) -> bool:
        silent = not self.crash and self.answer is None
        return silent and (self.result is None or self.result is ...)


@dataclass(eq=False)
class Attempt:
    """A function, and one convention to call it under."""

    candidate: Candidate
    binding: Binding
    habits: tuple[Habit, ...] = ()
    course_sized: bool = False
    calls: dict[int, Outcome] = field(default_factory=dict)

    @cached_property
    def cases(self) -> list[Values]:
        task = self.candidate.task
        cases = task.course_sized() if self.course_sized and task.course_sized else task.cases
        unpenalised = "lam" in task.parameters and not self.candidate.takes("lam")
        return [case | {"lam": 0.0} if unpenalised else case for case in cases]

    def outcomes(self) -> Iterator[Outcome]:
        """One for each case. Each is computed when first needed, since training is slow."""
        for i, case in enumerate(self.cases):
            if i not in self.calls:
                self.calls[i] = self._call(case)
            yield self._read(self.calls[i])

    @property
    def first(self) -> Outcome:
        return next(self.outcomes())

    def call(self, case: Values, briefly: bool = False) -> Outcome:
        return self._read(self._call(case, briefly))

    def _read(self, outcome: Outcome) -> Outcome:
        answer = outcome.answer
        for habit in reversed(self.habits):
            if habit.take and answer is not None and answer.ndim:
                answer = habit.take(answer)
        return outcome if answer is outcome.answer else replace(outcome, answer=answer)

    def _call(self, case: Values, briefly: bool = False) -> Outcome:
        values = dict(case)
        for habit in self.habits:
            values |= habit.give(values)
        given, each = deepcopy(values), next((h.each for h in self.habits if h.each), "")
        task, extras = self.candidate.task, self.candidate.exercise.extras(case | given)
        lengthy = (task.judge or self.course_sized) and not briefly
        guard = self.candidate.exercise.guard(
            self.candidate.name, SECONDS * (1 if lengthy else BRIEF)
        )
        try:
            with guard as remarks, assigned(self._globals(extras | given)):
                if each:
                    results = [self._invoke(extras | given | {each: row}) for row in given[each]]
                    result, answer = results[0], answers.stacked(task, case, results)
                else:
                    result = self._invoke(extras | given)
                    answer = (
                        task.read(result, given) if task.read else answers.among(task, case, result)
                    )
                    if self.candidate.scores and (answer is None or not answer.ndim):
                        answer = self._labels_scored(case, values)
        except Crash as crash:
            return Outcome(crash=crash)
        arrays = [role for role, value in values.items() if isinstance(value, np.ndarray)]
        changed = {r: given[r] for r in arrays if not np.array_equal(values[r].flat, given[r].flat)}
        said = dict.fromkeys(str(remark.message) for remark in remarks)
        return Outcome(answer, result, changed=changed, remarks=list(said))

    def _labels_scored(self, case: Values, values: Values) -> Array | None:
        def score(labels: Array) -> tuple[Any, str]:
            given = deepcopy(values | {"y": labels.reshape(np.shape(values.get("y", labels)))})
            given = self.candidate.exercise.extras(case | given) | given
            with assigned(self._globals(given)), redirect_stdout(io.StringIO()) as printed:
                return self._invoke(given), printed.getvalue()

        return accuracies.labels_behind(self.candidate.task, case, score)

    def _globals(self, values: Values) -> list[tuple[dict[str, Any], str, Any]]:
        """Their own settings stay, and so does a global that is used in place of a parameter."""
        kept = {"rate", "steps", "classes"} | ({"lam"} & set(self.binding.values()))
        ignored = {self.binding.get(name) for name in self.candidate.unread} - {"lam"}
        arrays = {r for r in self.binding.values() if isinstance(values.get(r), np.ndarray)}
        return [
            (names, name, values[role])
            for names, name, role in self.candidate.globals
            if role in values and not (role in kept and name in names)
            if not _is_among(role, ignored, values)
            if not (
                name in self.candidate.names_beside_parameters and _is_among(role, arrays, values)
            )
            if not (role == "y" and self._lists_the_classes(names, name))
        ]

    def _lists_the_classes(self, names: dict[str, Any], name: str) -> bool:
        """A global `labels` may be the ten labels themselves, and not the one of each example."""
        value = names.get(name)
        is_short = isinstance(value, list | tuple | range | np.ndarray) and np.size(value) <= 11
        return name.lower() == "labels" and (is_short or "y" in self.binding.values())

    def _invoke(self, values: Values) -> Any:
        in_order: list[Any] = []
        named = {}
        for place, (name, role, parameter) in enumerate(self._parameters):
            chosen = name in self.binding or role in values["overruled"]
            if chosen or parameter.default is parameter.empty:
                value = values.get(role or "", values["unknown"])
                if place == len(in_order) and parameter.kind != parameter.KEYWORD_ONLY:
                    in_order.append(value)
                else:
                    named[name] = value
        return self.candidate.function(*in_order, **named)

    @cached_property
    def _parameters(self) -> list[tuple[str, str | None, Any]]:
        return [
            (name, self.binding.get(name) or self.candidate.roles[name], parameter)
            for name, parameter in self.candidate.parameters.items()
        ]

    @property
    def filled_in(self) -> list[str]:
        """The parameters of unknown meaning, which were given an arbitrary value."""
        return [name for name, role, p in self._parameters if not role and p.default is p.empty]

    @property
    def guessed(self) -> bool:
        """Whether any parameter was given a value that its name does not ask for."""
        roles, vocabulary = self.candidate.roles, self.candidate.exercise.vocabulary
        meant = [(roles[name], role_of(role, vocabulary)) for name, role in self.binding.items()]
        return bool(self.filled_in) or any(theirs != ours for theirs, ours in meant)

    def values_of(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> Values:
        """The arguments of one of their own calls to the function, by role."""
        theirs = self.candidate.parameters
        if not self.binding or len(arguments) > len(theirs):  # Its parameters are the mistake.
            return dict(zip(self.candidate.task.parameters, arguments, strict=False))
        given = {n: p.default for n, p in theirs.items() if p.default is not p.empty}
        given |= dict(zip(theirs, arguments, strict=False)) | named
        values = {role: names.get(name) for names, name, role in self.candidate.globals}
        return values | {role: given[name] for name, role in self.binding.items()}
