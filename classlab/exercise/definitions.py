"""Make a student's functions exist, from their imports, definitions and constants alone."""

import __future__

import ast
import builtins
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy

from classlab.exercise import finding, folders, older, sources
from classlab.exercise.call_sites import calls_to, changed_in_place
from classlab.exercise.imports import Importer
from classlab.exercise.running import Crash, TooSlow
from classlab.exercise.statements import (
    does_nothing,
    fills_constant,
    is_constant,
    is_false,
    names_in_use,
)
from classlab.exercise.tasks import Exercise
from classlab.exercise.work import (
    ANYTHING,
    LEFT_OUT,
    LOADED,
    UNFILLED,
    Absent,
    Function,
    Reach,
    Work,
    assigned,
    home,
    is_stub,
)

SECONDS = 60  # For each statement. A first import of a large library can take this long.
FILLED = (dict, list, numpy.ndarray)
JUPYTER = {"display": print, "get_ipython": Absent("IPython")}  # A notebook need not import these.


def load(path: Path, exercise: Exercise) -> Work:
    """The work in a file or folder. A module that a file imports is read in the same way."""
    found = folders.files(path)
    others = folders.of_other_exercises(found, path, exercise.number) if path.is_dir() else []
    chosen = [file for file in found if file not in others]
    loader = _Loader(exercise, [*chosen, *others] if path.is_dir() else [])
    for file in chosen:
        loader.read(file, postpone=True)
    if unread := dict.fromkeys(file.name for file in others if file not in loader.modules):
        loader.work.notes.append(f"Left out, as parts of other exercises: {', '.join(unread)}.")
    return loader.work


def _written(names: dict[str, Any]) -> dict[str, Any]:
    """The functions that the student has written in this module so far."""
    return {n: f for n, f in names.items() if isfunction(f) and home(f) is names and not is_stub(f)}


