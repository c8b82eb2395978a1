"""What a student's function uses of scikit-learn, which may do the task or only help with it."""

import sys
from inspect import ismodule

from classlab.exercise.conventions import Candidate

LIBRARY = "sklearn"


def borrowed_by(candidate: Candidate) -> set[str]:
    """The functions and classes, whether they are imported by name or reached through a module."""
    names = candidate.reach.names
    used = [candidate.function, *(own.get(name, sys.modules.get(name)) for own, name in names)]
    for value in used:  # The list grows with what is found inside each module.
        if ismodule(value) and value.__name__.startswith(LIBRARY):
            inside = (vars(value).get(name) for _, name in names)
            used += [member for member in inside if not any(member is known for known in used)]
    return {
        getattr(value, "__name__", type(value).__name__)
        for value in used
        if str(getattr(value, "__module__", "")).startswith(LIBRARY)
    }
