"""Make a function of a network's prediction that a script writes out with no function."""

import ast
import re
from copy import deepcopy
from typing import Any

from classlab.exercise import call_sites

NAME = "top-level code"
ACTS = re.compile(r"open\(|save|dump|input\(|plt\.|minimize|fmin|random|system\(")
# A .mat file, whichever it is, holds the checker's own inputs.
TEMPLATE = """
def __top_level__(Theta1, Theta2, X):
    __mat__ = {"Theta1": Theta1, "Theta2": Theta2, "X": X, "y": (X[:, :1] > 0) + 1}
    return __answer__
"""


class _NoFiles(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> Any:
        loads = call_sites.called(node) == "loadmat"
        return ast.Name("__mat__", ast.Load()) if loads else self.generic_visit(node)


def prediction(script: ast.Module) -> ast.FunctionDef | None:
    """Just the lines that lead from the course's weights to an argmax, if they only compute."""
    helpers = {node.name: node for node in script.body if isinstance(node, ast.FunctionDef)}
    top = list(call_sites.flattened(script.body))
    mains = [list(call_sites.flattened(f.body)) for f in helpers.values() if not f.args.args]
    for lines in (top + main for main in [[], *mains]):
        for at, line in enumerate(lines):
            picks = call_sites.calls_to("argmax", line)
            if not (picks and isinstance(line, ast.Assign | ast.Expr)):
                continue
            around = (n for n in ast.walk(line) if picks[0] in ast.iter_child_nodes(n))
            labels = next((n for n in around if isinstance(n, ast.BinOp | ast.Subscript)), picks[0])
            steps, _ = call_sites.leading_to(labels, lines[:at])
            used = call_sites.helpers_of([labels, *steps], helpers)
            text = "\n".join(map(ast.unparse, [labels, *steps, *used]))
            if "'Theta1'" in text and "'Theta2'" in text and not ACTS.search(text):
                later = labels is picks[0] and _may_add_one(picks[0], lines[at:])
                readers = [f for f in used if call_sites.calls_to("loadmat", f)]
                return _function([*readers, *reversed(steps)], labels, later)
    return None


def _may_add_one(pick: ast.Call, rest: list[ast.stmt]) -> bool:
    """Unless the lines that follow compare it as it is, its numbering is not held against it."""
    compared = any(isinstance(node, ast.Compare) for line in rest for node in ast.walk(line))
    return not compared or call_sites.is_shifted(pick, rest)


def _function(steps: list[ast.stmt], labels: ast.expr, adds_one_later: bool) -> ast.FunctionDef:
    function: Any = ast.parse(TEMPLATE).body[0]
    answer = ast.BinOp(labels, ast.Add(), ast.Constant(int(adds_one_later)))
    function.body[1:] = deepcopy([*steps, ast.copy_location(ast.Return(answer), labels)])
    return ast.fix_missing_locations(_NoFiles().visit(function))
