"""Read a student's script, notebook or folder into statements, without running any."""

import ast
import linecache
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from classlab.exercise.running import Crash
from mlcore.refusal import Refusal

SUFFIXES = (".py", ".ipynb")
MOST_FILES = 200
NOT_THEIRS = {"__pycache__", "__MACOSX", "site-packages", "venv", "node_modules"}
# A notebook's magics, shell commands and help, and Python 2's print. None defines a function.
NOT_PYTHON = re.compile(r"(\s*)(?:[%!?]|\w+\s*=\s*[%!]|[\w.]+\?+\s*$|print\s+[^\s=]|print[\"'])")
IMPORTING_MAGICS = {
    r"%pylab.*": "import numpy, numpy as np; from numpy import *; import matplotlib.pyplot as plt",
    r"%run\s+(?:-\w\s+)?(?:\./)?(\w+)\S*": r"from \1 import *",
}


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@dataclass(eq=False)
class Source:
    """One file. Each statement comes with the name of its file or cell."""

    path: Path
    statements: list[tuple[str, ast.stmt]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # Syntax errors that may hide a function.


def files(path: Path) -> list[Path]:
    """The file itself, or every script and notebook in the folder."""
    if path.is_file():
        if path.suffix.lower() not in SUFFIXES:
            raise Refusal(f"The checker reads a .py file, a notebook or a folder, not {path.name}.")
        return [path.resolve()]
    if not path.is_dir():
        raise Refusal(f"There is no file or folder called {path}.")
    found = [
        file.resolve()
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in SUFFIXES
        and not any(part[0] == "." or part in NOT_THEIRS for part in file.relative_to(path).parts)
        and file.is_file()
    ]
    if not found:
        raise Refusal(f"There is no Python file or notebook in {path}.")
    if len(found) > MOST_FILES:
        raise Refusal(f"{path} has over {MOST_FILES} Python files. Give one student's folder.")
    return found


def read(path: Path) -> Source:
    source, is_notebook = Source(path), path.suffix.lower() == ".ipynb"
    pieces = _cells(path) if is_notebook else {str(path): path.read_text("utf-8-sig", "replace")}
    for name, text in pieces.items():
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        try:
            source.statements += [(name, statement) for statement in _parse(text, name)]
        except (SyntaxError, ValueError) as error:
            if not is_notebook or "def " in text:
                source.errors.append(str(Crash(error)))
    return source


def _cells(path: Path) -> dict[str, str]:
    try:
        notebook = msgspec.json.decode(path.read_text("utf-8-sig", "replace"), type=_Notebook)
    except msgspec.DecodeError:
        raise Refusal(f"{path.name} is damaged, or is not a Jupyter notebook.") from None
    return {
        f"{path}, cell {number}": "".join(cell.source)
        for number, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code"
    }


def _parse(text: str, name: str) -> list[ast.stmt]:
    """Only lines that Python rejects are blanked, so a formula's line may still start with %."""
    lines = text.split("\n")
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("\n".join(lines), name)
                compile(tree, name, "exec", dont_inherit=True)  # Parsing alone misses some errors.
            return tree.body
        except SyntaxError as error:
            if not _blank(lines, min(error.lineno or 1, len(lines)) - 1):
                raise


def _blank(lines: list[str], at: int) -> bool:
    """Replace a command that is not Python, and the lines that continue it. False if it is none."""
    command = lines[at]
    if not (match := NOT_PYTHON.match(command)):
        return False
    lines[at] = match[1] + "pass"
    for magic, meaning in IMPORTING_MAGICS.items():
        if found := re.fullmatch(magic, command.strip()):
            lines[at] = match[1] + found.expand(meaning)
    while at + 1 < len(lines) and (command[-1] == "\\" or command.count("(") > command.count(")")):
        at += 1
        command, lines[at] = f"{command} {lines[at]}", ""
    return True
