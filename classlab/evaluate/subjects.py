"""The models that can be judged, and what is known of the rows that each learnt from."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import mlcore
from classlab.experiment.settings import Settings
from classlab.runs import naming, record
from classlab.workspace.items import Workspace
from mlcore.refusal import Refusal

EXAMPLE = "example"  # The id of a quick model that is fitted on arrival, and never saved.


@dataclass(frozen=True)
class Subject:
    """A model, and where its rows come from.

    It has `settings` only if this workspace saw it trained, and still has its data. A model file's
    own notes are not taken on trust, since the model may have learnt more since they were written.
    Without settings, it is judged on the data set `data`.
    """

    id: str
    title: str = field(compare=False)
    settings: Settings | None = None
    data: str = ""

    def shares_rows_with(self, other: "Subject") -> bool:
        if self.settings and other.settings:
            return self.settings.split() == other.settings.split()
        return not (self.settings or other.settings) and self.data == other.data


def offered(workspace: Workspace, current: Settings) -> dict[str, Subject]:
    """Every run and saved model by id, newest first, and then an example on the current data."""
    data, runs = workspace.data_titles(), record.saved(workspace)
    titles = naming.names(runs, data)
    titles |= workspace.titles("models", titles.values())
    known = {run.id: run.settings_to_repeat for run in runs}
    for item in workspace.items("models"):
        with suppress(KeyError, TypeError, Refusal):
            known[item.id] = Settings.from_text(item.details["settings"])
    known[EXAMPLE] = example = current.for_data().but(augment=False)
    titles[EXAMPLE] = f"Example: a linear model on {data.get(example.data, 'deleted data')}"
    known = {id: settings for id, settings in known.items() if settings.data in data}
    return {id: Subject(id, title, known.get(id)) for id, title in titles.items()}


def keep(workspace: Workspace, subject: Subject, model: mlcore.Pipeline) -> str:
    """Save a copy of the subject's model that has a threshold, unless that was done before."""
    assert model.threshold
    rule = f"{model.threshold.positive} from {100 * model.threshold.at:.12g}%"
    details: dict[str, object] = {"source": subject.id, "threshold": vars(model.threshold)}
    if subject.settings:
        details["settings"] = (texts := subject.settings.as_text())
        model = replace(model, notes={"settings": texts} | model.notes)
        record.reserve_data(workspace, subject.settings.data)
    for item in workspace.items("models"):
        if all(item.details.get(name) == value for name, value in details.items()):
            return item.id
    return workspace.add_model(f"{subject.title}, {rule}", model, **details)
