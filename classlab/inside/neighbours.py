"""Inside nearest neighbours: the training rows closest to the example, and their vote."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import sample
from classlab.figures import pictures, tiles
from classlab.figures.axes import line
from classlab.figures.text import count
from classlab.inside import on_plane, parts
from classlab.inside.parts import Stroke
from classlab.inside.subject import Focus, Panel, Subject
from mlcore.arrays import Array, written_out
from mlcore.data.examples import first_examples

MOST_SHOWN, GLANCED = 30, 20


class Voters(NamedTuple):
    """The example's neighbours, nearest first."""

    rows: Array  # Their places among the rows that were fitted.
    classes: Array
    distances: Array
    votes: Array


def _remembered(subject: Subject) -> Array:
    """Which rows the model has been given. Earlier in its replay, that is not yet all of them."""
    model = subject.model
    return first_examples(np.searchsorted(model.classes_, subject.rows.y), len(model.y_))


def voters(focus: Focus) -> Voters:
    model = focus.subject.model
    nearest, votes = (found[0] for found in model.neighbours(focus.x[None]))
    nearest, votes = nearest[votes > 0], votes[votes > 0]
    distances = np.linalg.norm(written_out(model.X_[nearest]) - focus.x, axis=1)
    return Voters(focus.subject.kept(_remembered)[nearest], model.y_[nearest], distances, votes)


def view(focus: Focus) -> list[Panel]:
    found = voters(focus)
    if focus.subject.rows.train.visual:
        return [_pictures(focus, found), _vote(focus, found)]
    if not focus.subject.has_plane:
        return [_vote(focus, found)]
    return [_on_plane(focus, found), _vote(focus, found)]


reasons = view  # All of it is about the example.


def learnt(focus: Focus) -> Panel:
    y = focus.subject.model.y_
    sentence = "It has no weights: the examples themselves are all that it knows."
    title = f"It remembers {count(len(y), 'example')}"
    return Panel(title, sentence, parts.tally(focus.subject, y, "example"))


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    X = pipeline.model.X_
    return f"It remembers {count(len(X), 'example')}", parts.ink_tiles(
        X[sample(len(X), GLANCED)], size=52
    )


def _some(found: Voters) -> str:
    return f"These are the nearest {MOST_SHOWN}. " * (len(found.rows) > MOST_SHOWN)


def _pictures(focus: Focus, found: Voters) -> Panel:
    subject, shown = focus.subject, slice(MOST_SHOWN)
    pairs = zip(found.classes[shown], found.distances[shown], strict=True)
    captions = [f"{subject.names[k]} ({distance:.2f} away)" for k, distance in pairs]
    learnt = subject.pipeline.features and subject.pipeline.features.needs_network
    by = "by their learnt features" if learnt else "pixel by pixel"
    figure = focus.render(
        "beside",
        left=tiles.tiles(pictures.sources(focus.example, slice(1)), ["The example"], size=150),
        right=parts.fitted_tiles(
            subject, found.rows[shown], captions, size=150 if len(found.rows) < 7 else 90
        ),
    )
    return Panel(
        f"The example and its {count(len(found.rows), 'nearest neighbour')}",
        f"The model compares pictures {by}, and these training pictures differ least.",
        figure,
        f"{_some(found)}Under each is its label and its distance from the example.",
        wide=True,
    )


def _on_plane(focus: Focus, found: Voters) -> Panel:
    plane, near = focus.plane, focus.subject.rows.train.take(found.rows)
    start = plane.spots(focus.example)[0]
    spokes = (np.array([start, end]) for end in plane.spots(near))
    path = "".join(line(spoke) for spoke in spokes if np.isfinite(spoke).all())
    return on_plane.panel(
        focus,
        f"The example and its {count(len(found.rows), 'nearest neighbour')}",
        "Lines join the example to the training rows that are most like it.",
        parts.strokes([Stroke(path, width=1.2)]) + on_plane.ringed(plane, near),
        faint=True,
        caveat="Distance counts every feature, so the neighbours need not look nearest here.",
    )


def _vote(focus: Focus, found: Voters) -> Panel:
    subject = focus.subject
    tally = np.bincount(found.classes, found.votes, len(subject.names))
    labels = [count(round(votes, 2), "vote") for votes in tally]
    figure = parts.class_bars(subject, tally / tally.sum(), labels)
    answer, won = subject.names[focus.answer], round(tally[focus.answer], 2)
    sentence = f"Class {answer} wins with {won:g} of the {count(round(tally.sum(), 2), 'vote')}."
    if np.sum(tally == tally.max()) > 1:
        sentence = f"The vote is tied, and {answer} wins only because it is listed first."
    weighted = bool((found.votes != 1).any())
    note = "Rows are weighted, so a neighbour can have more or less than one vote. " * weighted
    if not subject.rows.train.visual:
        figure += _table(focus, found, weighted)
        scaled = "after standardising" if subject.inputs.standardised else "in the data's own units"
        scaled = "between word counts" if subject.text else scaled
        note += f"{_some(found)}Distances are measured {scaled}."
    return Panel("Their vote", sentence, figure, note)


def _table(focus: Focus, found: Voters, weighted: bool) -> Markup:
    near, example = focus.subject.rows.train.take(found.rows[:MOST_SHOWN]), focus.example
    X, y = np.vstack([example.X, near.X]), np.concatenate([example.y, near.y])
    both = replace(near, X=X, y=y, groups=None, row_numbers=None)
    lead = {
        "Neighbour": ["Example", *(str(i + 1) for i in range(len(near.y)))],
        "Distance": ["", *(f"{distance:.3g}" for distance in found.distances[:MOST_SHOWN])],
    }
    if weighted:
        lead["Votes"] = ["", *(f"{votes:.2f}" for votes in found.votes[:MOST_SHOWN])]
    return parts.rows_table(both, lead, focus.drawn_columns)