class _Loader:
    def __init__(self, exercise: Exercise, folder: Sequence[Path]) -> None:
        self.exercise = exercise
        self.modules: dict[Path, ModuleType] = {}
        self.postponed: dict[str, list[partial[bool]]] = {}  # Imports, by their file.
        self.work, self.importer = Work(), Importer(folder, self.imported)
        self.builtins = vars(builtins) | older.BUILTINS | {"__import__": self.importer}
        self.builtins["breakpoint"] = print  # It must not wait for a keyboard. Prints are hidden.

    def imported(self, path: Path) -> ModuleType:
        """The module with all its imports, since whoever imports it may use any of them."""
        self._catch_up(str(path))
        return self.read(path, postpone=False)

    def read(self, path: Path, postpone: bool) -> ModuleType:
        """With `postpone`, libraries that only its script would use are not imported."""
        if path not in self.modules:
            module = self.modules[path] = ModuleType(f"student_{path.stem}")
            names = vars(module)
            names |= {"__file__": str(path), "__builtins__": self.builtins}
            names |= {LEFT_OUT: set(), LOADED: set(), UNFILLED: set()}
            source = sources.read(path)
            if path.suffix.lower() == ".ipynb":
                self.builtins |= JUPYTER
            script = ast.Module([statement for _, statement in source.statements], [])
            if source.is_python_2 and "xrange" not in self.builtins:
                self.builtins |= older.PYTHON_2
                self.work.notes.append(f"{path.name} is written for Python 2.")
            self.importer.follow_sys_path(script, path.parent)
            used, later = names_in_use(script, self.exercise), []
            for file, statement in source.statements:
                if postpone and self._is_spare(statement, used, names):
                    later.append(partial(self._define, statement, file, names))
                else:
                    self._define(statement, file, names)
            self.postponed[str(path)] = later
            self.work.namespaces.append(names)
            self.exercise.lift(script, partial(self._lifted, str(path), names), self.work)
            self.work.scripts.append(script)
            self.work.errors += source.errors
        return self.modules[path]

    def _is_spare(self, statement: ast.stmt, used: set[str], names: dict[str, Any]) -> bool:
        """Whether it imports only libraries, under names that no definition or task has."""
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            return False
        for alias in statement.names:
            name = alias.asname or alias.name.split(".")[0]
            answers = finding.may_answer(self.exercise, name)
            library = getattr(statement, "module", alias.name) or ""
            own = self.importer.own(library, names, [alias.name], getattr(statement, "level", 0))
            if name in {*used, "*"} or answers or own:
                return False
        return True

    def _catch_up(self, file: str) -> None:
        for do_import in self.postponed.pop(file, []):
            do_import()

    def _run(self, statement: ast.stmt, file: str, names: dict[str, Any]) -> bool:
        lazy_annotations = __future__.annotations.compiler_flag
        place = f"{Path(file).name}, line {statement.lineno}"
        with suppress(Crash, TooSlow), self.exercise.guard(place, SECONDS):
            exec(compile(older.tolerant(statement), file, "exec", lazy_annotations, True), names)
            return True
        return False

    def _lifted(self, file: str, names: dict[str, Any], node: ast.FunctionDef) -> Function | None:
        self._catch_up(file)
        return names.pop(node.name) if self._run(node, file, names) else None

    def _define(self, statement: ast.stmt, file: str, names: dict[str, Any]) -> bool:
        """Run the statement if it only defines something. False if an import was missing."""
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return all([self._bind(statement, alias, file, names) for alias in statement.names])  # noqa: C419
        if isinstance(statement, ast.If):
            self._branch(statement, file, names)
        elif isinstance(statement, ast.With | ast.Try):
            whole = [self._define(inner, file, names) for inner in statement.body]
            fallbacks = [] if all(whole) else getattr(statement, "handlers", [])
            for inner in (inner for handler in fallbacks for inner in handler.body):
                self._define(inner, file, names)
        elif isinstance(statement, ast.FunctionDef):
            self._function(statement, file, names)
        elif isinstance(statement, ast.ClassDef):  # A dataclass looks its module up by name.
            with assigned(
                [(sys.modules, names["__name__"], self.modules[Path(names["__file__"])])]
            ):
                self._run(statement, file, names)
        else:
            stored = {
                node.id
                for node in ast.walk(statement)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            }
            functions = {name: names[name] for name in stored if callable(names.get(name))}
            before = {name: names.get(name, self.builtins.get(name)) for name in stored}
            defines = is_constant(statement) or fills_constant(statement, names)
            if not (defines and self._run(statement, file, names)):
                names[LEFT_OUT] |= stored | ({ANYTHING} if calls_to("exec", statement) else set())
                updates = (getattr(c.func, "value", c) for c in calls_to("update", statement))
                diagonals = (a for c in calls_to("fill_diagonal", statement) for a in c.args[:1])
                filled = {*changed_in_place(statement), *map(ast.unparse, [*updates, *diagonals])}
                names[UNFILLED] |= {n for n in filled if type(names.get(n)) in FILLED}
                value, loads = getattr(statement, "value", None), calls_to("loadmat", statement)
                if loads and getattr(value, "elts", [value]) == loads:
                    names[LOADED] |= stored
            # A line like `cost = 0.0` would leave nothing to check.
            names |= {name: f for name, f in functions.items() if not callable(names[name])}
            self._note_overwritten(before, names)
        return True

    def _note_overwritten(self, before: dict[str, Any], names: dict[str, Any]) -> None:
        """Keep each value that has just been replaced, if a function could have used it."""
        for name, value in before.items():
            simple = isinstance(value, int | float) or name in self.builtins
            if simple and names.get(name, value) is not value:
                theirs = (f for f in names.values() if isfunction(f) and home(f) is names)
                if name in self.builtins or any(Reach(f).mentions(name) for f in theirs):
                    self.work.overwritten.append((names, name, value))

    def _branch(self, node: ast.If, file: str, names: dict[str, Any]) -> None:
        """A switch that is off skips its code, and the script's part replaces nothing of theirs."""
        is_script = "__name__" in ast.unparse(node.test)
        is_off = not is_script and is_false(node.test, names)
        written = _written(names) if is_script else {}
        written |= {n: v for n, v in names.items() if is_script and isinstance(v, int | float)}
        for inner in node.orelse if is_off else node.body:
            self._define(inner, file, names)
        names |= written

    def _function(self, node: ast.FunctionDef, file: str, names: dict[str, Any]) -> None:
        earlier = names.get(node.name)
        if not self._run(node, file, names):  # A default comes from the code that was left out.
            node.args.defaults = [ast.Constant(None) for _ in node.args.defaults]
            if not self._run(ast.fix_missing_locations(node), file, names):
                self.work.errors.append(f"{Path(file).name}: {node.name} could not be defined.")
        for inner in ast.walk(node):  # What it will import from their own modules is part of it.
            if isinstance(inner, ast.ImportFrom) and self.importer.own(inner.module or "", names):
                self._define(inner, file, names)
        is_unwritten = does_nothing(node) or is_stub(names.get(node.name, print))
        if callable(earlier) and home(earlier) is names and is_unwritten:
            names[node.name] = earlier  # A leftover cell of the starter does not undo the answer.
        elif callable(earlier):
            self.work.replaced.append((node.name, earlier))

    def _bind(
        self, node: ast.Import | ast.ImportFrom, alias: ast.alias, file: str, names: dict[str, Any]
    ) -> bool:
        module = getattr(node, "module", None)
        one = (
            ast.Import([alias])
            if isinstance(node, ast.Import)
            else ast.ImportFrom(module, [alias], node.level)
        )
        written = _written(names)
        if self._run(ast.copy_location(one, node), file, names):
            # A library's version is imported to compare theirs with.
            names |= {n: f for n, f in written.items() if not home(names[n])}
            if alias.name == "*" and module in ("numpy", "pylab"):
                names |= older.REMOVED
            if alias.name == "*" and module == "pylab":  # NumPy alone may have stood in for it.
                names.setdefault("np", numpy)
                names[LEFT_OUT].add(ANYTHING)
            return True
        if module and alias.name in (task.name for task in self.exercise.tasks):
            self.work.notes.append(f"{alias.name} could not be imported from {module}.")
        if alias.name == "*":
            names[LEFT_OUT].add(ANYTHING)
        name = "sigmoid" if alias.name == "*" else alias.name  # All that `Absent` has to give.
        names.setdefault(
            alias.asname or name.split(".")[0], Absent(module or name, name * bool(module))
        )
        return False
