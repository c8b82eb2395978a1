"""A project's result as an ordinary data set and model, which the other pages take."""

import re

from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.make.learner import Trained
from classlab.make.project import Project
from classlab.runs import record
from classlab.workspace.items import Workspace


def hand_over(workspace: Workspace, project: str, trained: Trained) -> tuple[Settings, str]:
    """The settings that choose the data set, and the model's id.

    The model is trained without the held-out rows, so that Evaluate can judge it on them. Both take
    the place of the project's earlier ones, unless a run has used those.
    """
    settings, name = trained.lesson.settings, trained.lesson.project.name
    sets = [i.id for i in workspace.items("data") if i.details.get("project") == project]
    models = [i for i in workspace.items("models") if i.details.get("project") == project]
    state = trained.lesson.project.fingerprint + str(bool(trained.lesson.network))
    same = (i.id for i in workspace.items("data") if i.id in sets and i.details["state"] == state)
    data = next(same, "") or workspace.add_dataset(name, trained.data, project=project, state=state)
    settings = settings.but(data=data)
    texts = settings.as_text()
    model = next((item.id for item in models if item.details["settings"] == texts), "")
    if not model:
        rows = experiment.prepare(settings, workspace)
        fitted = rows.pipeline(settings.make_model().fit(rows.X, rows.y))
        on_pixels = trained.data.pictured and not settings.learnt_features
        title = f"{name}, on pixels" if on_pixels else name
        model = workspace.add_model(title, fitted, project=project, settings=texts)
    for outdated in set(sets) - {data} - record.data_in_use(workspace):
        for item in models:
            if item.details["settings"]["data"] == outdated:
                workspace.delete(item.id)
        workspace.delete(outdated)
    return settings, model


def file_name(project: Project, suffix: str) -> str:
    words = re.findall(r"\w+", project.name.lower())
    return f"{'-'.join(words) or 'model'}.{suffix}"
