"""Every model that can read a drawing: pretrained, from the workspace, and scikit-learn's."""

from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import mlcore
from classlab import catalog, experiment
from classlab.compare.calibration import with_probabilities
from classlab.compare.entries import Choice, entries
from classlab.runs import naming, record
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace
from mlcore.data.pipeline import core_of

LONGEST_FIT = 10  # Seconds. A peer that would take longer on the digits is left out.


class FittedPeer(NamedTuple):
    """One of scikit-learn's models, fitted to the course's digits."""

    title: str
    model: Any
    mnist_accuracy: float


def titles(workspace: Workspace) -> dict[str, str]:
    """Our digit models by id: the pretrained ones, then runs and saved models, newest first."""
    found = {name: f"{title} (pretrained)" for name, title in catalog.PRETRAINED_TITLES.items()}
    runs = [run for run in record.saved(workspace) if run.digits and run.outcome != "diverged"]
    found |= naming.names(runs, workspace.data_titles())
    digits = {item.id for item in workspace.items("models") if item.details.get("digits")}
    saved = workspace.titles("models", found.values())
    return found | {id: title for id, title in saved.items() if id in digits}


def model(id: str, workspace: Workspace) -> mlcore.Classifier:
    """The model that `titles` lists under this id, with the digits as its classes."""
    if id in catalog.PRETRAINED_TITLES:
        return catalog.pretrained(id)
    saved = workspace.model(id)
    bare = copy(core_of(saved))
    bare.classes_ = saved.classes_.astype(int)
    return bare


def rows_of(id: str, workspace: Workspace) -> experiment.Experiment | None:
    """The rows of the run with this id, if it is a run and its data set is still there."""
    for run in record.saved(workspace):
        if run.id == id and run.settings.data in workspace.data_titles():
            return experiment.prepare(run.settings, workspace)
    return None


def training_digits(id: str, workspace: Workspace) -> tuple[str, mlcore.Dataset]:
    """The real digits that a model learnt from, and a name for them. If unknown, the course's."""
    if id == "reader":
        return "MNIST", catalog.mnist_parts()[0]
    if rows := rows_of(id, workspace):
        return "its training rows", rows.train
    return "the course's set", catalog.built_in("digits")


@cache
def peers() -> Job[FittedPeer]:
    """scikit-learn's models, fitted to the course's digits in the background on first use."""

    def work(job: Job[FittedPeer]) -> Iterator[FittedPeer]:
        course = catalog.built_in("digits")
        size = *course.X.shape, len(course.class_names)
        theirs = (
            id for id, e in entries().items() if "scikit-learn" in e.sides and e.suits(course)
        )
        for seconds, id in sorted((Choice.of(id).seconds(*size), id) for id in theirs):
            if seconds < LONGEST_FIT:
                yield pool.shared().fit(job, seconds, _fit, id)

    return Job(work)


def _fit(id: str) -> FittedPeer:
    course, test = catalog.built_in("digits"), mlcore.load_mnist("test")
    choice, X, y = Choice.of(id), course.X.astype(np.float32), course.y
    peer = with_probabilities(choice.call(X, y, seed=0).build().fit(X, y), X, y)
    title = f"{choice.entry.title} (scikit-learn)"
    return FittedPeer(title, peer, mlcore.accuracy(test.y, peer.predict(test.X)))
