"""Inside a support vector machine: one pair of classes, its margin and its support vectors."""

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment import sample
from classlab.figures import contours, text
from classlab.figures.axes import Axis, line, marks
from classlab.figures.boundary import Plane
from classlab.figures.text import count, signed
from classlab.inside import on_plane, parts
from classlab.inside.parts import Stroke
from classlab.inside.subject import Choice, Focus, Panel, Subject
from mlcore.arrays import Array

WORKINGS_TITLE = "Rings mark the support vectors"
MOST_DOTS = 200  # Of each class, in the picture of the scores.
MOST_PICTURES, MOST_ROWS, MOST_DUELS = 16, 30, 9
GOLDEN = 0.618034  # Multiples of it, modulo 1, spread dots evenly over a lane.


def view(focus: Focus) -> list[Panel]:
    names, (first, second) = focus.subject.names, pair_of(focus)
    menus = [Choice("first", "One class", names, first), Choice("second", "Against", names, second)]
    panels = [_scores(focus, first, second), _support(focus, first, second)]
    if focus.subject.has_plane:
        panels.insert(0, _on_plane(focus, first, second))
    if len(names) > 2:
        panels = [panels[0]._replace(choices=menus), *panels[1:], _duels(focus)]
    return panels


def reasons(focus: Focus) -> list[Panel]:
    return [_scores(focus, *pair_of(focus)), _duels(focus)]


def learnt(focus: Focus) -> Panel:
    classes = focus.subject.model.support_classes_
    sentence = "These training rows alone decide where the boundary lies."
    title = f"It has {count(len(classes), 'support vector')}"
    return Panel(title, sentence, parts.tally(focus.subject, classes, "row"))


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    svm = pipeline.model
    strongest = parts.strongest(svm.alphas_.sum(axis=1), 20)
    title = f"{len(strongest)} of {count(len(svm.support_), 'support vector')}"
    return title, parts.ink_tiles(svm.support_vectors_[strongest], size=70)


def workings(pipeline: mlcore.Pipeline, plane: Plane) -> Markup:
    """Rings on the support vectors and, if there is only one pair of classes, its margin."""
    rings = on_plane.ringed(plane, plane.data.take(pipeline.model.support_))
    if len(pipeline.classes_) > 2:
        return rings
    return _margin(pipeline.model.pair_score(pipeline.prepare(plane.grid)), plane) + rings


def pair_of(focus: Focus) -> tuple[int, int]:
    """The two classes on show: those picked, or else the example's answer and its rival."""
    K, usual = len(focus.ranking), sorted(focus.ranking[:2])
    first, second = focus.picked("first", K, usual[0]), focus.picked("second", K, usual[1])
    return first, second if second != first else next(k for k in focus.ranking if k != first)


def _margin(f: Array, plane: Plane) -> Markup:
    grid = f.reshape(plane.side, plane.side)
    edges = contours.level_line(grid, -1) + contours.level_line(grid, 1)
    return parts.strokes([Stroke(edges, width=1), Stroke(contours.level_line(grid, 0), width=3)])


def _regions(subject: Subject, plane: Plane, first: int, second: int) -> tuple[str, Markup]:
    """The pair's shading, which is pale within the margin, and its lines and rings."""
    svm = subject.model
    f = svm.pair_score(subject.pipeline.prepare(plane.grid), first, second)
    lean = np.sign(f) * np.where(abs(f) < 1, 1e-3, 0.5)
    shade = plane.shading(np.column_stack([0.5 - lean, 0.5 + lean]), svm.classes_[[first, second]])
    support = subject.rows.train.take(svm.support_[svm.pair(first, second).support])
    return shade, _margin(f, plane) + on_plane.ringed(plane, support)


def _on_plane(focus: Focus, first: int, second: int) -> Panel:
    names = focus.subject.names
    shade, over = focus.subject.kept(_regions, focus.plane, first, second)
    return on_plane.panel(
        focus,
        f"The margin between {names[first]} and {names[second]}",
        "The thick line is the boundary, and the margin lies between the thin lines. Only the "
        "ringed rows, the support vectors, decide where it runs.",
        over,
        shade=shade,
        faint=True,
        caveat="So a support vector need not lie on the margin of this slice: the picture of the "
        "scores has each row's true place.",
    )


def training_scores(subject: Subject, first: int, second: int) -> list[tuple[Array, Array]]:
    """For each of the two classes, some rows' scores, and whether each is a support vector."""
    svm, found = subject.model, []
    support = svm.support_[svm.pair(first, second).support]
    for k in (first, second):
        rows = np.flatnonzero(subject.rows.y == svm.classes_[k])
        rows = rows[sample(len(rows), MOST_DOTS)]
        found.append((svm.pair_score(subject.rows.X[rows], first, second), np.isin(rows, support)))
    return found


