"""All the findings, as sections of an HTML report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any

from markupsafe import Markup

from classlab.catalog.measures import DEFAULT_MEASURE
from classlab.evaluate import costs, groups, importance, rewording, what_if
from classlab.evaluate.judged import Judged, Progress, stage, unwatched
from classlab.evaluate.views import calibration, features, overview, pictures, threshold
from classlab.evaluate.views import costs as cost_view
from classlab.evaluate.views import groups as group_view
from classlab.figures import matrix
from classlab.figures.templates import render
from mlcore.data.datasets import ASSETS
from mlcore.refusal import Refusal

MOST_SPLITS = 4
TOO_SLOW = "This takes a while for this model. The report from the Evaluate page has it."


@dataclass(frozen=True)
class Choices:
    """What was chosen on the page. None is what the page starts with."""

    k: int | None = None
    prices: costs.Prices = field(default_factory=costs.Prices)
    measure: str = DEFAULT_MEASURE
    column: int | None = None
    row: int | None = None
    explained: int | None = None  # The class whose probability is shared out for that row.
    changes: tuple[tuple[int, Any], ...] = ()


def sections(
    models: Mapping[str, Judged],
    choices: Choices,
    progress: Progress = unwatched,
    patience: float = inf,
) -> dict[str, Markup]:
    """HTML by heading, for the first model. A part of over `patience` seconds is left out."""
    judged = next(iter(models.values()))
    k = judged.usual_positive if choices.k is None else choices.k
    row = what_if.usual_row(judged, k) if choices.row is None else choices.row
    columns = sorted(groups.ways_to_split(judged), key=lambda column: column != choices.column)

    def confusion() -> Markup:
        counts = matrix.confusion(judged.confusion, judged.names, clickable=False)
        return counts + overview.per_class(judged)

    def line() -> Markup:
        script = (ASSETS / "threshold.js").read_text(encoding="utf-8")
        return render("evaluate/alone.html", script=script, table=threshold.figure(models, k))

    def cheapest() -> Markup:
        if costs.fit_seconds(judged) > patience:
            raise Refusal(TOO_SLOW)
        validation = costs.validate(judged, stage(progress, 0, 3))
        return cost_view.figure(costs.advise(judged, validation, k, choices.prices))

    def matters() -> Markup:
        if judged.inputs.pictured:
            if patience < inf:
                raise Refusal(TOO_SLOW)
            return pictures.overall(judged, stage(progress, 1, 3))
        if importance.seconds(judged) > patience:
            raise Refusal(TOO_SLOW)
        found = importance.importance(judged, choices.measure, stage(progress, 1, 3))
        return features.importance(judged, found)

    def one_row() -> Markup:
        if judged.inputs.messages:
            return rewording.figure(judged, row, dict(choices.changes))
        usual = what_if.usual_class(judged, row, k)
        about = usual if choices.explained is None else choices.explained
        if judged.inputs.pictured:
            return pictures.one(judged, row, about)
        found = what_if.what_if(judged, row, about, dict(choices.changes), stage(progress, 2, 3))
        return features.shares(judged, found)

    def split() -> Markup:
        pairs = ((column, rate) for column in columns[:MOST_SPLITS] for rate in group_view.RATES)
        shown = (pair for pair in pairs if pair[0] != groups.LABEL or pair[1] == "accuracy")
        return Markup().join(group_view.figure(judged, column, k, rate) for column, rate in shown)

    parts: dict[str, Callable[[], Markup]] = {
        "Is it any good?": lambda: overview.headline(judged, k),
        f"Confusion on {judged.on}": confusion,
        "Threshold": line,
        "Costs": cheapest,
        "Calibration": lambda: calibration.figure(judged, k),
        "What matters": matters,
        "One row": one_row,
        "The most confident mistakes": lambda: overview.surest_mistakes(judged),
        "Results by group": split,
    }
    return {heading: _or_why_not(part) for heading, part in parts.items()}


def _or_why_not(part: Callable[[], Markup]) -> Markup:
    try:
        return part()
    except Refusal as refusal:
        return Markup("<p>{}</p>").format(str(refusal))
