"""Decide which of a student's functions may answer each task."""

import inspect
import re
from collections.abc import Iterable, Iterator
from itertools import combinations

from classlab.exercise.conventions import Candidate
from classlab.exercise.parameters import Binding, bindings, parameters, role_of, spelling
from classlab.exercise.tasks import Exercise, Task
from classlab.exercise.work import Function, home, plain

LAYERS = ("Theta1", "Theta2")  # Or one list of them, whose role is "Thetas".
OPTIMISERS = "minimize|fmin.*|LogisticRegression"


def candidates(
    exercise: Exercise, task: Task, functions: Iterable[tuple[str, Function]]
) -> Iterator[Candidate]:
    """Functions with a name for the task, and then those whose parameters would suit it."""
    pair = next((other for other in exercise.tasks if other.name == task.paired_with), None)
    for name, function in functions:
        word = spelling(name)
        named = bool(re.fullmatch(task.names, word))
        if inspect.isclass(function) or not (named or home(function)):
            continue
        candidate = Candidate(exercise, task, name, function, [])
        candidate.bindings = _bindings(candidate)
        if not candidate.bindings:
            if name == task.name:
                candidate.certain = False
                yield candidate
            continue
        binding = candidate.bindings[0]
        # `predict(theta, X)` may be for one classifier, for all ten, or for a list of layers.
        ambiguous = word == "predict" and not set(LAYERS) <= set(binding.values())
        ambiguous |= _may_be_one_layer(candidate)
        candidate.paired = bool(pair and re.fullmatch(pair.names, word) and not named)
        candidate.certain = (named and not ambiguous) or candidate.paired
        if named or candidate.paired or is_likely(candidate) or _suits(candidate, binding):
            yield candidate


def is_likely(candidate: Candidate) -> bool:
    """Whether its name means the task, given that no other function's does."""
    code = getattr(plain(candidate.function), "__code__", None)
    thresholds = candidate.task.labels and code and 0.5 in code.co_consts  # For two classes.
    named = re.fullmatch(candidate.task.likely_names, spelling(candidate.name))
    return bool(named and not thresholds and not _may_be_one_layer(candidate))


def _may_be_one_layer(candidate: Candidate) -> bool:
    """`forward(X, theta)` may be a helper for one layer, where `thetas` would hold them all."""
    binding = candidate.bindings[0]
    return any(r == "Thetas" and not name.endswith(("s", "list")) for name, r in binding.items())


def _suits(candidate: Candidate, binding: Binding) -> bool:
    """Whether it is safe and worth trying, on the strength of its parameters alone."""
    theirs, vocabulary = parameters(candidate.function), candidate.exercise.vocabulary
    required = [name for name, p in theirs.items() if p.default is p.empty]
    acts = re.search(
        "plot|show|display|draw|print|save|load|write|main|test", candidate.name.lower()
    )
    known = all(name in binding or role_of(name, vocabulary) for name in required)
    return len(binding) > 1 and known and not acts


def _bindings(candidate: Candidate) -> list[Binding]:
    """Bindings for as many of the task's roles as it takes. A global may supply another."""
    task, exercise = candidate.task, candidate.exercise
    from_script = {role for _, _, role in candidate.globals} | {"lam", "num_labels"}
    from_script |= {"X", "y", *LAYERS} if "mat" in from_script else set()
    from_script |= {"y"} if "X" in from_script else set()  # Never reading it is a mistake.
    from_script |= {"all_theta"} if "theta" in from_script else set()
    spare = [role for role in task.optional if role in from_script]
    choices = [
        [role for role in task.parameters if role not in left_out]
        for count in range(len(spare) + 1)
        for left_out in combinations(spare, count)
    ]
    if set(LAYERS) <= set(task.parameters):
        choices.insert(1, ["Thetas", "X"])
    theirs = parameters(candidate.function)
    required = {name for name, p in theirs.items() if p.default is p.empty}
    # A function that takes steps uses its `alpha` as the learning rate, not as the penalty.
    descends = any(role_of(name, exercise.vocabulary) == "steps" for name in theirs)
    descends |= bool(task.judge) and not candidate.reach.mentions(OPTIMISERS)
    loose = {r: names for r, names in exercise.loose.items() if not (descends and r == "lam")}
    foreign = {*LAYERS, "X"} | ({"hidden"} if "lam" in task.parameters else set())
    for roles in choices:
        found = bindings(candidate.function, roles, exercise.vocabulary, loose)
        rest = {
            role_of(name, exercise.vocabulary) for name in required - set(found[0] if found else ())
        }
        if found and not rest & foreign and (len(task.parameters) > 1 or not rest):
            return found
    return []
