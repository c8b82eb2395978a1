"""Imports run one way: pages → classlab → mlcore."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported(folder, leaving_out=""):
    names = set()
    for path in (ROOT / folder).rglob("*.py"):
        if leaving_out not in path.relative_to(ROOT).parts:
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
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


def test_only_the_ui_knows_streamlit():
    assert not packages(imported("classlab")) & {"pages", "app", "benchmarks", "scripts", "pickle"}
    logic = imported("classlab", leaving_out="ui") - {"streamlit.web.cli"}
    assert not [name for name in logic if name.startswith(("streamlit", "classlab.ui"))]


def test_importing_mlcore_loads_nothing_heavy():
    code = "import sys, mlcore; mlcore.load_digits(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not packages(loaded) & {"scipy", "sklearn", "pandas", "streamlit", "classlab"}
