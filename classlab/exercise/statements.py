"""Tell, without running a script, which of its statements only define, and what those need."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from classlab.exercise import finding
from classlab.exercise.call_sites import called, helpers_of
from classlab.exercise.tasks import Exercise
from classlab.exercise.work import LEFT_OUT

# All that a condition on their switches is made of.
PLAIN = (
    ast.Name
    | ast.Constant
    | ast.Compare
    | ast.BoolOp
    | ast.UnaryOp
    | ast.cmpop
    | ast.boolop
    | ast.unaryop
    | ast.Load
)

# Calls that a constant or a wrapped function may be made with. None reads a file or trains.
HARMLESS = re.compile(
    r"vectorize|frompyfunc|partial|range|list|tuple|dict|int|float|len|finfo|sqrt|exp|log"
    r"|array|arange|zeros|ones|eye|default_rng|RandomState|getLogger|namedtuple"
    r"|round|abs|Random|Generator|PCG64|SimpleNamespace|time|perf_counter"
)


def names_in_use(script: ast.Module, exercise: Exercise) -> set[str]:
    """The names in its classes, its constants and those of its functions that may be called."""
    code = list(_definitions(script))
    acting = {
        node.name: node
        for node in code
        if isinstance(node, ast.FunctionDef) and finding.ACTS.search(node.name)
        if not (node.decorator_list or finding.may_answer(exercise, node.name))
    }
    run = [node for node in code if node not in acting.values()]
    nodes = [inner for node in (*run, *helpers_of(run, acting)) for inner in ast.walk(node)]
    return {getattr(node, "id", None) or getattr(node, "name", "") for node in nodes} | set(acting)


def _definitions(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef) or is_constant(node):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _definitions(child)


def is_constant(statement: ast.AST) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    named = all(isinstance(target, ast.Name | ast.Tuple) for target in targets)
    return named and _is_harmless(statement)


def fills_constant(statement: ast.AST, names: Mapping[str, object]) -> bool:
    """Whether it only sets an item of one of their constants, as `config["eps"] = 0.12` does."""
    match statement:
        case ast.Assign([ast.Subscript(ast.Name(name))]):
            return type(names.get(name)) in (dict, list) and _is_harmless(statement)
    return False


def does_nothing(function: ast.FunctionDef) -> bool:
    """Whether its body holds no more than a docstring, `pass`, `...` or `return None`."""
    is_text = ast.get_docstring(function) is not None
    return {*map(ast.unparse, function.body[is_text:])} <= {"pass", "...", "return", "return None"}


def is_false(test: ast.expr, names: Mapping[str, Any]) -> bool:
    """Whether a condition reads only their plain constants, such as DEBUG, and does not hold."""
    nodes = list(ast.walk(test))
    read = {node.id for node in nodes if isinstance(node, ast.Name)}
    known = {
        n: names[n] for n in read - names[LEFT_OUT] if isinstance(names.get(n), int | float | str)
    }
    if len(known) < len(read) or not all(isinstance(node, PLAIN) for node in nodes):
        return False
    with suppress(TypeError):
        return not eval(compile(ast.Expression(test), "", "eval"), known)
    return False


def _is_harmless(statement: ast.AST) -> bool:
    return all(HARMLESS.fullmatch(called(call)) for call in _calls(statement))


def _calls(node: ast.AST) -> Iterator[ast.Call]:
    """The calls that evaluating the node would make."""
    if isinstance(node, ast.Call):
        yield node
    if not isinstance(node, ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _calls(child)
