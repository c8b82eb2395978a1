"""Everything that the teacher can do. All of a workspace's tabs share one `Teacher`."""

from collections.abc import Iterable
from secrets import token_hex
from threading import RLock
from time import time

from classlab.classroom import drawing, keeping, league
from classlab.classroom.gate import new_code
from classlab.classroom.learning import Learning
from classlab.classroom.room import CANVAS, Room, saving
from classlab.classroom.server import PORTS, Server
from classlab.classroom.state import State
from classlab.draw import digit_models
from classlab.workspace.items import Workspace
from mlcore.refusal import Refusal

RESUMABLE = 6 * 3600  # Seconds from Start for which an interrupted class keeps its code.


class Teacher:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.room = workspace, Room(workspace)
        self.league = league.League(self.room)
        self.server: Server | None = None
        self.learning: Learning | None = None
        self._lock = RLock()

    @property
    def interrupted(self) -> bool:
        """Whether a class was cut short lately, so that its phones may still be trying."""
        state = self.room.state
        return bool(state.code) and not self.server and time() - state.started < RESUMABLE

    def start(self, host: str, port: int | None = None) -> None:
        with self._lock:
            if self.server:
                return
            state = self.room.state
            if not self.interrupted:
                self.room.decide(code=new_code(), started=time(), paused=False, locked=False)
            try:
                port = (state.port or PORTS[0]) if port is None else port
                self.server = Server(self.room, self.room.state.code, host, port)
            except ValueError:
                self.room.decide(code=state.code, started=state.started)
                raise
            self.room.decide(host=host, port=self.server.port)

    def end(self) -> None:
        with self._lock:
            if self.server:
                self.server.close()
            self.server = None
            self.room.decide(code="")
            self.publish()

    def publish(self) -> str:
        with self._lock, saving():
            return keeping.publish(self.room)

    def draw(self, digit: int, strokes: list[list[list[float]]], side: int) -> drawing.Drawing:
        """Add a drawing from the dashboard's canvas."""
        with self._lock:
            return self.room.add(CANVAS, token_hex(6), digit, drawing.from_canvas(strokes, side))

    def remove(self, ids: Iterable[str]) -> None:
        """Remove drawings or devices, from the class's data set as well."""
        with self._lock:
            self.room.remove(ids)
            if keeping.snapshots(self.room):
                self.publish()

    def empty(self, keep_data: bool) -> None:
        """Make way for another class. With `keep_data`, this one stays as a data set."""
        with self._lock, saving():
            if self.server:
                raise Refusal("End the class first.")
            if self.room.state.reader in league.taught(self.room):  # The next class starts afresh.
                self.room.decide(reader=State.reader)
            if keep_data:
                self.publish()
            else:
                keeping.withdraw(self.room)
            self.room.empty()
            self.learning = None

    def pupils(self) -> dict[str, str]:
        """The models that can be tested fairly, because they have seen none of the drawings."""
        taught = league.taught(self.room)
        return {
            id: name for id, name in digit_models.titles(self.workspace).items() if id not in taught
        }

    def learn(self, id: str) -> None:
        with self._lock:
            if not (title := self.pupils().get(id)):
                raise Refusal("That model is no longer in this workspace.")
            if not (self.learning and self.learning.job.running):
                model = digit_models.model(id, self.workspace)
                self.learning = Learning(title, model, self.room.drawings())

    def keep_model(self) -> None:
        """Keep the model that has just learnt, and let it read from now on."""
        with self._lock:
            if (lesson := self.learning) and lesson.progress == 1 and not lesson.kept:
                name = f"{lesson.title.removesuffix(' (pretrained)')}, taught by the class"
                lesson.kept = self.workspace.add_model(name, lesson.model)
                seen = {lesson.kept: [one.id for one in lesson.split.train]}
                self.room.decide(learnt=self.room.state.learnt | seen, reader=lesson.kept)
