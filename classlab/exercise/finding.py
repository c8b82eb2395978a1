"""Decide which of a student's functions may answer each task."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from classlab.exercise.conventions import Candidate
from classlab.exercise.parameters import Binding, bindings, parameters, role_of, spelling
from classlab.exercise.tasks import Exercise, Task
from classlab.exercise.work import Function, Reach, home

# A function with such a name is only ever called if the rest of its name suggests a task.
ACTS = re.compile("plot|show|display|draw|print|save|load|write|main|test", re.IGNORECASE)
OPTIMISERS = "minimize|fmin.*|LogisticRegression"


def candidates(
    exercise: Exercise, task: Task, functions: Sequence[tuple[str, Function]]
) -> Iterator[Candidate]:
    """Functions with a name for the task, and then those whose parameters would suit it."""
    pair = next((other for other in exercise.tasks if other.name == task.paired_with), None)
    for name, function in functions:
        word = spelling(name)
        named = bool(re.fullmatch(task.names, word))
        if inspect.isclass(function) or function is np.gradient or not (named or home(function)):
            continue
        candidate = Candidate(exercise, task, name, function, [])
        candidate.bindings = exercise.bind(candidate)
        candidate.task = task.as_stated(candidate) or task
        if not candidate.bindings:
            if name == task.name or (named and exercise.distinctive and home(function)):
                candidate.certain = False
                yield candidate
            continue
        binding = candidate.bindings[0]
        candidate.paired = bool(pair and re.fullmatch(pair.names, word) and not named)
        candidate.certain = (named and not exercise.is_ambiguous(candidate)) or candidate.paired
        meant = named or candidate.paired or is_likely(candidate)
        if meant or _suits(candidate, binding) or _helps(candidate, functions):
            yield candidate


def may_answer(exercise: Exercise, name: str) -> bool:
    """Whether a function's name suggests any task."""
    patterns = [pattern for task in exercise.tasks for pattern in (task.names, task.likely_names)]
    return any(re.fullmatch(pattern, spelling(name)) for pattern in patterns)


def is_likely(candidate: Candidate) -> bool:
    """Whether its name means the task, given that no other function's does."""
    named = re.fullmatch(candidate.task.likely_names, spelling(candidate.name))
    return bool(named and not candidate.exercise.is_unlikely(candidate))


def _suits(candidate: Candidate, binding: Binding) -> bool:
    """Whether it is safe and worth trying, on the strength of its parameters alone."""
    theirs, vocabulary = parameters(candidate.function), candidate.exercise.vocabulary
    required = [name for name, p in theirs.items() if p.default is p.empty]
    known = all(name in binding or role_of(name, vocabulary) for name in required)
    sign, reach = candidate.task.shown_by, candidate.reach
    if not known or ACTS.search(candidate.name) or (sign and not reach.mentions(sign)):
        return False
    if not candidate.task.judge and (
        reach.mentions(OPTIMISERS) or "steps" in candidate.roles.values()
    ):
        return False  # It trains.
    # Anything may have one parameter, so it must also be a formula that calls nothing of theirs.
    own = [function for function in reach.functions.values() if home(function)]
    return len(binding) > 1 or (bool(sign) and len(own) == 1)


def _helps(candidate: Candidate, functions: Sequence[tuple[str, Function]]) -> bool:
    """Whether one of their other functions calls it, as a split's search calls the impurity."""
    if not candidate.task.is_helper or ACTS.search(candidate.name):
        return False
    others = (f for name, f in functions if f is not candidate.function and not ACTS.search(name))
    return any(home(other) and Reach(other).calls(candidate.function) for other in others)


def bind(
    candidate: Candidate,
    choices: Iterable[Sequence[str]],
    loose: Mapping[str, str],
    foreign: set[str],
) -> list[Binding]:
    """Bindings for the first choice of roles that leaves no parameter with a `foreign` role."""
    theirs, vocabulary = parameters(candidate.function), candidate.exercise.vocabulary
    required = {name for name, p in theirs.items() if p.default is p.empty}
    for roles in choices:
        if found := bindings(candidate.function, roles, vocabulary, loose):
            rest = {role_of(name, vocabulary) for name in required - set(found[0])}
            if not rest & foreign and (len(candidate.task.parameters) > 1 or not rest):
                return found
    return []
