"""A comparison's figures, for the page and the report. They are styled by assets/compare.css."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from classlab.catalog.measures import MEASURES
from classlab.compare import drawing, results, verdict
from classlab.compare.comparison import Comparison
from classlab.compare.complaints import CUT_SHORT
from classlab.compare.entries import Choice, entries
from classlab.compare.scoring import BOUNDARY_ROWS, Score
from classlab.experiment import Experiment
from classlab.experiment.imbalance import always
from classlab.figures import tiles
from classlab.figures.boundary import plane
from classlab.figures.charts import Line
from classlab.figures.colours import colour
from classlab.figures.pictures import sources
from classlab.figures.templates import render
from classlab.figures.text import percent
from mlcore.arrays import Array
from mlcore.refusal import Refusal

WORDS_LEGEND = (
    "<span>Each list has the common words that push that model hardest towards a class.</span>"
)
HARD_EXAMPLES = 10
HARD_PICTURES = 6  # Photos and doodles need more room, and so do the names of their classes.
SECONDS = "Seconds to fit and predict"


def winner(
    rows: Experiment, scores: Mapping[Choice, Score], measure: str, unfitted: int = 0
) -> Markup:
    """The verdict, and the leader's figures beside the baseline's."""
    found, guess = verdict.judge(rows, scores, measure, unfitted), results.baseline_measures(rows)
    figures = [
        (MEASURES[id].noun, percent(scores[found.leader].measures[id], 1), percent(guess[id], 1))
        for id in dict.fromkeys([measure, "accuracy"])
    ]
    about = {"rows": rows.judged_on, "always": always(rows.train)}
    return render("compare/winner.html", verdict=found, figures=figures, unfitted=unfitted, **about)


def table(comparison: Comparison, choices: Sequence[Choice], measure: str) -> Markup:
    """Each model's figures, above the constructor call that gives them."""
    header, lines, baseline = results.table(comparison, choices, measure)
    done = comparison.done(choices)
    rows = [(cells, _call(comparison, c), _caution([c], done)) for c, cells in lines.items()]
    return render("compare/table.html", header=header, rows=rows, baseline=baseline)


def _call(comparison: Comparison, choice: Choice) -> str:
    try:
        return repr(comparison.call(choice))
    except Refusal as why_not:  # No call would do for these rows.
        return str(why_not)


def _caution(choices: Iterable[Choice], scores: Mapping[Choice, Score]) -> str:
    return CUT_SHORT * any(scores[choice].cut_short for choice in choices if choice in scores)


def against_time(scores: Mapping[Choice, Score], measure: str) -> list[Line]:
    """A line for each algorithm, with a dot for ours and then one for scikit-learn's."""
    colours, lines = {id: colour(place) for place, id in enumerate(entries())}, []
    for pair in _pairs(scores):
        x, y = [scores[c].seconds for c in pair], [scores[c].measures[measure] for c in pair]
        name = pair[0].name if len(pair) > 1 else pair[0].title
        if np.isfinite(y).all():
            theirs = [choice.side != "ours" for choice in pair]
            lines.append(Line(name, x, y, colours[pair[0].entry.id], dots=True, hollow=theirs))
    return lines


def _pairs(choices: Iterable[Choice]) -> list[list[Choice]]:
    """Each model with its twin if that is there, ours first, in order of first appearance."""
    pairs = defaultdict(list)
    for choice in choices:
        pairs[choice.pair].append(choice)
    return [sorted(pair, key=lambda choice: choice.side != "ours") for pair in pairs.values()]


class Card(NamedTuple):
    """An algorithm's pictures. Each side has its name, its score and its picture."""

    name: str
    is_leading: bool
    sides: list[tuple[str, str, str]]
    twins: verdict.Twins | None
    caution: str


def pictures(
    rows: Experiment,
    scores: Mapping[Choice, Score],
    measure: str,
    axes: tuple[int, int] | None,
    unfitted: int = 0,
) -> Markup:
    """A card for each algorithm, the best first: boundaries over `axes`, or else hard images."""
    drawn: Mapping[Choice, str]
    if axes or rows.train.messages:
        legend = plane(rows.train, rows.held, axes).legend() if axes else Markup(WORDS_LEGEND)
        drawn = {c: drawing.picture(rows, c, score, axes) for c, score in scores.items()}
    else:
        legend, drawn = Markup(), _readings(rows, scores)
    leaders = verdict.judge(rows, scores, measure).leaders
    cards = [
        Card(
            pair[0].name,
            any(choice in leaders for choice in pair),
            [(c.side, percent(scores[c].measures[measure], 1), drawn[c]) for c in pair],
            verdict.Twins.of(pair[0], scores),
            _caution(pair, scores),
        )
        for pair in _pairs(verdict.ranked(scores, measure))
    ]
    return render(
        "compare/pictures.html",
        cards=cards,
        badge="too close to call" if len(leaders) > 1 else "leads" if unfitted else "winner",
        legend=legend,
        measure=MEASURES[measure].noun,
        baseline=percent(results.baseline_measures(rows)[measure], 1),
        rows=rows.judged_on,
        refitted_to=BOUNDARY_ROWS if len(rows.y) > BOUNDARY_ROWS else 0,
    )


def _readings(rows: Experiment, scores: Mapping[Choice, Score]) -> Mapping[Choice, str]:
    """The same hard images for every model, each above what that model read."""
    data, drawn = rows.judged[0], {}
    count = HARD_PICTURES if data.pictured else HARD_EXAMPLES
    hard = dividing_rows(data.y, np.array([s.answers.predicted for s in scores.values()]), count)
    images, names = sources(data, hard), data.class_names
    arrow = "→" if data.holds == "digits" else " → "  # Words need a place for the line to break.
    for choice, score in scores.items():
        labels, said = data.y[hard], score.answers.predicted[hard]
        pairs = zip(labels, said, strict=True)
        captions = [names[k] if k == j else f"{names[k]}{arrow}{names[j]}" for k, j in pairs]
        drawn[choice] = tiles.tiles(
            images, captions, columns=count // 2, marked=list(labels != said)
        )
    return drawn


def dividing_rows(y: Array, predictions: Array, count: int = HARD_EXAMPLES) -> Array:
    """The rows that split the models most evenly into right and wrong, spread over the classes."""
    missed = (predictions != y).mean(axis=0)
    order = np.argsort(np.abs(missed - 0.501), kind="stable")  # Missed by all beats missed by none.
    turn = np.empty(len(y), int)  # Each row's place within its own class.
    for k in np.unique(y):
        turn[y[order] == k] = np.arange(np.sum(y == k))
    chosen = order[np.argsort(turn, kind="stable")[:count]]
    return chosen[np.argsort(y[chosen], kind="stable")]
