"""Logistic regression that is divided up in another way, made to look like the starter's."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from classlab.exercise import answers
from classlab.exercise.adapters import Adapter, signature_of
from classlab.exercise.ex3.habits import K, has_ones
from classlab.exercise.parameters import parameters, role_of
from classlab.exercise.running import remark
from classlab.exercise.work import Function, home

BIAS = ("b", "B", "bias", "biases", "intercept")


class ForEachLabel(Adapter):
    """A function that trains one classifier, as a one_vs_all that calls it for each label."""

    def __init__(self, function: Function, X: str, y: str) -> None:
        self.__wrapped__, self.X, self.y = function, X, y
        self.__signature__ = signature_of(parameters(function))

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


class WithBias(Adapter):
    """A function of `w` and `b`, as one of a theta that starts with the bias."""

    def __init__(self, function: Function, names: Mapping[str | None, str]) -> None:
        self.__wrapped__, self.names = function, names  # Its parameters' names, by role.
        theirs = parameters(function)
        self.__signature__ = signature_of({n: p for n, p in theirs.items() if n != names["bias"]})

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


def with_one_theta(function: Function, vocabulary: Mapping[str, str]) -> Function:
    """The function itself, unless it keeps the bias apart."""
    theirs = parameters(function) if home(function) else {}
    names = {"bias" if n in BIAS else role_of(n, vocabulary): n for n in theirs}
    # Alone, a `b` may be the labels, as in `cost(t, A, b)`.
    apart = {"theta", "bias", "X"} <= set(names) and ("y" in names or names["theta"][0] in "wW")
    return WithBias(function, names) if apart else function
