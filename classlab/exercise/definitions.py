"""Make a student's functions exist, from their imports, definitions and constants alone."""

import __future__

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from classlab.exercise import sources
from classlab.exercise.running import Crash, TooSlow, guarded
from classlab.exercise.work import LEFT_OUT, Absent, Work

SECONDS = 60  # For each statement. A first import of a large library can take this long.
# Calls that a constant or a wrapped function may be made with. None reads a file or trains.
HARMLESS = re.compile(
    r"vectorize|frompyfunc|partial|range|list|tuple|dict|int|float|len|finfo|sqrt|exp|log"
    r"|array|arange|zeros|ones|eye|default_rng|RandomState|getLogger|namedtuple"
)


def load(path: Path) -> Work:
    """The work in a file or folder. A module that a file imports is read in the same way."""
    chosen = sources.files(path)
    loader = _Loader(chosen if path.is_dir() else [])
    for file in chosen:
        loader.module(file)
    return loader.work


class _Loader:
    def __init__(self, folder: Sequence[Path]) -> None:
        self.folder = folder
        self.modules: dict[Path, ModuleType] = {}
        self.work = Work()

    def module(self, path: Path) -> ModuleType:
        if path not in self.modules:
            module = self.modules[path] = ModuleType(f"student_{path.stem}")
            names = vars(module)
            own = {"__import__": self._import, "xrange": range}
            names |= {"__file__": str(path), "__builtins__": vars(builtins) | own, LEFT_OUT: set()}
            source = sources.read(path)
            for file, statement in source.statements:
                self._define(statement, file, names)
            self.work.namespaces.append(names)
            self.work.scripts.append(ast.Module([s for _, s in source.statements], []))
            self.work.errors += source.errors
        return self.modules[path]

    def _define(self, statement: ast.stmt, file: str, names: dict[str, Any]) -> bool:
        """Run the statement if it only defines something. False if an import was missing."""
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return all([self._bind(statement, alias, file, names) for alias in statement.names])  # noqa: C419
        if isinstance(statement, ast.If | ast.With | ast.Try):
            whole = [self._define(inner, file, names) for inner in statement.body]
            fallbacks = [] if all(whole) else getattr(statement, "handlers", [])
            for inner in (inner for handler in fallbacks for inner in handler.body):
                self._define(inner, file, names)
        elif isinstance(statement, ast.FunctionDef):
            self._function(statement, file, names)
        elif isinstance(statement, ast.ClassDef):
            _run(statement, file, names)
        else:
            stored = {
                node.id
                for node in ast.walk(statement)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            }
            functions = {name: names[name] for name in stored if callable(names.get(name))}
            if not (_is_constant(statement) and _run(statement, file, names)):
                names[LEFT_OUT] |= stored
            # A line like `cost = 0.0` would leave nothing to check.
            names |= {name: f for name, f in functions.items() if not callable(names[name])}
        return True

    def _function(self, node: ast.FunctionDef, file: str, names: dict[str, Any]) -> None:
        earlier = names.get(node.name)
        if not _run(node, file, names):  # A default value comes from the code that was left out.
            node.args.defaults = [ast.Constant(None) for _ in node.args.defaults]
            if not _run(ast.fix_missing_locations(node), file, names):
                self.work.errors.append(f"{Path(file).name}: {node.name} could not be defined.")
        if callable(earlier):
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
        if _run(ast.copy_location(one, node), file, names):
            return True
        names.setdefault(alias.asname or alias.name.split(".")[0], Absent(module or alias.name))
        return False

    def _import(
        self, name: str, names: Any = None, _: Any = None, wanted: Any = (), level: int = 0
    ) -> Any:
        """`__import__`, which takes their own modules from their folder."""
        here, parts = Path((names or {}).get("__file__", "")).parent, name.split(".")
        roots = [here, here.parent] if level or self.folder else [here]
        roots += [file.parent for file in self.folder if file.stem == parts[0]]
        for root in roots:
            if (found := self._local(root.joinpath(*parts), wanted or (), bool(level))) is None:
                continue
            for part in [] if wanted else reversed(parts[1:]):  # `import a.b` binds a.
                package = ModuleType(part)
                setattr(package, part, found)
                found = package
            return found
        return builtins.__import__(name, None, None, wanted, level)

    def _local(self, stem: Path, wanted: Sequence[str], relative: bool) -> ModuleType | None:
        inside = {name: stem / f"{name}.py" for name in wanted if (stem / f"{name}.py").is_file()}
        for file in (Path(f"{stem}.py"), stem / "__init__.py"):
            if file.is_file():
                module = self.module(file)
                break
        else:
            if not (inside or relative):
                return None
            module = ModuleType(stem.name)
        for name, file in inside.items():
            vars(module).setdefault(name, self.module(file))
        return module


def _is_constant(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return all(isinstance(target, ast.Name | ast.Tuple) for target in targets) and all(
        HARMLESS.fullmatch(ast.unparse(call.func).rpartition(".")[2]) for call in _calls(statement)
    )


def _calls(node: ast.AST) -> Iterator[ast.Call]:
    """The calls that evaluating the node would make."""
    if isinstance(node, ast.Call):
        yield node
    if not isinstance(node, ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _calls(child)


def _run(statement: ast.stmt, file: str, names: dict[str, Any]) -> bool:
    lazy_annotations = __future__.annotations.compiler_flag
    with suppress(Crash, TooSlow), guarded(SECONDS):
        exec(compile(ast.Module([statement], []), file, "exec", lazy_annotations, True), names)
        return True
    return False
