"""The server's side of one tab of Make: it does what each request asks, and draws the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import Lock

from classlab.experiment.settings import Settings
from classlab.export.onnx import to_onnx
from classlab.figures.pictures import thumbnail
from classlab.make import edits, samples, studio, views
from classlab.make import messages as m
from classlab.make.handover import file_name, hand_over
from classlab.make.intake import Intake
from classlab.make.project import Project
from classlab.make.screen import Screen
from classlab.make.tryout import Tryout, content_of
from classlab.make.undo import Editor
from classlab.pictures import network
from classlab.runtime import failures
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace, model_bytes
from mlcore.pictures.mobilenet import SIDE
from mlcore.refusal import Refusal

# Seconds that a reply waits for a new model: briefly if it has an action to show, and else longer,
# which leaves the processor to the model and brings it the moment that it is ready.
QUICK, PATIENCE = 0.02, 0.2
INTERRUPTED = "Adding the files was interrupted: add them again for the rest."


class Desk:
    """What is worth keeping between requests: the open project, and what the browser has of it."""

    bench: studio.Bench

    def __init__(self, workspace: Workspace, is_owner: bool, visitor: str = "") -> None:
        self.visitor = visitor  # On whose share of the pool the work is done.
        self.workspace, self.is_owner, self.reply = workspace, is_owner, m.Reply()
        self.leaving: tuple[str, Settings, str] | None = None  # A page, its settings and a model.
        self._fetching: Job[None] | None = None
        self._lock = Lock()  # A rerun of the whole page can begin before an answer has ended.
        self._unfinished: dict[str, Intake] = {}  # Uploads that were left, by their project's id.
        self.intake: Intake | None = None
        self._turn_to(studio.bench_at(workspace, "pictures"))

    def _turn_to(self, bench: studio.Bench) -> None:
        self._begin_visit(bench)
        self.editor, self.screen = Editor(bench.saved), Screen()

    def _begin_visit(self, bench: studio.Bench) -> None:
        """Leaving ends an upload, since the browser had the files. The next visit says so."""
        if self.intake and self.intake.running:
            self.intake.stop(INTERRUPTED)
            self._unfinished[self.bench.saved.id] = self.intake
        self.bench, self.tryout = bench, Tryout(bench.saved.project.kind)
        self.intake = self._unfinished.get(bench.saved.id)

    @property
    def project(self) -> Project:
        return self.bench.saved.project

    def answer(self, request: m.Request) -> m.Reply:
        with self._lock:
            # After a restart, Streamlit hands in the browser's last request, which is long done.
            is_replayed = request.shown and not self.reply.id and not request.attempt
            if request.id != self.reply.id and not is_replayed:
                reply = m.Reply(request.id)
                if request.shown != self.reply.id:
                    self.screen = Screen()
                with _noted(reply):
                    self._grant(request, reply)
                self._draw(request, reply)
                self.reply = reply
            return self.reply

    def _open(self, address: str) -> None:
        """Turn to a project. If it has gone, turn to the newest, and say so."""
        try:
            if address != self.bench.address:
                self._turn_to(studio.bench_at(self.workspace, address))
            self.bench.saved.refresh()
        except Refusal:
            self._turn_to(studio.any_bench(self.workspace))
            raise

    def _grant(self, request: m.Request, reply: m.Reply) -> None:
        if request.project:
            self._open(request.project)
        elif self.reply.id:  # The page is new, after a visit to another.
            self._begin_visit(self.bench)
        if request.probe is not None:
            with _noted(reply):
                self.tryout.probe(request.probe)
        for action in request.actions:
            with _noted(reply):  # One that is refused costs no other.
                if (notice := edits.apply(self.editor, action)) and not reply.refused:
                    reply.notice = notice
                self._act(action, reply)
        if self.intake:
            self.intake.work(self.editor)
        if self._fetching and not self._fetching.running:
            error, self._fetching = self._fetching.error, None
            if error:
                raise Refusal(error)

    def _act(self, action: m.Action, reply: m.Reply) -> None:
        kind = self.project.kind
        match action:
            case m.Open(address) if address:
                self._open(address)
            case m.Open() if not self.reply.id:
                self._turn_to(studio.any_bench(self.workspace))
            case m.Open():
                self._open(self.bench.address)
            case m.DeleteProject():
                self.workspace.delete(self.bench.saved.id)
                self._open(kind)
            case m.Sample() if not self.project.examples:
                named, new = samples.sample(kind)
                self.editor.change("the sample", lambda p: p.with_named(named))
                self._try(new, reply)
            case m.Try(None, content):
                self._try(content_of(content, kind), reply, content)
            case m.Try(int(id)) if id in self.project.examples:
                self._try(self.project.examples[id].content, reply)
            case m.Offer():
                self.intake = Intake(action, self.project, self.workspace.store.quota)
                reply.wanted = self.intake.wanted
                self._unfinished.pop(self.bench.saved.id, None)
            case m.Deliver() | m.Columns() if not self.intake:
                raise Refusal(INTERRUPTED)
            case m.Deliver() if self.intake:
                self.intake.receive(action)
            case m.Columns() if self.intake:
                self.intake.answer(action)
            case m.Stop() if self.intake and self.intake.running:
                self.intake.stop()
            case m.Stop() | m.Undo() if self.intake and not self.intake.running:
                self.intake = None
                self._unfinished.pop(self.bench.saved.id, None)
            case m.Fetch() if self.is_owner and not self._fetching:
                self._fetching = Job(_fetch)
            case m.Take(to):
                self._take(to, reply)

    def _try(self, content: bytes, reply: m.Reply, file: bytes = b"") -> None:
        self.tryout.take(content, file)
        is_text = self.project.kind == "text"
        reply.tried = content.decode() if is_text else thumbnail(content, SIDE)

    def _take(self, to: str, reply: m.Reply) -> None:
        learner = self.bench.learner
        learner.follow(self.project, self.visitor)
        learner.wait(until=lambda: learner.is_current)
        if not (trained := learner.trained):
            raise Refusal(learner.error or "Give examples to at least two classes first.")
        if to == "model":
            reply.download = file_name(self.project, "npz"), model_bytes(trained.model)
        elif to == "onnx":
            reply.download = file_name(self.project, "onnx"), to_onnx(trained.model)
        else:
            settings, model = hand_over(self.workspace, self.bench.saved.id, trained, self.visitor)
            self.leaving = to, settings, model

    def _draw(self, request: m.Request, reply: m.Reply) -> None:
        project, view, learner, intake = self.project, request.view, self.bench.learner, self.intake
        if self.bench.address != request.project and self.screen.is_blank:
            view = m.View()
        more_to_come = request.recording or (intake and intake.running)
        learner.follow(project, self.visitor, finish=not more_to_come)
        if not (request.recording or learner.rows.unseen > 1):
            learner.wait(QUICK if request.actions else PATIENCE, lambda: learner.is_current)
        busy, trained, marks = learner.busy, learner.trained, learner.marks
        screen, tryout, fetching = self.screen, self.tryout, bool(self._fetching)
        if request.probe is None or request.actions or screen.is_blank:  # Not for every frame.
            screen.show("bar", views.bar(self.workspace, self.bench, self.editor.undoable))
        cards = partial(views.classes, project, view, marks, screen.thumbnails)
        screen.redraw("classes", cards, project, view, marks)
        answer = partial(tryout.answer, trained, project, screen.thumbnails)
        screen.redraw("answer", answer, project, trained, tryout.content)
        screen.show("counted", tryout.counted(view.camera) if view.why else "")
        screen.show("model", views.model(project, learner, self.is_owner, fetching))
        screen.show("intake", views.intake(intake, len(self.bench.saved.damaged)))
        screen.show("stage", views.stage(project.kind, view))
        reply.slots, reply.thumbnails = screen.take_changes(), screen.thumbnails.take_new()
        reply.project, reply.kind, reply.ready = self.bench.address, project.kind, bool(trained)
        reply.busy = busy or fetching or (view.why and tryout.busy)
        if intake:
            reply.taking, reply.wants_files = intake.running, intake.wants_files
            reply.busy |= intake.has_work


@contextmanager
def _noted(reply: m.Reply) -> Iterator[None]:
    """Put a failure's sentence into the reply, which the browser needs even after a bug."""
    try:
        yield
    except Exception as error:
        reply.notice, reply.refused = failures.report(error), True


def _fetch(job: Job[None]) -> None:
    network.download()
