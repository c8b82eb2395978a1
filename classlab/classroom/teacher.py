"""Everything that the teacher can do. All of a dashboard's tabs share one `Teacher`."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from time import time

from classlab.classroom import datasets, league, submission
from classlab.classroom.gate import new_code
from classlab.classroom.learning import Learning
from classlab.classroom.models import Guesser, Models
from classlab.classroom.prompts import Prompts
from classlab.classroom.room import CANVAS
from classlab.classroom.server import PORTS, Server
from classlab.classroom.shared_class import SharedClass
from classlab.classroom.state import FIRST_READER, Edit
from classlab.classroom.submission import Strokes, Submission
from classlab.classroom.suspects import Suspects
from classlab.workspace.items import Workspace
from mlcore.refusal import Refusal

RESUMABLE = 6 * 3600  # Seconds from Start for which an interrupted class keeps its code.


class Teacher(SharedClass):
    """A workspace's class, with its phones' server, its models and the teacher's actions."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.models = Models(workspace)
        self.league, self.suspects = league.League(self.room, self.models), Suspects(self.room)
        self.server: Server | None = None
        self.learning: Learning | None = None
        self._answering: object = None  # It stays open, so that no phone waits for its file.
        self._running = ExitStack()  # Holds the claim and the server, from Start to End.

    def set_prompts(self, prompts: Prompts) -> None:
        """Other prompts begin a new class, and leave this one as a data set."""
        with self._turn():
            if prompts != self.room.prompts:
                self.empty(keep_data=True)
                self.room.decide(prompts=prompts)

    def reader_titles(self) -> dict[str, str]:
        """The models that could answer, by id."""
        if live := self.live:
            return {id: entrant.title for id, entrant in live.entrants.items()}
        return self.models.titles()

    def choose_reader(self, id: str) -> None:
        if self.live:
            self.decide(guesser=id)
        else:
            self.decide(reader=id, reader_run=self.models.run_created().get(id, 0.0))

    def reader(self) -> tuple[str, Guesser]:
        """The model that answers, and its id. The first one stands in for one that has gone."""
        if live := self.live:
            return live.chosen.id, live
        state = self.room.state
        id, reader = self.models.answering(state.reader, state.reader_run)
        self._answering = reader.model
        return id, reader

    def suspect_labels(self) -> dict[str, int]:
        """The likelier label of each suspect so far, by its id."""
        return live.suspects() if (live := self.live) else self.suspects.found()

    @property
    def interrupted(self) -> bool:
        """Whether a class was cut short lately, so that its phones may still be trying."""
        state = self.room.state
        return bool(state.code) and not self.server and time() - state.started < RESUMABLE

    def start(self, host: str, port: int | None = None, new: bool = False) -> None:
        """Let phones into the class, or into a `new` one, which leaves this one as a data set."""
        with self._turn(), ExitStack() as running:
            if self.server:
                return
            if new:
                self.empty(keep_data=True)
            running.enter_context(self._claim.held())
            state = self.room.state
            if not self.interrupted:
                self.room.decide(code=new_code(), started=time(), paused=False, locked=False)
            try:
                port = (state.port or PORTS[0]) if port is None else port
                server = Server(self.room, lambda: self.reader()[1], host, port)
            except Refusal:
                self.room.decide(code=state.code, started=state.started)
                raise
            running.callback(server.close)
            self.room.decide(host=host, port=server.port)
            self.server, self._running = server, running.pop_all()

    def end(self) -> None:
        """Tell the phones, and stop listening. The drawings stay."""
        with self._turn():
            self._running.close()
            self.server = None
            self.room.decide(code="")
            self._publish_soon()

    def draw(self, token: str, label: int, strokes: Strokes, side: int) -> Submission:
        """Add a drawing from the dashboard's canvas. A token counts once."""
        with self._turn():
            one = self.room.add(CANVAS, token, label, submission.from_canvas(strokes, side))
            self._publish_soon()
            return one

    def remove(self, ids: Iterable[str]) -> None:
        """Take drawings, or phones with all of theirs, off the wall and out of the data set."""
        with self._turn():
            ids = set(ids)
            devices = tuple(id for id in self.room.phones() if id in ids)
            drawings = tuple(one.id for one in self.room.drawings() if one.id in ids)
            if devices or drawings:
                self._edit(*self.room.state.edits, Edit(devices=devices, drawings=drawings))

    def relabel(self, labels: Mapping[str, int]) -> None:
        """Correct these drawings' labels, or confirm them."""
        with self._turn():
            wall, checked = self.room.wall.by_id, self.room.checked
            if new := {id: k for id, k in labels.items() if id in wall and checked.get(id) != k}:
                self._edit(*self.room.state.edits, Edit(labels=new))

    def undo(self, edit_id: str) -> None:
        with self._turn():
            self._edit(*(edit for edit in self.room.state.edits if edit.id != edit_id))

    def _edit(self, *edits: Edit) -> None:
        self.room.decide(edits=edits)
        if not self.server or datasets.published(self.room):
            self._publish_soon()

    def empty(self, keep_data: bool) -> None:
        """Make way for another class. With `keep_data`, this one stays as a data set."""
        with self._turn():
            if self.server:
                raise Refusal("End the class first.")
            if self.reader()[0] in league.taught(self.room):  # The next class starts afresh.
                self.choose_reader(FIRST_READER)
            self._name_version_1_models()
            if keep_data:
                self.publish()
            else:
                datasets.withdraw(self.room)
            self.room.empty()
            self._replace_lesson(None)

    def _name_version_1_models(self) -> None:
        """Version 1 called every kept model "taught by the class", which the next would misread."""
        for item in self.workspace.items("models"):
            pupil, unnamed, rest = item.name.partition(", taught by the class")
            if item.id in self.room.state.learnt and unnamed and not rest:
                self.workspace.rename(item.id, self._taught_name(pupil))

    @property
    def live_model_is_kept(self) -> bool:
        """Whether the model that answers has been kept since the wall last changed."""
        return bool(
            self.live and self.live.kept.get(self.live.edition) in self.workspace.titles("models")
        )

    def keep_live_model(self) -> None:
        with self._turn():
            if (live := self.live) and not self.live_model_is_kept:
                edition, name = live.edition, self._taught_name(live.chosen.title)
                live.kept = {edition: self.workspace.add_model(name, live.final_model())}

    def _taught_name(self, pupil: str) -> str:
        return f"{pupil}, taught by {datasets.class_name(self.room)}"

    def pupils(self) -> dict[str, str]:
        """The models that can learn by gradient, and that have seen none of the drawings."""
        taught, titles, able = league.taught(self.room), self.models.titles(), {}
        for id, reader in self.models.readers().items():
            with suppress(Refusal):
                if id in titles and id not in taught and reader.can_learn:
                    able[id] = titles[id]
        return able

    def learn(self, id: str) -> None:
        with self._turn():
            if id not in self.pupils() or not (pupil := self.models.get(id)):
                raise Refusal("That model has gone, or cannot learn from this class.")
            if not (self.learning and self.learning.job.running) or self.withdrawn():
                self._replace_lesson(Learning(id, pupil, self.room.drawings()))

    def _replace_lesson(self, lesson: Learning | None) -> None:
        if self.learning:
            self.learning.job.cancel()
        self.learning = lesson

    def withdrawn(self) -> str:
        """Why the last lesson's result no longer stands, if it does not."""
        lesson = self.learning
        if lesson and not lesson.holds_for(self.room.wall):
            return (
                "The result is withdrawn, because some of its drawings were removed or relabelled."
            )
        if lesson and self.models.get(lesson.pupil_id) is not lesson.pupil:
            return "The result is withdrawn, because the model that it began from has changed."
        return ""

    def keep_model(self) -> None:
        """Keep the model that has just learnt, and let it read from now on."""
        with self._turn():
            if reason := self.withdrawn():
                raise Refusal(reason)
            lesson = self.learning
            if lesson and lesson.progress == 1 and lesson.kept not in self.models.titles():
                name = self._taught_name(self.models.name(lesson.pupil_id))
                lesson.kept = self.workspace.add_model(name, lesson.model)
                seen = {lesson.kept: [one.id for one in lesson.split.train]}
                self.room.decide(learnt=self.room.state.learnt | seen)
                self.choose_reader(lesson.kept)