def _scores(focus: Focus, first: int, second: int) -> Panel:
    subject, names = focus.subject, [focus.subject.names[k] for k in (first, second)]
    lanes = subject.kept(training_scores, first, second)
    own = float(subject.model.pair_score(focus.x, first, second)[0])
    every = np.concatenate([[-1.2, 1.2, own], *(f for f, _ in lanes)])
    room = 0.04 * np.ptp(every)
    across = Axis(
        "score: 0 is the boundary, and ±1 the margin", every.min() - room, every.max() + room
    )
    up = Axis("", -0.5, 1.5, [f"class {name}" if subject.images else name for name in names])

    def upright(*scores: float) -> str:
        return "".join(line(np.array([[across.share(f), 0], [across.share(f), 1]])) for f in scores)

    band = line(np.column_stack([across.share(np.array([-1, -1, 1, 1])), [0, 1, 1, 0]]))
    paths = [
        Stroke(band, width=0, fill="#8882"),
        Stroke(upright(-1, 1), width=1),
        Stroke(upright(0), width=3),
    ]
    for lane, (k, (f, held)) in enumerate(zip((first, second), lanes, strict=True)):
        heights = lane + 0.8 * (np.arange(len(f)) * GOLDEN % 1 - 0.5)
        spots, hue = np.column_stack([across.share(f), up.share(heights)]), subject.colours[k]
        paths += [Stroke(marks(spots[~held]), hue, 7, opacity=0.45)]
        paths += [Stroke(marks(spots[held]), width=10), Stroke(marks(spots[held]), hue, 7)]
    paths.append(Stroke(upright(own), dashed=True))
    sentence = (
        "The support vectors, in rings, are the rows on the margin's edge or on its wrong side."
    )
    if not subject.model.converged_:
        sentence = (
            "The solver has not finished, so the support vectors, in rings, may still change."
        )
    return Panel(
        f"Training rows by score, {names[0]} against {names[1]}",
        sentence,
        parts.plot(across, up, paths, "The training rows' scores"),
        f"The dashed line is the example, at {signed(own)}. Scores count every feature. "
        + f"Up to {MOST_DOTS} rows of each class are drawn."
        * any(len(f) == MOST_DOTS for f, _ in lanes),
    )


def _support(focus: Focus, first: int, second: int) -> Panel:
    subject, svm = focus.subject, focus.subject.model
    pair = svm.pair(first, second)
    order = np.argsort(-abs(pair.coefficients), kind="stable")
    vectors, alphas = pair.support[order], abs(pair.coefficients[order])
    if subject.rows.train.visual:
        figure = Markup()
        for k in (first, second):
            own = vectors[svm.support_classes_[vectors] == k]
            pictures = parts.fitted_tiles(subject, svm.support_[own[:MOST_PICTURES]])
            figure += Markup("<p>{} of class {}</p>{}").format(
                f"{len(own):,}", subject.names[k], pictures
            )
        note = f"Up to {MOST_PICTURES} of each class are shown, the most influential first."
    else:
        lead = {"Weight α": [f"{alpha:.3g}" for alpha in alphas[:MOST_ROWS]]}
        rows = subject.rows.train.take(svm.support_[vectors[:MOST_ROWS]])
        figure = parts.rows_table(rows, lead, focus.drawn_columns)
        note = f"The {MOST_ROWS} with the largest weights are shown." * (len(vectors) > MOST_ROWS)
    both = np.isin(subject.rows.y, svm.classes_[[first, second]]).sum()
    return Panel(
        f"The {count(len(vectors), 'support vector')} of this pair",
        f"Of the two classes' {both:,} training rows, the boundary is built from these alone.",
        figure,
        note,
    )


def _duels(focus: Focus) -> Panel:
    names, answer, others = focus.subject.names, focus.answer, focus.ranking[1:]
    f = focus.subject.model.duels(focus.x)[answer]
    rows = (
        [names[k], signed(f[k]), names[answer if f[k] > 0 else k]]
        for k in sorted(others, key=lambda k: f[k])[:MOST_DUELS]
    )
    return Panel(
        "The example's duels",
        f"Every pair of classes has its own machine, and {names[answer]} wins "
        f"{np.sum(f[others] > 0):,} of its {len(others):,} duels. No class wins more.",
        text.table([f"{names[answer]} against", f"Lead of {names[answer]}", "Winner"], rows),
        f"These are its {MOST_DUELS} hardest." * (len(others) > MOST_DUELS),
    )
