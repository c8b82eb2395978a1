"""A project's result as an ordinary data set and model, which the other pages take."""

import re

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.make import fitting
from classlab.make.learner import Trained
from classlab.make.project import Project
from classlab.runs import record
from classlab.runtime.jobs import result_of
from classlab.workspace.cards import Item
from classlab.workspace.items import Workspace


def hand_over(
    workspace: Workspace, project: str, trained: Trained, owner: str
) -> tuple[Settings, str]:
    """The settings that choose the data set, and the model's id. Neither is ever saved twice.

    The model is trained without the held-out rows, so that Evaluate can judge it on them.
    """
    lesson = trained.lesson
    name, state = lesson.project.name, f"{lesson.project.fingerprint} {bool(lesson.network)}"
    same = (i.id for i in _made(workspace, "data", project) if i.details["state"] == state)
    data = next(same, "") or workspace.add_dataset(
        name, trained.data, project=project, state=state, first_name=name
    )
    settings = lesson.settings.but(data=data)
    texts = settings.as_text()
    same = (i.id for i in _made(workspace, "models", project) if i.details["settings"] == texts)
    if not (model := next(same, "")):
        fitted = _fitted(experiment.prepare(settings, workspace).train, lesson.settings, owner)
        name += ", on pixels" * (trained.data.pictured and not settings.learnt_features)
        model = workspace.add_model(name, fitted, project=project, settings=texts, first_name=name)
    _delete_outdated(workspace, project, data)
    return settings, model


def _fitted(train: mlcore.Dataset, settings: Settings, owner: str) -> mlcore.Pipeline:
    return result_of(lambda job: fitting.run(job, fitting.fit, train, settings), owner)


def _made(workspace: Workspace, group: str, project: str) -> list[Item]:
    return [item for item in workspace.items(group) if item.details.get("project") == project]


def _delete_outdated(workspace: Workspace, project: str, latest: str) -> None:
    """A project's earlier data sets and models go, unless they were trained on or renamed."""
    wanted, models = {latest, *record.data_in_use(workspace)}, _made(workspace, "models", project)
    for data in _made(workspace, "data", project):
        items = [*(model for model in models if model.details["settings"]["data"] == data.id), data]
        if data.id not in wanted and all(i.name == i.details["first_name"] for i in items):
            for item in items:
                workspace.delete(item.id)


def file_name(project: Project, suffix: str) -> str:
    words = re.findall(r"\w+", project.name.lower())
    return f"{'-'.join(words) or 'model'}.{suffix}"
