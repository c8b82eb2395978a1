"""Findings that may take a while. Each is worked out in the background, and then remembered."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from classlab.evaluate.judged import Judged, judge
from classlab.evaluate.subjects import Subject
from classlab.evaluate.views.threshold import MOST_OVERLAID
from classlab.ui.common import session
from classlab.ui.common.task import Task
from mlcore.refusal import Refusal

T = TypeVar("T")
GLANCE = 0.4  # Seconds that the page waits for a result before it shows progress instead.
MOST_KEPT = MOST_OVERLAID + 2  # Results of one kind.


def _shelves() -> dict[str, dict[Hashable, Task[Any]]]:
    """This tab's tasks by kind, each with the latest last."""
    return st.session_state.setdefault("evaluate_tasks", {})


def result(kind: str, key: Hashable, work: Callable[[Task[T]], T], doing: str) -> T | None:
    """What `work` returns or, until it has, None and a progress bar that says `doing`."""
    tasks = _shelves().setdefault(kind, {})
    task = tasks.pop(key, None)
    if not task or not (task.job.running or task.job.results or task.job.error):
        for other in [other for other in tasks if tasks[other].job.running]:
            tasks.pop(other).job.cancel()
        task = Task(work)
        task.job.wait(GLANCE)
    running = task.job.running
    if task.job.error:
        raise Refusal(task.job.error)
    tasks[key] = task
    if len(tasks) > MOST_KEPT:
        del tasks[next(iter(tasks))]
    if task.job.results:
        return task.job.results[0]
    task.show_progress(doing, running)
    return None


def judged(subject: Subject) -> Judged | None:
    workspace = session.workspace()
    return result(
        "judged",
        subject,
        lambda task: judge(subject, workspace, task.compute),
        "Getting the model's answers…",
    )


def turn_to(subject: Subject) -> None:
    """Give up, and forget, the findings about any other model."""
    if st.session_state.get("evaluate_tasks_for") != subject:
        st.session_state.evaluate_tasks_for = subject
        for kind in _shelves().keys() - {"judged", "suitable"}:
            for task in _shelves().pop(kind).values():
                task.job.cancel()
