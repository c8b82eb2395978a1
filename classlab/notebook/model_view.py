"""A model in a notebook: on its own, at work on some rows, or as a boundary."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.experiment import Experiment, sample
from classlab.figures import matrix, text
from classlab.figures.boundary import Plane, best_axes
from classlab.inside import page
from classlab.inside.subject import Focus, Panel, Subject, suited
from classlab.notebook import given
from classlab.notebook.figure import Figure, figure, panels, paragraph
from classlab.notebook.given import AnyModel, Rows
from classlab.runs.replay import Answers
from classlab.runs.views import BASELINE
from mlcore.arrays import Array, written_out
from mlcore.refusal import Refusal, choice

MOST_SCORED = 5000  # Rows of each side.
CHECKED = 20  # Of the rows that a model keeps, to tell whether it was fitted to those given.
HINT = "For its score and its workings, give it rows: draw(model, train, held)."
UNTRAINED = "It is not trained yet: call fit first."


def alone(model: AnyModel) -> Figure:
    """What a model has learnt, as far as that can be shown without its data."""
    core = given.core(model)
    if not core.__sklearn_is_fitted__():
        return figure(f"{_title(core)}, not trained", _heading(core), paragraph(UNTRAINED))
    pipeline, rows = given.without_rows(model)
    family, subject = page.family(pipeline), Subject(pipeline, rows)
    shown = []
    if family and subject.images and hasattr(family, "glance"):
        title, picture = family.glance(pipeline)
        shown = [Panel("What it learnt", title, picture)]
    elif family and hasattr(family, "learnt"):
        shown = [family.learnt(Focus(subject, 0, clickable=False))]
    sizes = text.count(core.n_features_in_, "input"), len(core.classes_)
    about = paragraph("It is trained, with {} and {:,} classes. ".format(*sizes) + HINT)
    return figure(_title(core), _heading(core), about, panels(shown))


def at_work(model: AnyModel, train: Rows, held: Rows | None) -> Figure:
    """Its accuracies, its confusion matrix, and its workings for its first mistake."""
    pipeline, rows = given.fitted(model, train, held)
    if not _was_fitted_to(pipeline.model, rows):
        raise Refusal(
            "This model keeps its training rows, and these are others: give those first, as in "
            "draw(model, train, held)."
        )
    data, X = rows.judged
    answers = _answers(pipeline, X, "rows given" if held is None else "held-out rows")
    counts = mlcore.confusion(data.y[answers.places], answers.said, len(data.class_names))
    scores = [(text.percent(counts.trace() / counts.sum()), f"on {answers.on}")]
    if held is not None:
        places, said, on = _answers(pipeline, rows.X, "training rows")
        scores.insert(0, (text.percent(mlcore.accuracy(rows.y[places], said)), f"on {on}"))
    grid = matrix.confusion(counts, data.class_names, clickable=False)
    shown = [Panel("The confusion matrix", f"Its answers for {answers.on}.", grid)]
    subject = Subject(pipeline, rows, answers)
    workings = page.for_report(subject, rows.judged_on * (data.row_numbers is None))
    if not workings and subject.has_plane:
        shown.append(Panel("The decision boundary", "", _boundary(pipeline, rows, None)))
    caveat = "These figures follow its threshold. The workings below show the likeliest class."
    return figure(
        f"{_title(pipeline.model)}, {' '.join(scores[-1])}",
        _heading(pipeline.model),
        text.headline(*scores, (text.percent(rows.baseline), BASELINE)),
        panels(shown),
        paragraph(caveat) if pipeline.threshold else "",
        workings or "",
    )


def draw_boundary(
    model: AnyModel,
    train: Rows,
    held: Rows | None = None,
    axes: Sequence[int | str] | None = None,
) -> Figure:
    """A model's regions over two features, which `axes` gives by name or by number.

    By default they are the two that tell the classes apart best.
    """
    pipeline, rows = given.fitted(model, train, held)
    if rows.train.holds != "table":
        raise Refusal(
            f"A boundary needs a table's columns for its axes, and these rows hold "
            f"{rows.train.holds}: use draw(model, train, held) instead."
        )
    caveat = "The colours show the likeliest class, and ignore the model's threshold."
    return figure(
        f"{_title(pipeline.model)}, its decision boundary",
        _boundary(pipeline, rows, axes),
        paragraph(caveat) if pipeline.threshold else "",
    )


def _boundary(
    pipeline: mlcore.Pipeline, rows: Experiment, axes: Sequence[int | str] | None
) -> Markup:
    names = rows.train.feature_names
    if axes is None:
        axes = best_axes(rows.train)
    if isinstance(axes, str) or len(axes) != 2:
        raise Refusal("Give two axes, by name or by number, as in axes=(0, 2).")
    across, up = (_column(axis, names) for axis in axes)
    plane = Plane(rows.train, rows.held, (across, up))
    if _was_fitted_to(pipeline.model, rows):
        return page.boundary(pipeline, plane) + plane.legend()
    return suited(plane, pipeline).of(pipeline) + plane.legend()


def _column(axis: int | str, names: Sequence[str]) -> int:
    if isinstance(axis, str):
        return names.index(choice("An axis", axis, names))
    if axis not in range(len(names)):
        raise Refusal(f"An axis is a feature's name, or its number from 0 to {len(names) - 1}.")
    return int(axis)


def _answers(pipeline: mlcore.Pipeline, X: Array, noun: str) -> Answers:
    m = X.shape[0]
    places = np.sort(np.arange(m)[sample(m, MOST_SCORED)])
    said = pipeline.model.classes_[pipeline.choose(pipeline.model.class_scores(X[places]))]
    some = f"a sample of {len(places):,} of the " * (len(places) < m)
    return Answers(places, said, f"{some}{m:,} {noun}")


def _was_fitted_to(model: mlcore.Model, rows: Experiment) -> bool:
    """False if the model points at training rows by number, and these are not those rows."""
    if isinstance(model, mlcore.SVM):
        kept, places = model.support_vectors_, model.support_
    elif isinstance(model, mlcore.KNeighbors):
        kept, places = model.X_, np.arange(len(model.y_))
    else:
        return True
    some = sample(len(places), CHECKED)
    return places.max() < len(rows.y) and np.allclose(
        written_out(kept[some]), written_out(rows.X[places[some]]), rtol=1e-4, atol=1e-6
    )


def _title(model: mlcore.Model) -> str:
    kind = catalog.kind_of(model)
    return kind.title if kind and kind.model is type(model) else type(model).__name__


def _heading(model: mlcore.Model) -> Markup:
    """Its name, and the keywords that are not at their defaults."""
    usual = {field.name: field.default for field in model.__dataclass_fields__.values()}
    chosen = (f"{k}={v!r}" for k, v in model.get_params().items() if repr(v) != repr(usual[k]))
    return paragraph(f"{type(model).__name__}({', '.join(chosen)})", lead=f"{_title(model)}.")
