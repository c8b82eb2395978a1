"""The files that a student starts from."""

import ast
import json
import textwrap
from io import BytesIO

import mlcore
from mlcore.data.datasets import ASSETS
from mlcore.io.course import course_labels

CHECK = "from classlab.exercise import check\n\ncheck(exercise={number})"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def starter(number: int = 3) -> str:
    return (ASSETS / f"starter{number}.py").read_text(encoding="utf-8")


def notebook(number: int) -> str:
    """The starter with a cell for each function, then one that checks them, then its script."""
    source = starter(number)
    module, lines = ast.parse(source), source.split("\n")
    _, *definitions, script = module.body
    assert isinstance(script, ast.If)

    def text(first: ast.stmt, last: ast.stmt) -> str:
        return textwrap.dedent("\n".join(lines[first.lineno - 1 : last.end_lineno]))

    introduction = (ast.get_docstring(module) or "").replace(
        f"ex{number}.py   ", f"ex{number}.ipynb"
    )
    cells = [
        ("markdown", f"# Exercise {number}\n\n{introduction}"),
        *(("code", text(node, node)) for node in definitions),
        ("markdown", "## Check your work\n\nRun the cells above, and then this one, at any time."),
        ("code", CHECK.format(number=number)),
        ("markdown", "## Try it on the digits\n\nThis needs the data in the notebook's folder."),
        ("code", text(script.body[0], script.body[-1])),
    ]
    document = {
        "cells": [
            {"cell_type": kind, "id": f"cell-{at}", "metadata": {}, "source": content}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for at, (kind, content) in enumerate(cells)
        ],
        "metadata": {"kernelspec": KERNEL, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1) + "\n"


def data_file(digits: mlcore.Dataset) -> bytes:
    """ex3data1.mat: X, and y as a column in which the digit 0 is 10."""
    from scipy.io import savemat

    file = BytesIO()
    savemat(file, {"X": digits.X, "y": course_labels(digits.y)[:, None]}, do_compression=True)
    return file.getvalue()
