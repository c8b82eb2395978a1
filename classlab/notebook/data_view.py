"""A data set in a notebook: the first things that the Data page shows of it."""

import numpy as np

import mlcore
from classlab.explore import classes, distributions, maps, messages
from classlab.explore.survey import Survey
from classlab.figures import examples, words
from classlab.figures.text import count
from classlab.inside.subject import Panel
from classlab.notebook.figure import Figure, figure, panels
from classlab.runs.views import some_examples

ROWS = 6


def of(data: mlcore.Dataset) -> Figure:
    survey = Survey(data, np.arange(len(data.y)))
    if data.visual:
        title, some = some_examples(data)
        shown = [Panel(title, "", some), *_map(survey)]
    elif data.messages:
        shown = [_rows(survey), *(_words(survey, name) for name in data.messages)]
    else:
        shown = [_rows(survey), *_map(survey), _features(survey)]
    summary = f"{count(len(data.y), 'row')} in {count(len(survey.classes), 'class', 'classes')}"
    return figure(summary, classes.summary(survey), panels(shown))


def _rows(survey: Survey) -> Panel:
    data = survey.data
    rows = np.unique(np.linspace(0, len(data.y) - 1, ROWS).round().astype(int))
    n, most = len(data.feature_names), examples.MOST_COLUMNS
    note = f"These are the first {most} of {n:,} features." * (n > most)
    return Panel("Some rows", "", examples.rows_table(data, rows, survey.rows), note, wide=True)


def _map(survey: Survey) -> list[Panel]:
    if len(survey.rows) < 3:  # Two points have only one direction of spread.
        return []
    few = len(survey.data.feature_names) <= 2
    layout = maps.own_features(survey) if few else maps.principal_components(survey)
    points = maps.Points(survey, layout, survey.classes)
    return [Panel("The points" if few else "A map of the rows", "", points.still())]


def _features(survey: Survey) -> Panel:
    n = len(survey.data.feature_names)
    shown = range(min(n, distributions.FEATURES_A_PAGE))
    drawn = tuple(survey.leading(survey.classes, distributions.MOST_CLASSES))
    note = f"These are the first {len(shown)} of {n:,} features. " * (len(shown) < n)
    note += _some_classes(survey, len(drawn))
    cards = distributions.figure(survey, drawn, shown, 0)
    return Panel("Each feature, class by class", "", cards, note, wide=len(shown) > 4)


def _words(survey: Survey, name: str) -> Panel:
    return Panel(
        f"Telling words in “{name}”",
        "Each figure is the share of the class's messages that have the word.",
        messages.word_lists(survey, survey.classes, name, True),
        _some_classes(survey, words.MOST_LISTS),
        wide=True,
    )


def _some_classes(survey: Survey, most: int) -> str:
    K = len(survey.classes)
    return f"{most} of the {K:,} classes are drawn." * (most < K)
