"""A model as the Train page would make it, so that a lesson and the lab show the same numbers."""

from functools import cache, cached_property

from markupsafe import Markup

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.boundary import Plane
from classlab.lessons.lesson import Lab
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore


@cache
def rows_of(settings: Settings) -> experiment.Experiment:
    """The split and prepared rows of built-in data."""
    if settings != (shared := settings.for_data()):
        return rows_of(shared)
    data = experiment.load(settings, Workspace(MemoryStore()))
    return experiment.split_and_prepare(data, settings)


@cache
def plane_of(rows: experiment.Experiment, axes: tuple[int, int] = (0, 1)) -> Plane:
    return Plane(rows.train, rows.held, axes)


class Trained:
    """The rows, the model and the figures that follow from some settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.rows = settings, rows_of(settings)
        self.model = settings.make_model().fit(self.rows.X, self.rows.y)
        self.pipeline: mlcore.Pipeline = self.rows.pipeline(self.model)
        self.figures = experiment.measure(self.model, self.rows)
        self.training, self.held_out = self.figures.accuracy, self.figures.held_accuracy or 0.0

    @property
    def plane(self) -> Plane:
        return plane_of(self.rows)

    @cached_property
    def boundary(self) -> Markup:
        """Its regions over the first two features, under the examples."""
        return self.plane.of(self.pipeline)

    def scores(self, noun: str = "points") -> Markup:
        """Both accuracies, as large figures."""
        return text.headline(
            (text.percent(self.training), f"on {len(self.rows.y)} training {noun}"),
            (text.percent(self.held_out), f"on {len(self.rows.held.y)} held-out {noun}"),
        )

    def lab(self, button: str) -> Lab:
        return Lab(button, self.settings, text.percent(self.held_out), "on the held-out rows")


trained = cache(Trained)
