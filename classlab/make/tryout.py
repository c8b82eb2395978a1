"""The model's answer for a new input, and why it gave it."""

from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

import msgspec
import numpy as np

import mlcore
from classlab.figures import text, tiles, words
from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.make.learner import Trained
from classlab.make.project import Kind, Project
from classlab.make.thumbnails import Thumbnails
from classlab.pictures import examples
from classlab.runtime.jobs import Job
from mlcore.arrays import Array, written_out
from mlcore.handwriting.strokes import square_around
from mlcore.io.archive import or_else
from mlcore.pictures import rows, why
from mlcore.pictures.doodles import FILLS
from mlcore.refusal import Refusal

LONGEST_TEXT = 5_000  # Characters.
NEAREST_PICTURES, NEAREST_TEXTS, MOST_BARS = 5, 3, 5
WHY_SHARE = 0.06  # Of the time, at most, goes on the parts that counted while the camera is on.


def content_of(given: bytes, kind: Kind) -> bytes:
    """What a project keeps of a picture's file, of a doodle's strokes as JSON, or of a text."""
    if kind == "pictures":
        return examples.from_file(given, None).picture
    if kind == "doodles":
        with or_else("The drawing is damaged."):
            strokes = msgspec.json.decode(given, type=list[list[tuple[float, float]]])
        return examples.from_strokes(strokes, None).picture
    if len(typed := given.decode(errors="replace").strip()) > LONGEST_TEXT:
        raise Refusal(f"A text can have up to {LONGEST_TEXT:,} characters.")
    return typed.encode()


class _Seen(NamedTuple):
    trained: Trained
    view: rows.View
    answer: int


