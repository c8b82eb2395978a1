"""The one pool of processes that does everyone's heavy work, and does the same work only once."""

import atexit
import os
import shutil
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp
from threading import RLock
from time import monotonic
from typing import Any, Literal, NamedTuple, TypeVar

from classlab.runtime.caches import Cache
from classlab.runtime.jobs import Job
from classlab.runtime.lanes import Lane, Task
from classlab.runtime.parcels import fingerprint, weight
from classlab.runtime.post import Post
from classlab.runtime.processes import Process
from classlab.runtime.turns import Turn
from classlab.runtime.worker import Kind
from mlcore.refusal import Refusal
from mlcore.training import Stopped

T = TypeVar("T")
# Work that often asks `turn.stop()`, and needs little memory, shares a worker. Other work has one
# to itself, which can be killed. Brief fits have their own lane, so that no long one holds them up.
LaneName = Literal["shared", "brief", "large"]
SEATS = 16
LARGE_BYTES, BRIEF_SECONDS = 60_000_000, 15
RESULTS_BYTES = 100_000_000
LOOK = 0.25  # Seconds between a waiting job's looks at its place, and at whether it is wanted.
WINDING_UP = 60  # Seconds for a steered task to hand in what it has, once it is cancelled.
GAVE_WAY = "It was stopped to give others a turn, since they were waiting for its place."


def lane_for(size: float) -> LaneName:
    """For work that takes turns, and needs about so many bytes."""
    return "large" if size > LARGE_BYTES else "shared"


class Outcome(NamedTuple):
    """How a task ended."""

    result: Any
    error: Exception | None = None


class Work:
    """A task, with the jobs that follow it. If it has a `key`, others may join it late."""

    def __init__(self, key: bytes | None) -> None:
        self.key = key
        self.task: Task | None = None
        self.news: list[Any] = []
        self.followers: dict[Job[Any], Callable[[Any], object]] = {}
        self.outcome: Outcome | None = None


