"""Work out what each of a function's parameters stands for, whatever its name and place."""

import inspect
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import permutations

from classlab.exercise.work import Function

Binding = dict[str, str]  # From a parameter's name to its role, such as "lam".
MOST_PARAMETERS, MOST_BINDINGS = 9, 24


def spelling(name: str) -> str:
    """The name without its class or case style: lrCost and Model.lr_cost are the same."""
    return name.rpartition(".")[2].replace("_", "").lower()


def role_of(name: str, vocabulary: Mapping[str, str]) -> str | None:
    return _role(spelling(name), tuple(vocabulary.items()))


@lru_cache(maxsize=1024)
def _role(word: str, vocabulary: tuple[tuple[str, str], ...]) -> str | None:
    return next((role for role, names in vocabulary if re.fullmatch(names, word)), None)


def parameters(function: Function) -> dict[str, inspect.Parameter]:
    """Its named parameters. `*args` counts as the three that SciPy's optimisers pass on."""
    try:
        found = inspect.signature(getattr(function, "pyfunc", function)).parameters
    except (ValueError, TypeError):  # A compiled function may have no signature to read.
        return {"x": inspect.Parameter("x", inspect.Parameter.POSITIONAL_ONLY)}
    named = {n: p for n, p in found.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    if len(named) < 2 and any(p.kind == p.VAR_POSITIONAL for p in found.values()):
        more = ("arg1", "arg2", "arg3")
        named |= {n: inspect.Parameter(n, inspect.Parameter.POSITIONAL_ONLY) for n in more}
    return named


def bindings(
    function: Function,
    roles: Sequence[str],
    vocabulary: Mapping[str, str],
    loose: Mapping[str, str],
) -> list[Binding]:
    """The ways to give every role a parameter that agree best with the names, in order first.

    A name that means something else is not used, unless `loose` lets it stand for that role too.
    """
    theirs = parameters(function)
    meant = {name: role_of(name, vocabulary) for name in theirs}

    @cache
    def score(name: str, role: str) -> float:
        if meant[name] == role:
            return 2
        if re.fullmatch(loose.get(role, ""), spelling(name)):
            return 1
        required = theirs[name].default is inspect.Parameter.empty
        return 0.5 * required if meant[name] is None else -100

    scored = [
        (sum(map(score, names, roles)), dict(zip(names, roles, strict=True)))
        for names in permutations(list(theirs)[:MOST_PARAMETERS], len(roles))
    ]
    best = max([0, *(total for total, _ in scored)])
    return [binding for total, binding in scored if total == best][:MOST_BINDINGS]
