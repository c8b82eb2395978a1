"""A notebook earns what it would if its cells were run in Jupyter."""

import json
from textwrap import indent

import pytest

from classlab.exercise import Status, check

IMPORTS = "import numpy as np\nONE = 1"
SIGMOID = "def sigmoid(z):\n    return ONE / (1 + np.exp(-z))\n"
OLD = "def sigmoid(z):\n    return z\n"


@pytest.fixture
def notebook(tmp_path):
    def notebook(*cells):
        content = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
        (tmp_path / "my_ex3.ipynb").write_text(json.dumps(content))
        return check(tmp_path / "my_ex3.ipynb")

    return notebook


@pytest.mark.parametrize(
    "cells",
    [
        (SIGMOID, f"%%script false --no-raise-error\n{OLD}"),
        (SIGMOID, f"%%markdown\n{OLD}"),
        (SIGMOID, f"%%writefile first_try.txt\n{OLD}"),
        (SIGMOID, f"%%writefile first_try.py\n{OLD}"),
        (OLD, f"%%writefile mine.py\n{SIGMOID}", "from mine import *"),
        (SIGMOID, 'def sigmoid(z):\n    """The logistic function."""\n    pass\n'),
        (OLD, f"%%time\n{SIGMOID}"),
        (SIGMOID.replace("    return", "    display(z)\n    return"),),
        (indent(SIGMOID, "  "),),
        (">>> " + SIGMOID.replace("\n", "\n... "),),
    ],
)
def test_cells_count_as_they_do_in_jupyter(notebook, cells):
    assert notebook(IMPORTS, *cells).passed


def test_a_slip_among_the_imports_is_named_and_costs_no_function(notebook):
    report = notebook(f"{IMPORTS}\nimport matplotlib.pyplot as", SIGMOID)
    assert report.verdicts["sigmoid"].status == Status.RIGHT
    assert "cell 1, line 3" in report.trouble and not report.passed


@pytest.mark.parametrize("timed", ["%time g = 1 + np.exp(-z)", "g = %time 1 + np.exp(-z)"])
def test_a_timed_statement_counts(notebook, timed):
    report = notebook(
        "import numpy as np\n%time ONE = 1", f"def sigmoid(z):\n    {timed}\n    return ONE / g"
    )
    assert report.verdicts["sigmoid"].status == Status.RIGHT


def test_a_function_in_a_cell_of_text_is_pointed_out(tmp_path):
    cells = [{"cell_type": "markdown", "source": "def sigmoid(z):\n    return z"}]
    (tmp_path / "ex3.ipynb").write_text(json.dumps({"cells": cells}))
    assert "cell 1:\nIt is a cell of text" in check(tmp_path / "ex3.ipynb").trouble
