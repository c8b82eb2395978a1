"""A model as the Train page would make it, so that a lesson and the lab show the same numbers."""

from functools import cache, cached_property

from markupsafe import Markup

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.boundary import Plane
from classlab.lessons.lesson import Lab, OwnData
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore


@cache
def _prepared(settings: Settings, own: OwnData | None) -> experiment.Experiment:
    data = own.data if own else experiment.load(settings, Workspace(MemoryStore()))
    return experiment.split_and_prepare(data, settings)


def rows_of(settings: Settings, own: OwnData | None = None) -> experiment.Experiment:
    """The split and prepared rows of built-in data, or of a lesson's own."""
    return _prepared(settings.for_data(), own)


@cache
def plane_of(rows: experiment.Experiment, axes: tuple[int, int] = (0, 1)) -> Plane:
    return Plane(rows.train, rows.held, axes)


class Trained:
    """The rows, the model and the figures that follow from some settings."""

    def __init__(self, settings: Settings, own: OwnData | None = None) -> None:
        self.settings, self.own, self.rows = settings, own, rows_of(settings, own)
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
        figure = text.percent(self.held_out)
        return Lab(button, self.settings, figure, "on the held-out rows", own=self.own)


trained = cache(Trained)