class Pool:
    """Runs `function(turn, *arguments)` in a worker, for a job that waits for the result."""

    def __init__(self, launch: Callable[[Path], Process] = Process) -> None:
        self.post = post = Post(Path(mkdtemp(prefix="classlab-")), lends=True)
        self.serves_many: Callable[[], bool] = bool  # If so, new tasks get a lower priority.
        size, start = min(max(2, os.cpu_count() or 2), 4), partial(launch, post.folder)
        self.lanes: dict[LaneName, Lane] = {
            "shared": Lane(size, SEATS, post, start),
            "brief": Lane(size, 1, post, start),
            "large": Lane(2, 1, post, start),
        }
        self._lock = RLock()
        self._under_way: dict[bytes | None, Work] = {}
        self._done: Cache[Work] = Cache(RESULTS_BYTES)

    def warm_up(self, name: LaneName, *modules: str) -> None:
        """Have a worker ready in this lane, with these modules imported."""
        for other, lane in self.lanes.items():
            lane.rest(keep=other in (name, "shared"))
        if self.lanes[name].warm_up(set(modules)):
            self.lanes[name].submit(Task("", self.post.pack((_load, modules)), lambda *_: None))

    def run(
        self,
        job: Job[Any],
        lane: LaneName,
        function: Callable[..., T],
        *arguments: Any,
        hear: Callable[[Any], object] = id,
        private: bool = False,
    ) -> T:
        """The result, shared with everyone who asks for the same. A cancel raises `Stopped`.

        `hear` is given whatever the function says with `turn.say`. Work that is `private` is
        neither shared nor kept.
        """
        key = None if private else fingerprint((function, arguments))
        with self._lock:
            known = self._done.get(key) or self._under_way.get(key)
            work = known or Work(key)
            if key and not known:
                self._under_way[key] = work
            work.followers[job] = hear
            for news in work.news:
                hear(news)
        try:
            if not known:
                self._submit(work, job, lane, (function, arguments))
            while not work.outcome:
                if job.cancelled:
                    raise Stopped
                if self._look(work, job, lane):
                    raise Refusal(GAVE_WAY)
            return _result(work.outcome)
        finally:
            self._leave(work, job, lane)

    def fit(self, job: Job[Any], seconds: float, function: Callable[..., T], *arguments: Any) -> T:
        """As `run`, for `function(*arguments)`, which takes about so long and never pauses."""
        lane: LaneName = "brief" if seconds < BRIEF_SECONDS else "large"
        return self.run(job, lane, without_pause, function, *arguments)

    def steer(
        self,
        job: Job[Any],
        lane: LaneName,
        function: Callable[..., T],
        *arguments: Any,
        hear: Callable[[Any], object],
        orders: Callable[[], object],
    ) -> T:
        """The result of one job's own task, which gets `turn.orders` and winds up on a cancel."""
        work, deadline = Work(None), None
        work.followers[job] = hear
        try:
            self._submit(work, job, lane, (function, arguments), orders())
            while (task := work.task) and not work.outcome:
                self.lanes[lane].order(task, orders())
                if job.cancelled and not deadline:
                    deadline = monotonic() + WINDING_UP
                    self.lanes[lane].cancel(task)
                elif deadline and monotonic() > deadline:
                    raise Stopped
                elif self._look(work, job, lane) and not deadline:
                    job.remark = GAVE_WAY
                    job.cancel()
            assert work.outcome
            return _result(work.outcome)
        finally:
            self._leave(work, job, lane)

    def close(self) -> None:
        for lane in self.lanes.values():
            lane.close()
        shutil.rmtree(self.post.folder, ignore_errors=True)

    def _submit(
        self, work: Work, job: Job[Any], lane: LaneName, call: object, orders: object = None
    ) -> None:
        lent: list[Any] = []
        try:
            parcel = self.post.pack(call, lent)
        except Exception as error:
            self._hear(work, Kind.ERROR, error, 0)
            return
        hear = partial(self._hear, work)
        work.task = Task(job.owner, parcel, hear, self.serves_many(), orders, lent)
        self.lanes[lane].submit(work.task)

    def _look(self, work: Work, job: Job[Any], lane: LaneName) -> bool:
        """Note the job's place, wait a little, and say whether its task has had its time."""
        task = work.task
        job.place = self.lanes[lane].place(task) if task else 0
        job.nap(LOOK)
        return bool(task and self.lanes[lane].overstays(task))

    def _hear(self, work: Work, kind: Kind, value: Any, size: int) -> None:
        with self._lock:
            if kind == Kind.NEWS:
                work.news += [value] * bool(work.key)
                for job, hear in work.followers.items():
                    job.place = 0
                    hear(value)
                return
            work.outcome = Outcome(value) if kind == Kind.RESULT else Outcome(None, value)
            work.task = None
            if self._forget(work) and kind == Kind.RESULT:
                self._done.put(work.key, work, max(size, weight(value)))
            for job in work.followers:
                job.wake()

    def _leave(self, work: Work, job: Job[Any], lane: LaneName) -> None:
        with self._lock:
            del work.followers[job]
            job.place = 0
            if work.followers or not (task := work.task):
                return
            self._forget(work)
        self.lanes[lane].abandon(task)

    def _forget(self, work: Work) -> bool:
        """Let nobody else join it, and say whether anyone still could."""
        if open_to_all := self._under_way.get(work.key) is work:
            del self._under_way[work.key]
        return open_to_all


def _result(outcome: Outcome) -> Any:
    if outcome.error:
        raise outcome.error
    return outcome.result


def without_pause(turn: Turn, function: Callable[..., T], *arguments: Any) -> T:
    return function(*arguments)


def _load(turn: Turn, *modules: str) -> None:
    for module in modules:
        import_module(module)


_first_use = RLock()


@cache
def _the_pool() -> Pool:
    atexit.register((pool := Pool()).close)
    return pool


def shared() -> Pool:
    """This process's pool. It is the only one, or nothing would be bounded."""
    with _first_use:
        return _the_pool()
