"""The figures in a real kernel, as a notebook that is then saved."""

import os
import sys
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

CELLS = {
    "import mlcore; iris = mlcore.load_iris(); iris": None,
    "from classlab.notebook import draw, draw_boundary, draw_history; iris": "150 rows, 4 features",
    "tree = mlcore.DecisionTree(max_depth=2); tree": "not trained yet",
    "tree.fit(iris.X, iris.y)": "The tree",
    "mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(iris)": "setosa",
    "mlcore.text_set(['<i>a</i> b', 'c d'], ['x', 'y'])": "&lt;i&gt;a&lt;/i&gt;",
    "draw(tree, iris)": "96.00%",
    "display(draw_boundary(tree, iris))": "Decision regions",
    "draw_history(mlcore.train(mlcore.Softmax(), iris.X, iris.y))": "Loss at each epoch",
    "mlcore.Pipeline(None, object())": None,
    "import sys; assert not {'streamlit', 'pandas', 'sklearn'} & set(sys.modules); 1": None,
}


def test_things_draw_themselves_at_the_end_of_a_cell(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])
    kernel = AsyncKernelManager(ip="127.0.0.1", shutdown_wait_time=1)
    NotebookClient(notebook, kernel, startup_timeout=300).execute(cleanup_kc=True)
    saved = nbformat.reads(nbformat.writes(notebook), 4)
    for cell, expected in zip(saved.cells, CELLS.values(), strict=True):
        [output] = cell.outputs
        assert output.data["text/plain"]
        assert expected in output.data["text/html"] if expected else "text/html" not in output.data