class Tryout:
    """One tab's latest input. Finding the parts that counted is slow, so it follows the answer."""

    def __init__(self, kind: Kind) -> None:
        self.kind, self.content = kind, b""
        self.strokes: Array | None = None  # Where the input is on the canvas: its points.
        self._picture: Array | None = None
        self._view: rows.View | None = None  # It outlasts a change of model.
        self._seen: _Seen | None = None
        self._explained: _Seen | None = None  # The last that a job was started for.
        self._job: Job[Array] | None = None
        self._parts: Array | None = None
        self._rested = 0.0

    def take(self, content: bytes, file: bytes = b"") -> None:
        """An input in the form that examples have, which owes nothing to the last one.

        A picture is answered from its own `file`, as the downloaded model would answer it.
        """
        self._show(file if file and self.kind == "pictures" else content)
        self.content = content
        self._seen = self._explained = self._job = self._parts = self.strokes = None

    def probe(self, given: bytes) -> None:
        """The camera's next frame, or the drawing or the text as it is now."""
        if self.kind == "text" or not given:
            self.take(given and content_of(given, self.kind))
        elif self.kind == "pictures":
            self._show(given)
        else:
            try:
                self._show(content_of(given, self.kind))
                self.strokes = np.concatenate(msgspec.json.decode(given))
            except Refusal:  # A stroke has only just begun.
                self.take(b"")

    def _show(self, content: bytes) -> None:
        self._picture = examples.square(content) if content and self.kind != "text" else None
        self.content, self._view = content, None

    @property
    def busy(self) -> bool:
        return bool(self._seen and (self._job or self._explained is not self._seen))

    def answer(self, trained: Trained | None, project: Project, thumbnails: Thumbnails) -> str:
        """`project` is the latest, which may have lost examples that the model still knows."""
        if not (trained and self.content):
            self._seen = self._parts = None
            return render("make/no_answer.html", kind=project.kind, ready=bool(trained))
        reasons = self._of_picture if trained.likeness else self._of_text
        P, order, details = reasons(trained)
        shown, labels = trained.lesson.project, list(project.classes)
        hues = [colour(labels.index(k) if k in labels else 0) for k in shown.taught]
        names, best = trained.data.class_names, int(P.argmax())
        likeliest = np.sort(np.argsort(-P, kind="stable")[:MOST_BARS]).tolist()
        bars = [(names[k], P[k], hues[k], text.chance(P[k])) for k in likeliest]
        nearest = [
            (thumbnails.of(project, id), names[trained.data.y[i]], hues[trained.data.y[i]])
            for i in order.tolist()
            if (id := trained.ids[i]) in project.examples
        ]
        return render(
            "make/answer.html",
            kind=project.kind,
            answer=names[best],
            hue=hues[best],
            chance=text.chance(P[best]),
            bars=render("figures/class_bars.html", bars=bars, best=likeliest.index(best)),
            nearest=nearest,
            is_example=any(shown.examples[trained.ids[i]].content == self.content for i in order),
            **details,
        )

    def _of_picture(self, trained: Trained) -> tuple[Array, Array, dict[str, object]]:
        assert trained.likeness and self._picture is not None
        network = trained.lesson.network if trained.lesson.learnt_features else None
        if not self._view or bool(self._view.maps) != bool(network):
            self._view = rows.view(self._picture, trained.data.holds, network)
        view = self._view
        P = trained.model.predict_proba((row := view.row)[None])[0]
        if self._seen and self._seen.answer != P.argmax():  # Those parts were another answer's.
            self._parts = None
        self._seen = _Seen(trained, view, int(P.argmax()))
        nearest = trained.likeness.nearest(row, NEAREST_PICTURES)
        closest = trained.likeness._replace(X=trained.likeness.X[nearest])  # Only these can matter.
        return P, nearest, {"unlike": closest.is_unlike(row)}

    def _of_text(self, trained: Trained) -> tuple[Array, Array, dict[str, object]]:
        message = [self.content.decode()]
        pushes, X = mlcore.word_pushes(trained.model, message), trained.counts
        shared = written_out(X @ trained.model.prepare(message).T).ravel()
        cosines = shared / np.sqrt((X * X).sum(axis=1)).clip(1)  # But for the message's length.
        nearest = np.argsort(-cosines, kind="stable")[:NEAREST_TEXTS]
        details = {
            "pushes": words.pushes(pushes, list(trained.lesson.project.classes.values())),
            "unlike": not pushes.words or len(pushes.unknown) > 2 * len(pushes.words),
        }
        return trained.model.predict_proba(message)[0], nearest[shared[nearest] > 0], details

    def counted(self, live: bool) -> str:
        """The parts that counted for the answer, to lay over the input."""
        if self._job and not self._job.running:
            if self._seen and self._explained and self._seen.answer == self._explained.answer:
                self._parts = next(iter(self._job.results), None)
            self._job = None
        due = not live or monotonic() > self._rested
        if self._seen and self._explained is not self._seen and not self._job and due:
            self._explained = trained, view, k = self._seen

            def explain(job: Job[Array]) -> Iterator[Array]:
                began = monotonic()
                yield why.parts_that_counted(trained.model, view, k)
                self._rested = began + (monotonic() - began) / WHY_SHARE

            self._job = Job(explain)
        if self._parts is None or not self._seen:
            return ""
        is_doodle = self.kind == "doodles"
        source = tiles.signed(self._parts) if is_doodle else _spotlight(self._parts)
        return render("make/counted.html", source=source, box=self._box())

    def _box(self) -> tuple[float, float, float] | None:
        """The left, top and side of the square of the canvas that the model sees."""
        if self.strokes is None:
            return None
        middle, size = square_around(self.strokes)
        side = size / FILLS
        left, top = (middle - side / 2).tolist()
        return left, top, side


def _spotlight(parts: Array) -> str:
    """A veil with holes where the picture counted. Colours would be lost on a coloured photo."""
    light = (parts / max(float(parts.max()), 1e-9) * 1.5).clip(0, 1)
    return tiles.png(np.dstack([np.zeros((*parts.shape, 3)), 200 * (1 - light)]))
