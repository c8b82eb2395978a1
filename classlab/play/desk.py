"""The server's side of one tab of Play: it answers each of the browser's requests with a picture.

The browser holds the scene and sends all of it, so a request that is lost does no harm.
"""

from collections.abc import Mapping
from contextlib import suppress
from threading import Lock
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from classlab import catalog, experiment
from classlab.experiment.settings import Settings
from classlab.figures.boundary import MARKS
from classlab.figures.colours import colour, symbol
from classlab.figures.templates import render
from classlab.play import knobs, pictures, starts
from classlab.play.network import Learner
from classlab.play.scene import ALL, CLASSES, MOST_POINTS, Points, Scene, from_link, to_link
from classlab.workspace.items import Workspace
from mlcore.data.toys import SHAPES
from mlcore.refusal import Refusal, choice

FIRST_SHAPE = "moons"
PICTURE_SETS = ("digits", "mnist")  # Named, since it would be slow to load them only to find out.
Share = Annotated[float, Meta(ge=0, le=1)]


class Action(Struct):
    """A wish that only the server can grant."""

    name: Literal["open", "start", "sample", "restart", "keep"]
    text: str = ""  # The link to open, or the shape or table to start from.
    columns: tuple[int, ...] = ()


class Request(Struct):
    """The browser's state. `shown` is the id of the last reply that it has."""

    id: str
    scene: Scene | None = None
    action: Action | None = None
    pointer: tuple[Share, Share] = (0.5, 0.5)
    epochs: Annotated[int, Meta(ge=0, le=100)] = 0
    shown: str = ""


class Reply(Struct):
    """Only the slots that have changed are sent, and the scene only if an action changed it."""

    id: str = ""
    slots: dict[str, str] = {}
    images: dict[str, str] = {}
    scene: Scene | None = None
    link: str = ""
    notice: str = ""
    follows_pointer: bool = False
    learns: bool = False


class Desk:
    """What is worth keeping between requests: the last picture, and the network's weights."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.learner, self.reply = workspace, Learner(), Reply()
        self.scene = Scene(starts.shape(FIRST_SHAPE))
        self.to_keep: Points | None = None  # Set when the visitor asks for a data set.
        self._picture = pictures.Picture()
        self._slots: dict[str, str] = {}
        self._lock = Lock()  # A rerun of the whole page can begin before an answer has ended.

    def begin_at(self, link: Mapping[str, str]) -> None:
        """Take up a short link: the points to `start` from, a model to `show`, its settings."""
        model = choice("The model", link.get("show", self.scene.model), [*knobs.kinds(), ALL])
        offered = knobs.knobs(catalog.MODELS[model]) if model != ALL else []
        chosen = {
            s.keyword: choice(s.title, link[s.keyword], knobs.stops(s))
            for s in offered
            if s.keyword in link
        }
        start = link.get("start", FIRST_SHAPE)
        scene, _ = self._act(Action("start", "" if start == "blank" else start), self.scene)
        self.scene = replace(scene, model=model, settings={model: chosen} if chosen else {})

    def answer(self, request: Request) -> Reply:
        with self._lock:
            if request.id != self.reply.id:  # Else the page was rerun, or the browser asked again.
                self.reply = self._reply_to(request)
            return self.reply

    def _reply_to(self, request: Request) -> Reply:
        before = self.scene
        given = request.scene or before
        try:
            self.scene, notice = self._act(request.action, given) if request.action else (given, "")
        except Refusal as error:
            self.scene, notice = given, str(error)
        scene, known = self.scene, self._slots if request.shown == self.reply.id else {}
        if request.action or request.epochs or scene != before or not known:
            self._picture = pictures.paint(scene, self.learner, request.epochs)
        same_origin = known and not request.action and _origin(scene) == _origin(before)
        slots = {"tools": known["tools"] if same_origin else self._tools(scene.points)}
        slots |= self._picture.slots
        if at_pointer := self._picture.at_pointer:
            slots["pointed"], slots["beside"] = at_pointer(np.array(request.pointer))
        self._slots = slots
        changed = {name: html for name, html in slots.items() if html != known.get(name)}
        if any("data-slot=" in html for html in changed.values()):  # New slots begin empty.
            changed = slots
        return Reply(
            request.id,
            {name: str(html) for name, html in changed.items()},
            self._picture.images,
            None if scene is request.scene else scene,
            self.reply.link if scene == before and self.reply.link else to_link(scene),
            notice,
            bool(at_pointer),
            "neurons" in self._picture.images,
        )

    def _act(self, action: Action, scene: Scene) -> tuple[Scene, str]:
        """The scene after the action, and anything to say about it."""
        if action.name == "keep":
            scene.points.dataset()  # Refused if they make none.
            self.to_keep = scene.points
            return scene, ""
        if action.name == "open" and not action.text:
            return scene, ""
        self.learner.forget()
        if action.name == "restart":
            return scene, ""
        if action.name == "open":
            return from_link(action.text), ""
        if action.name == "sample":
            points, notice = starts.new_sample(scene.points)
            notice += " The faint lines are the earlier boundaries."
        elif action.text in SHAPES:
            points, notice = starts.shape(action.text), ""
        elif action.text:
            data = experiment.load(Settings(data=action.text), self.workspace)
            points, notice = starts.table(data, action.text, action.columns)
        else:
            points, notice = starts.blank(), ""
        return replace(scene, points=points), notice

    def _tools(self, points: Points) -> str:
        titles, columns = self.workspace.data_titles(), {}
        tables = {name: titles[name] for name in titles if name not in (*SHAPES, *PICTURE_SETS)}
        if points.source in tables:
            with suppress(Refusal):  # The points outlast a table that has been damaged.
                data = experiment.load(Settings(data=points.source), self.workspace)
                columns = starts.number_columns(data)
        return render(
            "play/tools.html",
            shapes={name: catalog.DATA[name] for name in SHAPES},
            tables=tables,
            columns=columns,
            classes=list(zip(points.classes, _looks(), strict=True)),
        )


def shell() -> str:
    """The component's HTML, with its slots still empty."""
    models = {name: kind.title for name, kind in knobs.kinds().items()} | {ALL: "All models"}
    return str(render("play/shell.html", models=models, looks=_looks(), most=MOST_POINTS))


def _looks() -> list[tuple[str, str]]:
    """Each class's mark and colour."""
    return [(MARKS[symbol(k)], colour(k)) for k in range(CLASSES)]


def _origin(scene: Scene) -> tuple[object, ...]:
    return scene.points.source, scene.points.classes
