import pytest

from classlab.runs.live import Training
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore


@pytest.fixture
def workspace(home):
    return Workspace(FolderStore(home))


@pytest.fixture
def trained(workspace):
    """Trains at full speed, to the end."""

    def trained(settings):
        training = Training(settings, workspace, paced=False, wanted=lambda: True)
        training.job.wait()
        assert not training.job.error
        return training

    return trained
