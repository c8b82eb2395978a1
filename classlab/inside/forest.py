"""Inside a random forest: single trees beside their vote, and what adding trees gains."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import sample
from classlab.figures import tiles
from classlab.figures.axes import Axis, line, marks
from classlab.figures.boundary import Plane
from classlab.figures.colours import GREY, HELD_OUT
from classlab.figures.text import count, percent
from classlab.inside import on_plane, parts, questions
from classlab.inside import tree as tree_view
from classlab.inside.parts import Stroke
from classlab.inside.subject import Focus, Panel, Subject
from mlcore.arrays import Array

SINGLE_TREES = 3  # Beside the forest. The last of them is the chosen tree, if that comes later.
MOST_SCORED = 2000  # Rows that every tree is scored on.
SHORT_NAME = 2  # The letters that fit in a tree's square.


def _answers(focus: Focus) -> tuple[Array, int]:
    """Each tree's class for the example, and the tree that is chosen."""
    forest = focus.subject.model
    ends = forest.nodes_.walk(focus.x[None], forest.roots_)[0]
    answers = forest.nodes_.counts(ends, len(forest.classes_)).argmax(axis=1)
    return answers, focus.picked("tree", len(answers), 0)


def reasons(focus: Focus) -> list[Panel]:
    answers, chosen = _answers(focus)
    path = Panel(
        f"The example's path through tree {chosen + 1}",
        "Each tree learnt from its own random sample of rows, so each asks other questions.",
        questions.path(focus, focus.subject.model.tree(chosen), pickable=False),
    )
    return [_ballot(focus, answers, chosen), path]


def view(focus: Focus) -> list[Panel]:
    ballot, path = reasons(focus)
    if focus.subject.text or focus.subject.pictured:
        return [ballot, _growth(focus.subject), path]
    return [_side_by_side(focus, *_answers(focus)), ballot, _growth(focus.subject), path]


def learnt(focus: Focus) -> Panel:
    subject, forest = focus.subject, focus.subject.model
    first = Subject(replace(subject.pipeline, model=forest.tree(0)), subject.rows)
    title = f"The first of its {count(len(forest.roots_), 'tree')}"
    return tree_view.learnt(replace(focus, subject=first))._replace(title=title)


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    forest = pipeline.model
    picture = tiles.tiles([_asked(forest, forest.roots_)], alts=["Pixels asked about"], size=400)
    return f"Pixels asked about by {count(len(forest.roots_), 'tree')}", picture


def accuracies(subject: Subject) -> tuple[Array, Array]:
    """On the judged rows: each tree's accuracy alone, and that of all the trees up to it."""
    forest, (data, X) = subject.model, subject.rows.judged
    some = sample(len(data.y), MOST_SCORED)
    X, y, K = X[some], data.y[some], len(forest.classes_)
    total, alone, together = np.zeros((len(y), K)), [], []
    for leaves in forest.nodes_.walk(X, forest.roots_).T:
        P = forest.nodes_.shares(leaves[:, None], K)
        total += P
        alone.append(np.mean(forest.classes_[P.argmax(axis=1)] == y))
        together.append(np.mean(forest.classes_[(total / len(alone)).argmax(axis=1)] == y))
    return np.array(alone), np.array(together)


def _asked(forest: mlcore.RandomForest, roots: Array) -> str:
    return questions.asked_picture(
        questions.rows_asked(forest.nodes_, roots, forest.n_features_in_)
    )


def _picture(subject: Subject, plane: Plane | None, number: int | None) -> str:
    """One tree's regions, or the pixels that it asks about. Without a number, the forest's."""
    forest = subject.model
    if plane is None:
        return _asked(forest, forest.roots_ if number is None else forest.roots_[[number]])
    model = forest if number is None else forest.tree(number)
    return plane.shading(
        replace(subject.pipeline, model=model).predict_proba(plane.grid), forest.classes_
    )


def _side_by_side(focus: Focus, answers: Array, chosen: int) -> Panel:
    subject, plane = focus.subject, None if focus.subject.images else focus.own_plane
    numbers = [*range(SINGLE_TREES - 1), max(chosen, SINGLE_TREES - 1)][: len(answers)]
    titles = [f"Tree {i + 1} says {subject.names[answers[i]]}" for i in numbers]
    titles.append(f"The forest says {subject.names[focus.answer]}")
    pictures = [subject.kept(_picture, plane, number) for number in [*numbers, None]]
    title = "Single trees, and the whole forest"
    if plane is None:
        sentence = "Each tree asks about its own few pixels. Together they cover the whole digit."
        note = "The brighter a pixel, the more training pictures are asked about it."
        return Panel(
            title, sentence, tiles.tiles(pictures, titles, columns=4, size=210), note, wide=True
        )
    ring, note = on_plane.example_ring(focus, plane)
    figures = [plane.draw(*pair, ring) for pair in zip(pictures, titles, strict=True)]
    sentence = "Each tree's regions have accidents of their own, which the vote averages away."
    figure = focus.render("multiples", figures=figures) + plane.legend(with_slice=False)
    return Panel(title, sentence, figure, note, wide=True)


def _ballot(focus: Focus, answers: Array, chosen: int) -> Panel:
    subject, names = focus.subject, focus.subject.names
    short = max(map(len, names)) <= SHORT_NAME
    squares = [
        (names[k], subject.colours[k], names[k] if short else names[k][:SHORT_NAME])
        for k in answers
    ]
    agreeing = np.sum(answers == focus.answer)
    return Panel(
        "Every tree's answer",
        f"Each square is a tree, and {agreeing:,} of {len(answers):,} "
        f"{'says' if agreeing == 1 else 'say'} {names[focus.answer]}.",
        focus.render("ballot", squares=squares, chosen=chosen)
        + parts.class_bars(subject, focus.probabilities),
        "The bars are the forest's answer: the class shares in the trees' leaves, averaged.",
        "Click a square to see that tree.",
    )


def _growth(subject: Subject) -> Panel:
    alone, together = subject.kept(accuracies)
    trees, both = np.arange(len(alone)) + 1, np.concatenate([alone, together])
    across = Axis("trees", 1 - len(trees) / 40, len(trees) * 1.025, least_step=1)
    up = Axis(
        "accuracy", both.min() - 0.02, min(both.max() + 0.02, 1.005), form=".0%", least_step=0.01
    )
    single, vote = (np.column_stack([across.share(trees), up.share(y)]) for y in (alone, together))
    paths = [Stroke(marks(single), GREY, 6), Stroke(line(vote) + "h0", HELD_OUT, 3.5)]
    some = f"{MOST_SCORED:,} of the " * (len(subject.rows.judged[0].y) > MOST_SCORED)
    keys = parts.legend([("the trees so far, voting", HELD_OUT), ("each tree alone", GREY)])
    return Panel(
        "Accuracy as trees are added",
        f"On average one tree gets {percent(alone.mean(), 1)} right, and the forest of "
        f"{len(trees):,} gets {percent(together[-1], 1)}.",
        parts.plot(across, up, paths, "Accuracy by number of trees") + keys,
        f"Measured on {some}{subject.rows.judged_on}.",
    )
