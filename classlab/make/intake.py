"""Files on their way into a project, a few in each request, and an account of what they gave."""

from collections import deque
from collections.abc import Iterator
from io import BytesIO
from secrets import token_hex
from time import monotonic

from classlab.figures.text import count
from classlab.make import picture_files, text_files
from classlab.make.messages import Columns, Deliver, Offer
from classlab.make.picture_files import Found, To
from classlab.make.project import Project, tidy
from classlab.make.undo import Editor
from classlab.pictures.folders import CLUTTER
from classlab.pictures.sources import UNREADABLE, Skipped
from mlcore.data.columns import loosely
from mlcore.io.archive import check_size
from mlcore.refusal import Refusal

MOST_BYTES, MOST_ZIPPED = 100 * 2**20, 500 * 2**20  # Of one file, and of a zip of pictures.
TURN = 0.3  # Seconds of work in one request, so that the page stays alive.
JOURNEY = 0.25  # The share of a file's stretch of the progress bar that stands for sending it.


class Intake:
    """One offer of files. Whatever has been added stays, however it ends."""

    def __init__(self, offer: Offer, project: Project, quota: int | None) -> None:
        self.project, self.offer, self.quota = project, offer, quota
        self.skipped: list[Skipped] = []
        self.classes = self._plan()
        self.wanted = sorted(self.classes)
        self.question: text_files.TextFile | None = None
        self.added = self.repeated = self.elsewhere = 0
        self.notes: list[str] = []
        self._gesture, self._stopped = token_hex(4), False
        self._arriving = BytesIO()
        self._reading: deque[Iterator[Found | Skipped | None]] = deque()
        self._columns: Columns | None = None
        self._read, self._part = 0, 0.0  # Whole files, and the share of the next.
        self._labels: dict[str, int] = {}  # So that a class can be renamed in mid-course.
        self._there = {(e.label, e.content) for e in project.examples.values()}
        self._known = {content for _, content in self._there}

    def _plan(self) -> dict[int, To]:
        """The class of each file to send, by its place in the offer."""
        paths = {}
        for place, (path, size) in enumerate(self.offer.files):
            try:
                if not CLUTTER.search(path):
                    check_size(size, self._most_bytes(path))
                    paths[place] = path
            except Refusal as error:
                advice = " Unpack it, and add the folder." * self._is_zip(path)
                self.skipped.append(Skipped(path, f"{error}{advice}"))
        if self.project.kind == "text":
            return dict.fromkeys(paths, self.offer.label)
        classes, strays = picture_files.sort(self.project, paths, self.offer.label)
        self.skipped += strays
        return classes

    def _is_zip(self, path: str) -> bool:
        return self.project.kind == "pictures" and path.lower().endswith(".zip")

    def _most_bytes(self, path: str) -> int:
        return min(MOST_ZIPPED if self._is_zip(path) else MOST_BYTES, self.quota or MOST_ZIPPED)

    @property
    def running(self) -> bool:
        return not self._stopped and self._read < len(self.wanted)

    @property
    def has_work(self) -> bool:
        return bool(self._reading) and not self.question

    @property
    def share(self) -> float:
        return (self._read + self._part) / len(self.wanted)

    @property
    def wants_files(self) -> bool:
        return self.running and not self._reading

    @property
    def account(self) -> str:
        said = [f"Added {count(self.added, 'example')}{' so far' * self.running}."]
        if self.repeated:
            said.append(f"Left out {self.repeated:,} that the project already had.")
        if self.elsewhere:
            said.append(f"It has {self.elsewhere:,} of those in another class, where they stay.")
        return " ".join(said + self.notes)

    def stop(self, why: str = "Stopped.") -> None:
        self._stopped, self.question, self._arriving = True, None, BytesIO()
        self._reading.clear()
        self.notes.append(why)

    def answer(self, columns: Columns) -> None:
        if self.question:
            self.question.examples(columns)  # If that is refused, the question stays.
            self._columns, self.question = columns, None

    def receive(self, news: Deliver) -> None:
        if not self.running or news.file not in self.classes:
            return
        path, size = self.offer.files[news.file]
        self._arriving.write(news.piece or b"")
        if (arrived := self._arriving.tell()) > self._most_bytes(path):
            self.stop(f"“{path}” is larger than it was said to be.")
        elif news.last:
            content = None if news.piece is None else self._arriving.getvalue()
            self._reading.append(self._contents(path, content, self.classes[news.file]))
            self._arriving = BytesIO()
        else:
            self._part = JOURNEY * arrived / max(size, arrived, 1)

    def _contents(self, path: str, file: bytes | None, to: To) -> Iterator[Found | Skipped | None]:
        try:
            if not file:
                raise Refusal(UNREADABLE if file is None else "The file is empty.")
            if self.project.kind != "text":
                yield from picture_files.read(self.project, path, file, to)
                return
            table, self._columns = text_files.read(path, file, self.offer.label), None
            if not table.is_clear:
                self.question = table
                yield None  # Reading goes on when the question has been answered.
            named, remarks = table.examples(self._columns)
            self.notes.append(remarks)
            yield from (Found(*example) for example in named)
        except Refusal as error:
            yield Skipped(path, str(error))

    def work(self, editor: Editor) -> None:
        """Read for a moment, and save what was found. A table is added whole or not at all."""
        found: list[Found] = []
        until = monotonic() + TURN
        while self.has_work and (monotonic() < until or self.project.kind == "text"):
            match next(self._reading[0], "end"):
                case Found() as example:
                    found.append(example)
                    self._part = JOURNEY + (1 - JOURNEY) * example.share
                case Skipped() as skipped:
                    self.skipped.append(skipped)
                case "end":
                    self._reading.popleft()
                    self._read, self._part = self._read + 1, 0
        try:
            self._keep(found, editor)
        except Refusal as error:
            self.notes.clear()
            self.stop(str(error))

    def _keep(self, found: list[Found], editor: Editor) -> None:
        """The same files can be offered again after an interruption, and only the rest are new."""
        labels = editor.saved.project.labels | self._labels
        named = [(self._class_of(to, labels), content) for to, content, _ in found]
        new = [(to, content) for to, content in named if content not in self._known]
        if new:
            after = editor.change("the upload", lambda p: p.with_named(new), self._gesture)
            self._labels = after.labels | self._labels
        self.added += len(new)
        self.repeated += len(named) - len(new)
        self.elsewhere += sum(example not in self._there for example in named) - len(new)

    def _class_of(self, to: str | int, labels: dict[str, int]) -> str | int:
        """A class's number, if it exists. In a table, as on Data, "SAD" is taken for "sad"."""
        if isinstance(to, int):
            return to
        if (name := tidy(to)) not in labels and self.project.kind == "text" and len(name) > 2:
            name = next((known for known in labels if loosely(known) == loosely(name)), name)
        return labels.get(name, to)
