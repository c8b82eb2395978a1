"""Model-written solutions to the exercises, small changes to them, and what each really answers.

A batch in `solutions/` holds files under `=== path` lines, with `# %%` between a notebook's cells.
Each solution's own script leaves its results in `answers`. Running that script is the oracle: it
shares no input and no code with the checker's probes.
"""

import ast
import builtins
import json
import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from classlab.exercise.running import Crash, TooSlow, guarded
from classlab.exercise.work import Absent

Files = dict[str, str]
NOT_PYTHON = re.compile(r"^(%|!|print \")", re.MULTILINE)
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add], ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult], ast.Eq: [ast.NotEq, ast.GtE], ast.Gt: [ast.GtE],
}  # fmt: skip
MIXED_UP = {
    "argmax": "argmin", "sum": "mean", "mean": "sum", "log": "log10", "ones": "zeros", "max": "min",
    "exp": "exp2", "square": "abs",
}  # fmt: skip


def solutions(batch: str) -> dict[str, Files]:
    text = (Path(__file__).parent / "solutions" / f"{batch}.txt").read_text(encoding="utf-8")
    pieces = re.split(r"^=== (\S+)\n", text, flags=re.MULTILINE)
    found: dict[str, Files] = {}
    for path, code in zip(pieces[1::2], pieces[2::2], strict=True):
        found.setdefault(path.split("/")[0], {})[path] = code
    return found


def save(files: Files, folder: Path) -> Path:
    """Write a solution as its student would hand it in, and return the path to check."""
    for name, code in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        cells = [{"cell_type": "code", "source": cell} for cell in code.split("# %%\n")]
        text = json.dumps({"cells": cells}) if name.endswith(".ipynb") else code
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files)).split("/")[0]


def mutants(files: Files) -> Iterator[tuple[str, Files]]:
    """Every solution that differs by one small change inside a function, with that change."""
    for name, code in files.items():
        lines = code.split("\n")
        for function in ast.parse(NOT_PYTHON.sub(r"#\1", code)).body:
            if not isinstance(function, ast.FunctionDef) or function.name in ("main", "load_data"):
                continue
            for node in (node for line in function.body for node in ast.walk(line)):
                if isinstance(node, ast.expr | ast.stmt) and node.lineno == node.end_lineno:
                    line, at = lines[node.lineno - 1], node.lineno - 1
                    for new in _changes(node):
                        text = new if isinstance(node, ast.stmt) else f"({new})"
                        changed = line[: node.col_offset] + text + line[node.end_col_offset :]
                        mutant = "\n".join([*lines[:at], changed, *lines[at + 1 :]])
                        yield f"{function.name}: {changed.strip()}", files | {name: mutant}


def _changes(node: ast.AST) -> Iterator[str]:
    def but(**fields: Any) -> str:
        copy = deepcopy(node)
        vars(copy).update(fields)
        return ast.unparse(copy)

    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (but(op=other()) for other in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp):
        yield from map(ast.unparse, (node.left, node.right))
    elif isinstance(node, ast.Compare):
        yield from (but(ops=[other()]) for other in OPERATORS.get(type(node.ops[0]), []))
    elif isinstance(node, ast.UnaryOp):
        yield ast.unparse(node.operand)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (repr(node.value + step) for step in (1, -1))
    elif isinstance(node, ast.Attribute) and node.attr in MIXED_UP:
        yield but(attr=MIXED_UP[node.attr])
    elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Load):
        if getattr(node, "attr", "T") == "T":
            yield ast.unparse(node.value)
    elif isinstance(node, ast.Call) and len(node.args) == 1:
        yield ast.unparse(node.args[0])
    if isinstance(node, ast.Assign | ast.AugAssign):
        yield "pass"


def _data() -> tuple[dict[str, Any], dict[str, Any]]:
    """What stands for the course's two .mat files, and its test case for the cost."""
    rng = np.random.default_rng(2024)
    y = rng.permutation(np.r_[np.arange(50) % 10, np.arange(14) % 4])
    X = rng.normal(0.1, 0.8, (10, 7))[y] + rng.normal(0, 0.4, (64, 7))
    Theta1, Theta2 = rng.normal(0, 1.5, (12, 8)), rng.normal(0, 1, (10, 13))
    X_t = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
    case = {"theta_t": np.array([-2.0, -1, 1, 2]), "X_t": X_t, "y_t": np.array([1, 0, 1, 0, 1])}
    return {"X": X, "y": y[:, None] + 1, "Theta1": Theta1, "Theta2": Theta2}, case


def has_script(files: Files) -> bool:
    return any("answers = " in code for code in files.values())


def answers(files: Files) -> list[Any] | None:
    """What the solution's own script computes, or None if it crashes or never ends."""
    mat, case = _data()
    code = {Path(name).stem: text for name, text in files.items()}
    io = SimpleNamespace(loadmat=lambda path: deepcopy(mat))

    def run(stem: str, name: str) -> ModuleType:
        module = ModuleType(name)
        vars(module).update(case, __builtins__=vars(builtins) | {"__import__": find})
        text = code[stem].replace("%pylab inline", "from numpy import *")
        exec(NOT_PYTHON.sub(r"#\1", text), vars(module))
        return module

    def find(name: str, *more: Any) -> Any:
        if name in code:
            return run(name, name)
        if name in ("scipy.io", "scipy.misc.toimage"):
            return io if more[2] else SimpleNamespace(io=io)
        missing = name.startswith(("matplotlib", "tqdm", "submission"))
        return Absent(name) if missing else __import__(name, *more)

    script = next(stem for stem in code if "answers = " in code[stem])
    try:
        with guarded(5):
            return [np.asarray(part, float).squeeze() for part in run(script, "__main__").answers]
    except (Crash, TooSlow):
        return None


def differ(before: list[Any], after: list[Any] | None) -> bool:
    """Whether any result moved by over 1% of its largest value, or the script now fails."""
    return after is None or any(
        a.shape != b.shape or not np.allclose(a, b, rtol=0, atol=0.01 * np.abs(a).max())
        for a, b in zip(before, after, strict=True)
    )
