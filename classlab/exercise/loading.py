"""Get the functions out of a student's file, whatever else it does."""

import ast
import linecache
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

from classlab.exercise.judge import judge_all
from classlab.exercise.report import Report
from classlab.exercise.running import Crash, TooSlow, guarded
from classlab.exercise.tasks import TASKS
from mlcore.refusal import Refusal

MODULE = "student_exercise"
SECONDS, IMPORT_SECONDS = 3, 60  # For each statement outside the functions.
IMPORTS = (ast.Import, ast.ImportFrom, ast.Try)
DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


def check_file(path: Path) -> Report:
    if path.suffix == ".ipynb":
        raise Refusal("In a notebook, run: from classlab.exercise import check; check()")
    if not path.is_file():
        raise Refusal(f"There is no file called {path}.")
    if path.suffix.lower() != ".py":
        raise Refusal(f"The checker reads a Python file that ends in .py, not {path.name}.")
    path = path.resolve()
    source = path.read_bytes()
    linecache.checkcache(str(path))
    try:
        with guarded(SECONDS):
            compile(source, path, "exec", dont_inherit=True)  # Parsing alone misses some errors.
            statements = ast.parse(source, path).body
    except (Crash, TooSlow) as crash:
        return Report({}, str(crash))
    with _as_a_script(path) as module:
        trouble = _run(statements, module, path)
        return Report(judge_all(vars(module)), trouble)


@contextmanager
def _as_a_script(path: Path) -> Iterator[ModuleType]:
    """An empty module that finds the files beside `path`, and whose plots open no window."""
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = str(path)
    with (
        chdir(path.parent),
        patch.object(sys, "path", [str(path.parent), *sys.path]),
        patch.object(sys, "argv", [str(path)]),
        patch.dict("os.environ", MPLBACKEND="Agg"),
    ):
        yield module


def _run(statements: list[ast.stmt], module: ModuleType, path: Path) -> str:
    """Run each statement, and say which one failed first. After that, run only definitions."""
    names, trouble, flags = vars(module), "", 0
    for statement in statements:
        if trouble and not isinstance(statement, DEFINITIONS):
            continue
        functions = {name: names[name] for name in TASKS if callable(names.get(name))}
        code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        flags = code.co_flags  # These carry any __future__ import on to the next statement.
        try:
            with guarded(IMPORT_SECONDS if isinstance(statement, IMPORTS) else SECONDS):
                exec(code, names)
        except (Crash, TooSlow) as crash:
            trouble = trouble or f"The code outside your functions stopped early.\n{crash}"
        # A line like `cost = cost(theta, X, y, 1)` would leave nothing to check.
        names.update({name: f for name, f in functions.items() if not callable(names.get(name))})
    return trouble
