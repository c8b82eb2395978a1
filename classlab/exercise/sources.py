"""Read a student's script or notebook into statements, without running any."""

import ast
import linecache
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

import msgspec

from classlab.exercise.running import Crash
from mlcore.refusal import Refusal

# A notebook's magics, shell commands and help, and Python 2's print. None defines a function.
NOT_PYTHON = re.compile(r"(\s*)(?:[%!?]|\w+\s*=\s*[%!]|[\w.]+\?+\s*$|print\s+[^\s=]|print[\"'])")
TIMED = re.compile(r"(?<![^\s=])%time +")
HEADING = re.compile(r"^def +\w+ *\([^()]*\)", re.MULTILINE)
IMPORT = re.compile(r"^(import|from [\w.]+ import) ", re.MULTILINE)
GROUNDWORK = re.compile(r"^(?:import |from |%pylab|\w+ *=).*", re.MULTILINE)
# A cell that begins so is in another language, is switched off, or is only saved as text.
FOREIGN_CELL = re.compile(
    r"\s*%%(script|skip|bash|sh|cmd|markdown|html|latex|svg|javascript|js|sql|R|perl|ruby"
    r"|(write)?file(?!.*\.py\b))\b"
)
SAVED_CELL = re.compile(r"\s*%%(?:write)?file\b.*?(\w+)\.py\b")
PROMPT = re.compile(r"^ *(>>>|\.\.\.:?|In \[\d+\]:)( |$)", re.MULTILINE)
NO_PRINT = "0 and __print_statement__"  # It does nothing, but shows where one stood.
PYTHON_2_NAMES = {"xrange", "raw_input", "__print_statement__"}
# Python 2's spellings, tried on a line that Python 3 rejects.
RESPELLINGS = {
    r"^(\s*except [\w.]+), *(\w+):": r"\1 as \2:",
    r":\s*print\s.*": f": {NO_PRINT}",
    "<>": "!=",
}
IMPORTING_MAGICS = {
    r"%pylab.*": "import numpy, numpy as np; from numpy import *; import matplotlib.pyplot as plt",
    r"%run\s+(?:-\w\s+)?(?:\./)?(\w+)\S*": r"from \1 import *",
}


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    input: str | list[str] = ""  # Its name in notebooks from before 2015.


class _Notebook(msgspec.Struct):
    cells: list[_Cell] = []
    worksheets: list["_Notebook"] = []  # Where notebooks from before 2015 keep their cells.


@dataclass(eq=False)
class Source:
    """One file. Each statement comes with the name of its file or cell."""

    path: Path
    statements: list[tuple[str, ast.stmt]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # Syntax errors that may hide a function.

    @property
    def is_python_2(self) -> bool:
        nodes = (node for _, statement in self.statements for node in ast.walk(statement))
        return any(isinstance(n, ast.Name) and n.id in PYTHON_2_NAMES for n in nodes)


def read(path: Path) -> Source:
    source, text = Source(path), path.read_text("utf-8-sig", "replace")
    is_notebook = path.suffix.lower() == ".ipynb" and not HEADING.search(text)  # Or it is misnamed.
    pieces = _cells(path, text, source.errors) if is_notebook else {str(path): text}
    for name, text in pieces.items():
        if "\0" in text:
            source.errors.append(
                f"Python cannot read {Path(name).name}, which may be UTF-16: save it as UTF-8."
            )
            continue
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        try:
            source.statements += [(name, statement) for statement in _parse(text, name)]
        except (SyntaxError, ValueError) as error:
            if not is_notebook or "def " in text or IMPORT.search(text):
                source.errors.append(str(Crash(error)))
            if is_notebook:  # Its other cells still run. They come later, so their functions win.
                source.statements[:0] = [(name, stub) for stub in _salvaged(text, name)]
    return source


def _salvaged(text: str, name: str) -> Iterator[ast.stmt]:
    """What other cells need of one that cannot be read, so that they can be judged alone.

    That is its imports and constants, and its functions as if they were unwritten.
    """
    stubs = [f"{heading}: raise NotImplementedError" for heading in HEADING.findall(text)]
    for line in [*GROUNDWORK.findall(text), *stubs]:
        with suppress(SyntaxError, ValueError):
            yield from _parse(line, name)


def _cells(path: Path, text: str, errors: list[str]) -> dict[str, str]:
    """The code in each cell. A function that stands only in a cell of text adds to `errors`."""
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except msgspec.DecodeError:
        raise Refusal(f"{path.name} is damaged, or is not a Jupyter notebook.") from None
    cells = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    texts = {
        f"{path}, cell {number}": "".join(cell.source or cell.input)
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code"
    }
    whole = "\n".join(texts.values())

    for number, cell in enumerate(cells, 1):
        prose = "".join(cell.source) if cell.cell_type != "code" else ""
        names = (heading.partition("(")[0] for heading in HEADING.findall(prose))
        if "```" not in prose and any(name not in whole for name in names):
            errors.append(
                f"{path.name}, cell {number}:\nIt is a cell of text, so its code never runs."
            )

    def is_run(name: str) -> bool:
        saved = SAVED_CELL.match(texts[name])
        return not saved or bool(re.search(rf"(import|from|%run\b.*) +{saved[1]}\b", whole))

    # A cell that only writes a file comes first, so that it replaces none of the notebook's own.
    python = (name for name, text in texts.items() if not FOREIGN_CELL.match(text))
    return {name: _as_jupyter_reads(texts[name]) for name in sorted(python, key=is_run)}


def _as_jupyter_reads(cell: str) -> str:
    """Without the prompts or the indent that pasted code brings along."""
    text = PROMPT.sub("", cell) if PROMPT.match(cell.lstrip()) else cell
    first = next((line for line in text.splitlines() if line.strip()), "")
    indent = "" if first.lstrip().startswith("#") else first.removesuffix(first.lstrip())
    return dedent("\n".join(line.removeprefix(indent) for line in text.split("\n")))


def _parse(text: str, name: str) -> list[ast.stmt]:
    """Only lines that Python rejects are blanked, so a formula's line may still start with %."""
    lines = text.split("\n")
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("\n".join(lines), name)
                compile(tree, name, "exec", dont_inherit=True)  # Parsing alone misses some errors.
            return tree.body
        except TabError:  # To Python 2, a tab was eight spaces.
            lines = [line.expandtabs() for line in lines]
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (_blank(lines, at) or _respell(lines, at)):
                raise


def _respell(lines: list[str], at: int) -> bool:
    before = lines[at]
    for old, new in RESPELLINGS.items():
        lines[at] = re.sub(old, new, lines[at])
    return lines[at] != before


def _blank(lines: list[str], at: int) -> bool:
    """Replace a command that is not Python, and the lines that continue it. False if it is none."""
    command = lines[at]
    if TIMED.search(command):  # The statement itself runs as usual.
        lines[at] = TIMED.sub("", command, 1)
        return True
    if not (match := NOT_PYTHON.match(command)):
        return False
    lines[at] = match[1] + (NO_PRINT if command.lstrip().startswith("print") else "pass")
    for magic, meaning in IMPORTING_MAGICS.items():
        if found := re.fullmatch(magic, command.strip()):
            lines[at] = match[1] + found.expand(meaning)
    while at + 1 < len(lines) and (command[-1] == "\\" or command.count("(") > command.count(")")):
        at += 1
        command, lines[at] = f"{command} {lines[at]}", ""
    return True
