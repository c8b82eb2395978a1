"""The variables in Octave's text format: a few lines of "# key: value" each, and then the data."""

import re
from io import BytesIO, TextIOWrapper
from typing import Any

import numpy as np

UNREAD = re.compile("complex|diagonal|permutation")


def is_text(content: bytes) -> bool:
    return bool(re.search(r"^# name: .*\n# type: ", _text(content[:1000]), re.MULTILINE))


def variables(content: bytes) -> dict[str, Any]:
    """Each matrix and each list of texts by name, and None for a matrix of an unusual kind."""
    found: dict[str, Any] = {}
    cell: list[str] = []
    holder = ""  # The name of that cell array.
    for block in re.split(r"^# name: ", _text(content), flags=re.MULTILINE)[1:]:
        name, _, body = block.partition("\n")
        facts = dict(re.findall(r"^# (\w+): (.*\S)", body, re.MULTILINE))
        name, kind = name.strip(), facts["type"]
        lines = re.findall(r"^# length: \d+\n(.*)", body, re.MULTILINE)
        if name == "<cell-element>" and kind.endswith(("string", "scalar", "bool")):
            cell.append("".join(lines if kind.endswith("string") else _words(body)))
        elif name == "<cell-element>":  # Cells of matrices, or of further cells, are no list.
            found[holder] = None
        elif kind == "cell":
            holder, cell = name, []
            found[name] = cell
        elif kind.endswith("string"):
            found[name] = lines
        elif kind.endswith("matrix"):
            found[name] = None if UNREAD.search(kind) else _matrix(facts, _words(body))
    return {name: np.array(v, object) if isinstance(v, list) else v for name, v in found.items()}


def _text(content: bytes) -> str:
    """With \\n for every kind of line end."""
    return TextIOWrapper(BytesIO(content), "utf-8-sig", "replace").read()


def _words(body: str) -> list[str]:
    return re.sub(r"^#.*", "", body, flags=re.MULTILINE).replace("NA", "NaN").split()


def _matrix(facts: dict[str, str], words: list[str]) -> Any:
    values = np.array(words, float)
    if "ndims" in facts:  # The sizes come first, and then the values column by column.
        sizes, values = np.split(values, [int(facts["ndims"])])
        return values.reshape([int(size) for size in sizes], order="F")
    shape = int(facts["rows"]), int(facts["columns"])
    if "sparse" not in facts["type"]:
        return values.reshape(shape)
    from scipy.sparse import coo_array

    places = np.array([words[0::3], words[1::3]], int) - 1  # Each line is row, column and value.
    return coo_array((values[2::3], tuple(places)), shape)
