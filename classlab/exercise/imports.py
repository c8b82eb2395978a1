"""Find a student's own modules, as Python would have on their computer."""

import ast
import builtins
import re
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from os.path import isdir  # Unlike Path.is_dir, it takes any text.
from pathlib import Path
from types import ModuleType
from typing import Any

SAME_NAMES = {"pylab": "numpy"}  # Without matplotlib, its plots are all that is lost.


class Importer:
    """An `__import__` that has their own modules read by `load`, rather than run."""

    def __init__(self, folder: Sequence[Path], load: Callable[[Path], ModuleType]) -> None:
        self.folder, self.load = folder, load
        self.added: list[Path] = []

    def follow_sys_path(self, script: ast.Module, here: Path) -> None:
        """Look also in the folders near this one that the script adds to sys.path."""
        for statement in script.body:
            if isinstance(statement, ast.Expr | ast.If) and "sys.path" in ast.unparse(statement):
                texts = [n.value for n in ast.walk(statement) if isinstance(n, ast.Constant)]
                parts = [p for text in texts for p in re.findall(r"[^/\\]+", str(text))]
                ends = [Path(*parts[start:]) for start in range(len(parts))]
                near = [root / end for end in ends for root in (here, here.parent)]
                self.added += [path.resolve() for path in near if isdir(path)][:1]  # noqa: PTH112

    def __call__(
        self, name: str, names: Any = None, _: Any = None, wanted: Any = (), level: int = 0
    ) -> Any:
        name = "tqdm" if wanted and name == "tqdm.notebook" else name  # That one needs Jupyter.
        if (found := self.own(name, names or {}, wanted or (), level)) is None:
            try:
                return builtins.__import__(name, None, None, wanted, level)
            except ImportError:
                if name not in SAME_NAMES or not wanted:
                    raise
                return builtins.__import__(SAME_NAMES[name], None, None, wanted)
        for part in [] if wanted else reversed(name.split(".")[1:]):  # `import a.b` binds a.
            package = ModuleType(part)
            setattr(package, part, found)
            found = package
        return found

    def own(
        self, name: str, names: dict[str, Any], wanted: Sequence[str] = (), level: int = 0
    ) -> ModuleType | None:
        if name == "numpy":  # Work that was saved as numpy.py does not mean itself.
            return None
        here, parts = Path(names.get("__file__", "")).parent, name.split(".")
        roots = [here.parents[level - 2]] if level > 1 else [here, *self.added]
        roots += [here.parent] if self.folder or len(parts) > 1 else []
        roots += [file.parent for file in self.folder if file.stem == parts[0]]
        is_library = parts[0] in sys.modules or not parts[0] or bool(find_spec(parts[0]))
        found = (self._in(root.joinpath(*parts), wanted, is_library) for root in roots)
        return next(filter(None, found), None)

    def _in(self, stem: Path, wanted: Sequence[str], is_library: bool) -> ModuleType | None:
        inside = {name: stem / f"{name}.py" for name in wanted if (stem / f"{name}.py").is_file()}
        files = [Path(f"{stem}.py"), stem / "__init__.py"]
        files += [Path(f"{stem}.ipynb")] * (not is_library)  # As %run reads it.
        file = next(filter(Path.is_file, files), None)
        if not (file or inside):
            return None
        module = self.load(file) if file else ModuleType(stem.name)
        for name, inner in inside.items():
            vars(module).setdefault(name, self.load(inner))
        return module
