"""Training that nobody watches, to see what some settings would give."""

from collections.abc import Callable

import mlcore
from classlab.experiment.rows import Experiment
from classlab.experiment.settings import Settings
from mlcore.arrays import Array
from mlcore.schedule import Schedule

TOL = 1e-3  # Accuracy settles long before the last digits of the cost do.


def fitted(
    settings: Settings, rows: Experiment, start: Array | None, stop: Callable[[], bool]
) -> mlcore.Model:
    """The trained model. It may raise `Diverged` or, once `stop()` is true, `Stopped`."""
    model, schedule = settings.make_model(), Schedule(start, watched=False, stop=stop)
    rows.check_room(model)
    if isinstance(model, mlcore.Classifier):
        model.tol, schedule.last = TOL, settings.epochs
    for _ in model.learn(model.begin(rows.X, rows.y, None), schedule):
        schedule.check_stop()
    return model
