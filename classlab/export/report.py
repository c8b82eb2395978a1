"""A run or a comparison as one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from markupsafe import Markup, escape

import mlcore
from classlab.catalog.measures import MEASURES
from classlab.compare import views as compare_views
from classlab.compare.comparison import Comparison
from classlab.compare.entries import Choice
from classlab.diagnosis import causes
from classlab.diagnosis.verdicts import verdict
from classlab.evaluate import judged
from classlab.evaluate import report as findings
from classlab.experiment import Experiment
from classlab.experiment.settings import DATA_NAMES, Settings
from classlab.export import script
from classlab.figures import matrix, text
from classlab.figures.boundary import best_axes, plane
from classlab.figures.charts import Line
from classlab.figures.templates import render, styles
from classlab.inside.page import for_report
from classlab.inside.subject import Subject
from classlab.runs import replay, views
from classlab.runs.record import Run
from mlcore.arrays import Array
from mlcore.refusal import Refusal

PATIENCE = 3  # Seconds that a finding may take in a run's report, which shows no progress.
DASHES = {"solid": "solid", "dashed": "dash", "dotted": "dot"}  # As Plotly names them.


def of_run(
    title: str,
    data: str,
    run: Run,
    model: mlcore.Pipeline,
    rows: Experiment,
    kept_answers: Array | None = None,
) -> str:
    run = replace(run, baseline=rows.baseline)
    last, settings = run.history[-1], run.settings_to_repeat
    answers = replay.answers(run, last, model, rows, kept_answers)
    found = verdict(run, causes.find(run, rows.train), rows, answers)
    paragraphs = filter(None, [found.sentence, found.evidence, run.settings.kind.summary])
    summary = Markup("").join(Markup("<p>{}</p>").format(words) for words in paragraphs)
    sections: dict[str, str] = {found.title: views.headline(run, last) + summary}
    axis = views.step_axis(run)
    for at, (figure, name) in enumerate(views.charted(run).items()):
        sections[name] = _chart(views.curves(run, figure), axis.title, name, at == 0, axis.log)
    with suppress(Refusal):  # A run that diverged has no answers to judge.
        models = {title: judged.of_run(model, settings, rows)}
        sections |= findings.sections(models, findings.Choices(), patience=PATIENCE)
    if workings := for_report(Subject(model, rows, answers)):
        sections["Inside the model"] = workings
    elif run.holds == "table":
        area = plane(rows.train, rows.held, best_axes(rows.train))
        sections["Decision boundary"] = area.of(model) + area.legend()
    used = [name for name in settings.offered if name not in settings.unused_on(run.holds)]
    sections["Settings"] = _settings(settings, data, used, rows)
    sections["In Python"] = render("export/script.html", script=script.python(run))
    sections["Step by step"] = views.step_table(run, run.history)
    return _page(title, sections)


def of_evaluation(
    title: str,
    models: Mapping[str, judged.Judged],
    choices: findings.Choices,
    progress: judged.Progress,
) -> str:
    return _page(title, findings.sections(models, choices, progress))


def of_comparison(
    data: str, comparison: Comparison, choices: Sequence[Choice], measure: str
) -> str:
    rows, scores = comparison.rows, comparison.done(choices)
    names, title = rows.train.class_names, MEASURES[measure].title
    matrices = {
        c.title: matrix.confusion(_counts(rows, s.answers.predicted), names, clickable=False)
        for c, s in scores.items()
    }
    axes = best_axes(rows.train) if rows.train.holds == "table" else None
    dots = compare_views.against_time(scores, measure)
    used = [n for n in DATA_NAMES if n not in comparison.settings.unused_on(rows.train.holds)]
    unfitted = len(choices) - len(scores)
    sections = {
        "Verdict": compare_views.winner(rows, scores, measure, unfitted),
        "Side by side": compare_views.pictures(rows, scores, measure, axes, unfitted),
        "Results": compare_views.table(comparison, choices, measure),
        f"{title} against time": _chart(dots, compare_views.SECONDS, title, first=True, log_x=True),
        f"Confusion on {rows.judged_on}": render("compare/matrices.html", matrices=matrices),
        "Settings": _settings(comparison.settings, data, used, rows),
    }
    return _page(f"Models on {data}", sections, "compare.css")


def _counts(rows: Experiment, predicted: Array) -> Array:
    return mlcore.confusion(rows.judged[0].y, predicted, len(rows.train.class_names))


def _settings(settings: Settings, data: str, names: list[str], rows: Experiment) -> str:
    offered = settings.offered
    texts = {name: offered[name].spell(settings.value(name)) for name in names} | {"data": data}
    texts["rare_class"] = dict(enumerate(rows.train.class_names)).get(settings.rare_class, "")
    used = (name for name in names if name not in settings.ignored() and texts[name])
    return text.table(["Setting", "Value"], ([offered[name].title, texts[name]] for name in used))


def _chart(lines: Sequence[Line], x: str, y: str, first: bool = False, log_x: bool = False) -> str:
    """The first chart of a page carries Plotly's script for all of them."""
    import plotly.graph_objects as go

    traces = [
        go.Scatter(
            x=list(line.x),
            y=list(line.y),
            name=str(escape(line.name)),  # Plotly reads tags in a name.
            mode="markers" if line.dots else "lines",
            line={"color": line.colour, "dash": DASHES[line.stroke]},
            marker={
                "size": 12,
                "symbol": ["circle-open" if ring else "circle" for ring in line.hollow] or "circle",
            },
        )
        for line in lines
    ]
    layout = {"template": "simple_white", "height": 360, "margin": {"t": 10}}
    layout |= {"xaxis": {"title": x, "type": "log" if log_x else "linear"}, "yaxis": {"title": y}}
    return go.Figure(traces, layout).to_html(
        include_plotlyjs=first, full_html=False, config={"displayModeBar": False}
    )


def _page(title: str, sections: Mapping[str, str], *more_styles: str) -> str:
    """The sections are HTML already, under headings that are text."""
    return render("export/report.html", title=title, style=styles(*more_styles), sections=sections)
