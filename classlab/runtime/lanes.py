"""A lane of the pool: a few workers, the tasks that they hold, and the queue for a seat."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from queue import SimpleQueue
from threading import RLock, Thread
from time import monotonic
from typing import Any

from classlab.runtime.post import Post
from classlab.runtime.processes import Process
from classlab.runtime.threads import later
from classlab.runtime.worker import Kind
from mlcore.training import Stopped

MOST_EACH = 6  # Seats that one person may hold in a lane.
LONGEST = 300  # Seconds that a task may keep a whole worker from someone who is waiting.
LONGEST_SECOND = 5  # The same, for a person who holds another as well.
LAST_WORDS = 1.0  # Seconds for an abandoned task to end, before its own worker is killed.
IDLE_SECONDS = 600


@dataclass(eq=False)
class Task:
    """A packed call. `hear` gets its news, and at last its result or its error."""

    owner: str
    call: bytes
    hear: Callable[[Kind, Any, int], None]  # The kind of message, its value and its bytes.
    gives_way: bool = False  # Whether it has the lower priority that suits a class.
    orders: object = None
    lent: object = None  # The arrays that the call needs, which it keeps alive.
    worker: "Worker | None" = None
    began: float = 0.0
    number: int = field(default_factory=count().__next__)


class Worker:
    """The dashboard's side of one process. Its own threads use the pipe, so nobody else waits."""

    def __init__(self, lane: "Lane") -> None:
        self.tasks: dict[int, Task] = {}
        self.last_owners: dict[str, float] = {}  # When each last began a task here.
        self.idle_since = monotonic()
        self.warmed: set[str] = set()  # The modules that it has been asked to import in advance.
        self._lane, self._process = lane, lane.launch()
        self._outbox: SimpleQueue[tuple[int, Kind, object] | None] = SimpleQueue()
        for work in (self._write, self._read):
            Thread(target=work, name="classlab pool", daemon=True).start()

    def send(self, task: Task, kind: Kind, value: object = None) -> None:
        self._outbox.put((task.number, kind, value))

    def kill(self) -> None:
        self._process.kill()

    def _write(self) -> None:
        with suppress(OSError):  # The reader finds out why it has gone.
            for number, kind, value in iter(self._outbox.get, None):
                self._process.pipe.send(number, kind, self._lane.post.pack(value))
                del value
        with suppress(OSError):
            self._process.pipe.close()

    def _read(self) -> None:
        for number, kind, parcel in self._process.pipe:
            if task := self.tasks.get(number):
                self._deliver(task, kind, parcel)
            del task, parcel  # Or they would be held until the next message.
        self._outbox.put(None)
        self._lane.lose(self)
        error = self._process.why_it_ended()
        error = Stopped() if self._lane.closed else error
        for task in list(self.tasks.values()):
            task.hear(Kind.ERROR, error, 0)

    def _deliver(self, task: Task, kind: Kind, parcel: bytes) -> None:
        if kind != Kind.NEWS:
            self._lane.release(self, task)
        try:
            task.hear(kind, self._lane.post.unpack(parcel), len(parcel))
        except Exception as error:
            task.hear(Kind.ERROR, error, 0)
            self._lane.abandon(task)


