"""Run code as it ran when it was written, on Python 2 or an older NumPy and SciPy.

Each allowance turns only a crash into an answer, and leaves a remark that says so.
"""

import ast
import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from types import ModuleType
from typing import Any

import numpy as np

from classlab.exercise.call_sites import called
from classlab.exercise.running import remark
from classlab.exercise.work import assigned

REMOVED = {
    "float": float, "int": int, "object": object, "float_": np.float64, "mat": np.asmatrix,
    "Inf": np.inf, "Infinity": np.inf, "infty": np.inf, "NaN": np.nan, "NAN": np.nan,
    "product": np.prod, "row_stack": np.vstack, "round_": np.round, "alltrue": np.all,
    "asscalar": lambda array: array.item(), "asfarray": lambda array: np.asarray(array, float),
}  # fmt: skip
TAKE_A_NUMBER = ("float", "int", "math.exp", "math.log", "math.pow", "math.isnan")
# The assignment is made as they wrote it, and only if that fails with the array's one number.
ASSIGNMENT = "__value__ = 0\ntry: pass\nexcept (TypeError, ValueError): pass"


def _listing(function: Callable[..., Any]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(function(*arguments))


PYTHON_2 = {function.__name__: _listing(function) for function in (range, map, filter, zip)}
PYTHON_2 |= {"xrange": range, "reduce": functools.reduce, "long": int}  # type: ignore[dict-item]


def as_number(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim and value.size == 1:
        remark("It uses an array of one number as a number, which needs .item() in today's NumPy.")
        return value.item()
    return value


def from_any_start(minimize: Callable[..., Any]) -> Callable[..., Any]:
    def flattened(fun: Any, x0: Any, *arguments: Any, **named: Any) -> Any:
        if np.ndim(x0) > 1:
            remark("It starts minimize from a matrix, which needs .ravel() in today's SciPy.")
        return minimize(fun, np.asarray(x0).ravel(), *arguments, **named)

    return flattened if str(minimize.__module__).startswith("scipy.") else minimize


BUILTINS = {"__as_number__": as_number, "__from_any_start__": from_any_start}


class _Tolerant(ast.NodeTransformer):
    """Lets an array of one number serve as a number, and a matrix as the start of `minimize`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if node.args and ast.unparse(node.func) in TAKE_A_NUMBER:
            node.args[0] = self._converted(node.args[0])
        if called(node) == "minimize":
            node.func = ast.Call(ast.Name("__from_any_start__", ast.Load()), [node.func], [])
        return node

    def visit_Assign(self, node: ast.Assign | ast.AugAssign) -> Any:
        self.generic_visit(node)
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if not isinstance(target, ast.Subscript):
            return node
        template: Any = ast.parse(ASSIGNMENT)
        for part in ast.walk(template):
            ast.copy_location(part, node)
        keep, attempt = template.body
        keep.value, node.value = node.value, ast.Name("__value__", ast.Load())
        retry = deepcopy(node)
        retry.value = self._converted(retry.value)
        attempt.body, attempt.handlers[0].body = [node], [retry]
        return template.body

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return self.visit_Assign(node)

    def _converted(self, value: ast.expr) -> ast.expr:
        return ast.Call(ast.Name("__as_number__", ast.Load()), [value], [])


def tolerant(statement: ast.stmt) -> ast.Module:
    """A copy to compile. It runs where the builtins include `BUILTINS`."""
    return ast.fix_missing_locations(_Tolerant().visit(ast.Module([deepcopy(statement)], [])))


@contextmanager
def libraries() -> Iterator[None]:
    """For a while, NumPy and SciPy have the names that they have lost."""
    import scipy

    once_in_scipy = {name: value for name, value in vars(np).items() if name[0] != "_"} | REMOVED
    with assigned(
        [
            (vars(np), "__getattr__", _restoring(np, REMOVED)),
            (vars(scipy), "__getattr__", _restoring(scipy, once_in_scipy)),
        ]
    ):
        yield


def _restoring(library: ModuleType, removed: dict[str, Any]) -> Callable[[str], Any]:
    usual, current = library.__getattr__, set(library.__all__)

    def find(name: str) -> Any:
        if name not in removed or name in current:
            return usual(name)
        remark(f"It uses {library.__name__}.{name}, which today's version no longer has.")
        return removed[name]

    return find
