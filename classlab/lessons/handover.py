"""A lesson's own data on its way into a workspace."""

from hashlib import sha256

from classlab.experiment.settings import Settings
from classlab.lessons.lesson import Lab
from classlab.workspace.items import Workspace


def settings_in(workspace: Workspace, lab: Lab) -> Settings:
    """The lab's settings for this workspace, which gains any own data only the first time."""
    if not lab.own:
        return lab.settings
    name, data = lab.own
    texts = repr([list(known) for known in data.categories.values()]).encode()
    content = sha256(data.X.tobytes() + data.y.tobytes() + texts).hexdigest()
    known = (item.id for item in workspace.items("data") if item.details.get("content") == content)
    id = next(known, None) or workspace.add_dataset(name, data, content=content)
    return lab.settings.but(data=id)
