"""Imports run one way: pages → classlab → mlcore."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]


@cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imported(folder, leaving_out=""):
    names = set()
    for path in (ROOT / folder).rglob("*.py"):
        if leaving_out not in path.relative_to(ROOT).parts:
            for node in ast.walk(parsed(path)):
                if isinstance(node, ast.Import):
                    names |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom):
                    names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def packages(names):
    return {name.partition(".")[0] for name in names}


def test_mlcore_needs_only_numpy_and_scipy():
    others = packages(imported("mlcore")) - sys.stdlib_module_names
    assert others == {"mlcore", "numpy", "scipy", "sklearn"}
    assert {name for name in imported("mlcore") if name.startswith("sklearn")} == {
        f"sklearn.utils.{name}" for name in ("ClassifierTags", "InputTags", "Tags", "TargetTags")
    }  # Imported only when scikit-learn asks for them.


def test_nothing_is_pickled_but_what_goes_to_our_own_workers():
    assert "pickle" not in packages(imported("classlab", leaving_out="parcels.py"))


def test_only_the_ui_knows_streamlit():
    assert not packages(imported("classlab")) & {"pages", "app", "benchmarks", "scripts"}
    logic = imported("classlab", leaving_out="ui") - {"streamlit.web.cli"}
    assert not [name for name in logic if name.startswith(("streamlit", "classlab.ui"))]


def test_importing_mlcore_loads_nothing_heavy():
    code = "import sys, mlcore; mlcore.load_digits(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not packages(loaded) & {"scipy", "sklearn", "pandas", "streamlit", "classlab"}


def sources():
    paths = [path for top in ("mlcore", "classlab") for path in (ROOT / top).rglob("*.py")]
    names = (".".join(p.relative_to(ROOT).with_suffix("").parts) for p in paths)
    trees = map(parsed, paths)
    return {n.removesuffix(".__init__"): tree for n, tree in zip(names, trees, strict=True)}


def modules_used(tree, known):
    """Imports inside functions count too, since they would only hide a cycle."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in known else node.module for name in named)


def test_no_module_imports_itself_by_way_of_others():
    known = sources()
    graph = {name: set(modules_used(tree, known)) & set(known) for name, tree in known.items()}
    assert len([*TopologicalSorter(graph).static_order()]) == len(known)


def test_modules_and_public_classes_say_what_they_are():
    silent = [
        f"{name} {getattr(node, 'name', '')}"
        for name, tree in sources().items()
        for node in [tree, *tree.body]
        if node is tree or (isinstance(node, ast.ClassDef) and not node.name.startswith("_"))
        if not ast.get_docstring(node)
    ]
    assert silent == []


def test_the_layers_in_the_manual_are_those_of_the_imports():
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("\n\n")[2]
    rows = [re.findall(r"`(\w+)`", line.split("|")[2]) for line in table.splitlines()[2:]]
    depth = {folder: row for row, folders in enumerate(rows) for folder in folders}
    known = sources()
    uses = {
        (name.split(".")[1], used.split(".")[1])
        for name, tree in known.items()
        for used in modules_used(tree, known)
        if name.startswith("classlab.") and used.startswith("classlab.") and "__main__" not in name
    }
    assert len(uses) > 30
    assert [(a, b) for a, b in uses if a != b and depth[a] >= depth[b]] == []
