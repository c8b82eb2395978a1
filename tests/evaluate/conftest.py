import numpy as np
import pytest

import mlcore
from classlab.evaluate import judged, subjects
from classlab.experiment import Settings
from classlab.runs.live import Training
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore


@pytest.fixture
def workspace(home):
    return Workspace(FolderStore(home))


@pytest.fixture(scope="session")
def patients():
    """One in ten is ill. Age and ward matter, height does not, and some heights are missing."""
    rng = np.random.default_rng(0)
    age, ward = rng.integers(20, 90, 600), rng.integers(3, size=600)
    height = np.where(rng.random(600) < 0.1, np.nan, rng.normal(170, 10, 600))
    risk = (age - 55) / 10 + 1.5 * (ward == 2) + rng.logistic(size=600)
    X, ill = np.column_stack([ward, age, height]), (risk > np.quantile(risk, 0.9)).astype(int)
    wards = {"ward": ("east", "<b>west</b>", "north")}
    return mlcore.Dataset(X, 1 - ill, ("<i>ill</i>", "well"), ("ward", "age", "height"), wards)


@pytest.fixture
def on_patients(workspace, patients):
    return Settings(data=workspace.add_dataset("patients", patients))


@pytest.fixture
def run_of(workspace):
    """Trains and saves a run, and gives it as a subject."""

    def run_of(settings):
        training = Training(settings, workspace, paced=False, wanted=lambda: True)
        training.job.wait()
        assert not training.job.error
        return subjects.offered(workspace, settings)[training.run.id]

    return run_of


@pytest.fixture
def judge(workspace):
    return lambda subject: judged.judge(subject, workspace)
