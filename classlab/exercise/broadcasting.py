"""Notice when a student's code combines a column with a row of the same length."""

from typing import Any

import numpy as np

from classlab.exercise.conventions import Attempt

# Comparisons are left out, since students broadcast those on purpose, as in y[:, None] == labels.
ARITHMETIC = (np.add, np.subtract, np.multiply, np.divide)


def broadcasts(attempt: Attempt) -> bool:
    """Whether a column ever meets a row of the same length, element by element."""
    met: list[int] = []

    class Watched(np.ndarray):
        def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **more: Any) -> Any:
            if method == "__call__" and ufunc in ARITHMETIC:
                shapes = {np.shape(value) for value in inputs}
                met.extend(
                    k for k in self.shape if k > 1 and (k, 1) in shapes and shapes & {(k,), (1, k)}
                )
            if met:
                raise SystemExit  # Once is enough.
            if "out" in more:
                more["out"] = tuple(map(np.asarray, more["out"]))
            result = getattr(ufunc, method)(*map(np.asarray, inputs), **more)
            return result.view(Watched) if isinstance(result, np.ndarray) else result

    case = attempt.cases[0]
    attempt.call({r: v.view(Watched) if isinstance(v, np.ndarray) else v for r, v in case.items()})
    return bool(met)
