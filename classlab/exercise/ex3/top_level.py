"""Make functions of the training and the prediction that a script writes out with no function."""

import ast
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from classlab.exercise import call_sites
from classlab.exercise.work import TOP_LEVEL, Function, Work

ACTS = re.compile(r"open\(|save|dump|input\(|plt\.|random|system\(")
OPTIMISES = re.compile(r"minimize|fmin")
WEIGHTS = re.compile("(?i)theta|θ|weights")
LAYERS = re.compile(r"(?i)(theta|θ|\bw)_?[12]\b|ex3weights")
DESCENDS = re.compile(r"(?im)^\s*(\w*(theta|θ|weights)\w*|w)(\[.*\])? ([-+]=|= \1(\[.*\])? [-+]) ")
PICKS_ROWS = re.compile(r":\d{3}|\d{3}:|split")  # It relies on the order or number of examples.
# A .mat file, whichever it is, holds the checker's own inputs.
PREDICTION = """
def __top_level__(Theta1, Theta2, X):
    __mat__ = {"Theta1": Theta1, "Theta2": Theta2, "X": X, "y": (X[:, :1] > 0) + 1}
"""
TRAINING = """
def __top_level__(X, y):
    __mat__ = {"X": X, "y": y.reshape(-1, 1)}
"""


class _NoFiles(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> Any:
        loads = call_sites.called(node) == "loadmat"
        return ast.Name("__mat__", ast.Load()) if loads else self.generic_visit(node)


def lift(
    script: ast.Module, define: Callable[[ast.FunctionDef], Function | None], work: Work
) -> None:
    """Add the script's prediction and training to the work, which has its names last."""
    if (lines := prediction(script)) and (function := define(lines)):
        work.namespaces[-1][TOP_LEVEL] = function
    if (lines := training(script)) and (function := define(lines)):
        work.loops.append(function)


def prediction(script: ast.Module) -> ast.FunctionDef | None:
    """Just the lines that lead from the course's weights to an argmax, if they only compute."""
    for before, line, rest in _lines(script):
        picks = call_sites.calls_to("argmax", line)
        if picks and isinstance(line, ast.Assign | ast.Expr):
            around = (n for n in ast.walk(line) if picks[0] in ast.iter_child_nodes(n))
            labels = next((n for n in around if isinstance(n, ast.BinOp | ast.Subscript)), picks[0])
            steps, text = _making(labels, before, script)
            computes = not ACTS.search(text) and not OPTIMISES.search(text)
            if "'Theta1'" in text and "'Theta2'" in text and computes:
                later = labels is picks[0] and _may_add_one(picks[0], [line, *rest])
                answer = ast.BinOp(labels, ast.Add(), ast.Constant(int(later)))
                return _function(PREDICTION, steps, ast.copy_location(answer, labels))
    return None


def training(script: ast.Module) -> ast.FunctionDef | None:
    """Just the lines that lead from the course's data through a loop that collects classifiers."""
    for before, line, _ in _lines(script):
        for name in _collected(line):
            answer = ast.copy_location(ast.Name(name, ast.Load()), line)
            steps, text = _making(answer, [*before, line], script)
            whole = "ex3data1" in text and not PICKS_ROWS.search(text)
            trains = OPTIMISES.search(_text([line], script))
            if whole and trains and not ACTS.search(text):
                return _function(TRAINING, steps, answer)
    return None


def unchecked(script: ast.Module) -> set[str]:
    """The tasks that its own lines seem to do: a descent by hand, or an argmax over classifiers."""
    found = set()
    for before, line, _ in _lines(script):
        if isinstance(line, ast.For | ast.While) and DESCENDS.search(ast.unparse(line)):
            found.add("one_vs_all")
        for pick in call_sites.calls_to("argmax", line):
            text = _making(pick, [*before, line], script)[1]
            if WEIGHTS.search(text) and not LAYERS.search(text):
                found.add("predict_one_vs_all")
    return found


def _collected(line: ast.stmt) -> list[str]:
    """The variables for weights that a loop, or a comprehension, fills."""
    if isinstance(line, ast.For):
        names = call_sites.changed_in_place(line)
    else:
        listed = any(isinstance(node, ast.ListComp) for node in ast.walk(line))
        names = set(map(ast.unparse, getattr(line, "targets", []))) if listed else set()
    return sorted(n for n in names if n.isidentifier() and re.search("(?i)theta|θ|^w|param", n))


def _lines(script: ast.Module) -> Iterator[tuple[list[ast.stmt], ast.stmt, list[ast.stmt]]]:
    """Each line at top level or in a `main`, between those before it and those after it."""
    top = list(call_sites.flattened(script.body))
    mains = [f.body for f in _helpers(script).values() if not f.args.args]
    for lines in ([*top, *call_sites.flattened(main)] for main in [[], *mains]):
        yield from ((lines[:at], line, lines[at + 1 :]) for at, line in enumerate(lines))


def _helpers(script: ast.Module) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in script.body if isinstance(node, ast.FunctionDef)}


def _making(
    value: ast.expr, before: list[ast.stmt], script: ast.Module
) -> tuple[list[ast.stmt], str]:
    """The statements to run for the value, and the text of all the code that this involves."""
    steps, _ = call_sites.leading_to(value, before)
    used = call_sites.helpers_of([value, *steps], _helpers(script))
    readers = [helper for helper in used if call_sites.calls_to("loadmat", helper)]
    return [*readers, *reversed(steps)], _text([value, *steps], script)


def _text(code: list[Any], script: ast.Module) -> str:
    return "\n".join(map(ast.unparse, [*code, *call_sites.helpers_of(code, _helpers(script))]))


def _may_add_one(pick: ast.Call, rest: list[ast.stmt]) -> bool:
    """Unless the lines that follow compare it as it is, its numbering is not held against it."""
    compared = any(isinstance(node, ast.Compare) for line in rest for node in ast.walk(line))
    return not compared or call_sites.is_shifted(pick, rest)


def _function(template: str, steps: list[ast.stmt], answer: ast.expr) -> ast.FunctionDef:
    function: Any = ast.parse(template).body[0]
    function.body += deepcopy([*steps, ast.copy_location(ast.Return(answer), answer)])
    return ast.fix_missing_locations(_NoFiles().visit(function))
