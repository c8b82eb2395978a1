"""A run or a comparison as one HTML file that needs no network."""

from collections.abc import Sequence
from html import escape

import mlcore
from classlab.compare import views as compare_views
from classlab.compare.comparison import Comparison
from classlab.compare.entries import Choice
from classlab.experiment import Experiment
from classlab.experiment.settings import DATA_NAMES, TITLES, Settings
from classlab.export import script
from classlab.figures import matrix, text
from classlab.figures.boundary import best_axes, plane
from classlab.figures.charts import Line
from classlab.figures.templates import render
from classlab.runs import views
from classlab.runs.diagnosis import diagnose
from classlab.runs.record import Run
from mlcore.arrays import Array
from mlcore.data.datasets import ASSETS


def of_run(title: str, data: str, run: Run, model: mlcore.Pipeline, rows: Experiment) -> str:
    verdict, (examples, X) = diagnose(run), rows.judged
    counts = _counts(rows, model.model.predict(X))
    headline = views.headline(run, run.history[-1])
    caption, picture = views.weights(model)
    confusion = matrix.confusion(counts, examples.class_names, clickable=False)
    sections = {
        verdict.verdict: f"{headline}<p>{escape(verdict.sentence)}</p>",
        "Loss": _chart(views.curves(run, "loss"), "Epoch", "Loss", first=True),
        "Accuracy": _chart(views.curves(run, "accuracy"), "Epoch", "Accuracy"),
        caption: picture,
        f"Confusion on {rows.judged_on}": confusion + views.per_class(counts, examples.class_names),
    }
    if not run.images:
        area = plane(rows.train, rows.held, best_axes(rows.train))
        sections["Decision boundary"] = area.of(model) + area.legend()
    sections["Settings"] = _settings(run.settings_to_repeat, data, list(TITLES))
    sections["In Python"] = f"<pre>{escape(script.python(run))}</pre>"
    sections["Epochs"] = views.epochs(run.history)
    return _page(title, sections)


def of_comparison(data: str, comparison: Comparison, choices: Sequence[Choice]) -> str:
    rows, scores = comparison.rows, comparison.done(choices)
    names = rows.train.class_names
    matrices = (
        f"<h3>{escape(choice.title)}</h3>"
        + matrix.confusion(_counts(rows, score.predicted), names, clickable=False)
        for choice, score in scores.items()
    )
    dots = compare_views.against_time(scores)
    sections = {
        "Results": compare_views.table(comparison, choices),
        "Accuracy against time": _chart(dots, "Seconds to fit", "Accuracy", first=True, log_x=True),
    }
    if not rows.train.images:
        axes = best_axes(rows.train)
        sections["Decision boundaries"] = compare_views.boundaries(rows, scores, axes)
    sections[f"Confusion on {rows.judged_on}"] = "".join(matrices)
    sections["Settings"] = _settings(comparison.settings, data, DATA_NAMES)
    return _page(f"Models on {data}", sections)


def _counts(rows: Experiment, predicted: Array) -> Array:
    return mlcore.confusion(rows.judged[0].y, predicted, len(rows.train.class_names))


def _settings(settings: Settings, data: str, names: list[str]) -> str:
    texts = settings.as_text() | {"data": data}
    used = (name for name in names if name not in settings.ignored() and texts[name])
    return text.table(["Setting", "Value"], ([TITLES[name], texts[name]] for name in used))


def _chart(lines: Sequence[Line], x: str, y: str, first: bool = False, log_x: bool = False) -> str:
    """The first chart of a page carries Plotly's script for all of them."""
    import plotly.graph_objects as go

    traces = [
        go.Scatter(
            x=list(line.x),
            y=list(line.y),
            name=escape(line.name, quote=False),
            mode="markers" if line.dots else "lines",
            line={"color": line.colour, "dash": "dash" if line.dashed else "solid"},
            marker={"size": 12},
        )
        for line in lines
    ]
    layout = {"template": "simple_white", "height": 360, "margin": {"t": 10}}
    layout |= {"xaxis": {"title": x, "type": "log" if log_x else "linear"}, "yaxis": {"title": y}}
    return go.Figure(traces, layout).to_html(
        include_plotlyjs=first, full_html=False, config={"displayModeBar": False}
    )


def _page(title: str, sections: dict[str, str]) -> str:
    """The sections are HTML already, under headings that are text."""
    style = (ASSETS / "figures.css").read_text(encoding="utf-8")
    return render("export/report.html", title=title, style=style, sections=sections)