class Lane:
    """At most `size` workers with so many `seats` each. They are started as they are needed."""

    def __init__(self, size: int, seats: int, post: Post, launch: Callable[[], Process]) -> None:
        self.size, self.seats, self.post, self.launch = size, seats, post, launch
        self.workers: list[Worker] = []
        self._queue: list[Task] = []
        self._lock, self.closed = RLock(), False

    def warm_up(self, modules: set[str]) -> bool:
        """Start a worker if there is none, and say whether it is free and needs these modules."""
        with self._lock:
            if not (self.workers or self.closed):
                self.workers.append(Worker(self))
            if self.closed or self.workers[0].tasks:
                return False
            new = modules - self.workers[0].warmed
            self.workers[0].warmed |= new
            return bool(new)

    def submit(self, task: Task) -> None:
        with self._lock:
            self._queue.append(task)
            if self.closed:
                self.cancel(task)
            self._seat()

    def place(self, task: Task) -> int:
        """Its place in the queue, from 1, or 0 once it has a seat."""
        with self._lock:
            return self._in_order().index(task) + 1 if task in self._queue else 0

    def order(self, task: Task, orders: object) -> None:
        with self._lock:
            changed, task.orders = orders != task.orders, orders
            if changed and task.worker:
                task.worker.send(task, Kind.ORDERS, orders)

    def cancel(self, task: Task) -> None:
        """Ask it to wind up. One that is still in the queue ends at once."""
        with self._lock:
            if queued := task in self._queue:
                self._queue.remove(task)
            elif task.worker:
                task.worker.send(task, Kind.CANCEL)
        if queued:
            task.hear(Kind.ERROR, Stopped(), 0)

    def abandon(self, task: Task) -> None:
        """Cancel it and, if it has a worker to itself and does not listen, kill that."""
        self.cancel(task)
        if (worker := task.worker) and self.seats == 1:
            later(LAST_WORDS, partial(self._end, worker, lambda: task.number in worker.tasks))

    def overstays(self, task: Task) -> bool:
        """Whether it should give up its worker to someone who has none. Only one is asked."""
        with self._lock:
            held = self._held()
            if self.seats > 1 or all(held[waiting.owner] for waiting in self._queue):
                return False
            seated = [one for worker in self.workers for one in worker.tasks.values()]
            if seconds := [one for one in seated if held[one.owner] > 1]:
                first, longest = max(seconds, key=lambda one: one.began), LONGEST_SECOND
            else:
                first, longest = min(seated, key=lambda one: one.began, default=task), LONGEST
            return task is first and task in seated and monotonic() > task.began + longest

    def release(self, worker: Worker, task: Task) -> None:
        with self._lock:
            del worker.tasks[task.number]
            worker.idle_since = monotonic()
            self._seat()

    def lose(self, worker: Worker) -> None:
        with self._lock:
            if worker in self.workers:
                self.workers.remove(worker)
            self._seat()

    def rest(self, keep: int) -> None:
        """End the workers that have long been idle, but for the first few."""
        with self._lock:
            for worker in self.workers[keep:]:
                if not worker.tasks and monotonic() > worker.idle_since + IDLE_SECONDS:
                    self._end(worker)

    def close(self) -> None:
        """End all work for good. A job that is still going starts no further worker."""
        with self._lock:
            self.closed = True
            for task in list(self._queue):
                self.cancel(task)
            for worker in list(self.workers):
                self._end(worker)

    def _end(self, worker: Worker, still_so: Callable[[], bool] = lambda: True) -> None:
        with self._lock:
            if still_so():
                worker.kill()
                self.lose(worker)

    def _held(self) -> Counter[str]:
        return Counter(task.owner for worker in self.workers for task in worker.tasks.values())

    def _in_order(self) -> list[Task]:
        """First come, first served, except that everyone's first task goes before any second."""
        held, rounds = self._held(), {}
        for task in self._queue:
            rounds[task] = held[task.owner]
            held[task.owner] += 1
        return sorted(self._queue, key=rounds.__getitem__)

    def _seat(self) -> None:
        for task in self._in_order():
            if self._held()[task.owner] >= MOST_EACH:
                continue
            try:
                if not (worker := self._worker_for(task.owner)):
                    return
            except OSError as error:  # The system would start no process.
                self._queue.remove(task)
                task.hear(Kind.ERROR, error, 0)
                continue
            self._queue.remove(task)
            task.worker, task.began, worker.tasks[task.number] = worker, monotonic(), task
            worker.last_owners[task.owner] = task.began
            worker.send(task, Kind.START, (task.owner, task.orders, task.call, task.gives_way))

    def _worker_for(self, owner: str) -> Worker | None:
        """The least busy one, and among equals the one that may still have this person's work."""
        free = [worker for worker in self.workers if len(worker.tasks) < self.seats]
        best = min(free, key=lambda w: (len(w.tasks), -w.last_owners.get(owner, 0)), default=None)
        if (not best or best.tasks) and len(self.workers) < self.size:
            self.workers.append(Worker(self))
        return best or next((w for w in self.workers if not w.tasks), None)
