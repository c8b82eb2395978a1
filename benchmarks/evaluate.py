"""Evaluate: permutation importance beside scikit-learn's, and dragging the threshold."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlcore
from benchmarks import browser
from benchmarks.measure import Row, best, duration, versus
from classlab import experiment
from classlab.evaluate import importance, judged
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore

PEERS = {
    "one-vs-all": LogisticRegression,
    "network": partial(MLPClassifier, (128,), max_iter=20, tol=1, n_iter_no_change=5),
    "knn": KNeighborsClassifier,
    "bayes": GaussianNB,
    "tree": DecisionTreeClassifier,
    "forest": RandomForestClassifier,
    "svm": SVC,
}
SIZES = (  # Rows, of which a fifth are held out; features; and models.
    (2500, 10, list(PEERS)),
    (11_000, 6, ["knn", "forest"]),
    (100_000, 20, ["one-vs-all", "bayes", "tree"]),
)
MOVES = 100
# Counts the frames in which the count of cleared rows differs from the frame before.
COUNT_REPAINTS = """() => {
  const count = document.querySelector('[data-text="cleared0"]');
  let last = count.textContent;
  window.repaints = 0;
  const frame = () => {
    if (count.textContent !== last) window.repaints++;
    last = count.textContent;
    requestAnimationFrame(frame);
  };
  frame();
}"""


def table(m: int, n: int) -> mlcore.Dataset:
    X, y = make_classification(m, n, n_informative=n // 2, weights=[0.8], random_state=0)
    return mlcore.Dataset(X, y, ("no", "yes"), tuple(f"x{j}" for j in range(n)))


def scikit_learns(model: Any, rows: experiment.Experiment) -> Any:
    """Its rows are already prepared, which is the fastest way to ask it."""
    found = permutation_importance(
        model, rows.X_held, rows.held.y, scoring="balanced_accuracy", random_state=0
    )
    return found.importances


def importances() -> Iterator[Row]:
    for m, n, models in SIZES:
        data = table(m, n)
        for name in models:
            settings = experiment.Settings().but(model=name).recommended(m)
            rows = experiment.split_and_prepare(data, settings)
            model = judged.fit(settings, rows, judged.unwatched)
            ours = partial(importance.importance, judged.of_run(model, settings, rows))
            theirs = partial(scikit_learns, PEERS[name]().fit(rows.X, rows.y), rows)
            case = f"Importance, {settings.kind.title}, {len(rows.held.y):,} × {n}"
            row = versus(case, best(ours, 3), best(theirs, 3), "scikit-learn", 2)
            same = np.allclose(ours().falls, scikit_learns(model.model, rows))
            measured = f"{row.measured}, {'the same' if same else 'other'} values"
            yield row._replace(measured=measured, met=row.met and same)


def dragging() -> Iterator[Row]:
    with TemporaryDirectory() as home:
        data = Workspace(FolderStore(Path(home))).add_dataset("Large", table(200_000, 6))
        with browser.serve(Path(home)) as server, browser.chromium() as chromium:
            page = browser.open_page(chromium, f"{server.url}/evaluate?data={data}&held_out=0.5")
            page.get_by_text("100,000 held-out rows").wait_for(timeout=90_000)
            box = page.get_by_role("slider", name="Threshold").bounding_box()
            assert box
            page.evaluate(COUNT_REPAINTS)
            page.mouse.move(box["x"] + 0.1 * box["width"], y := box["y"] + box["height"] / 2)
            page.mouse.down()
            began = perf_counter()
            page.mouse.move(box["x"] + 0.6 * box["width"], y, steps=MOVES)
            seconds, repaints = perf_counter() - began, page.evaluate("repaints")
    measured = f"{repaints / seconds:.0f} a second ({repaints} in {duration(seconds)})"
    case = "Repaints while dragging, 100,000 held-out rows"
    yield Row(case, measured, "20 a second", repaints / seconds >= 20)


def cases() -> Iterator[Row]:
    yield from importances()
    yield from dragging()
