"""Work that a page waits for, and that would hold up other people's clicks meanwhile."""

from collections.abc import Callable
from typing import Any, TypeVar

from classlab.runtime import headroom, pool
from classlab.runtime.jobs import Job, result_of

T = TypeVar("T")


def in_worker(owner: str, function: Callable[..., T], *arguments: Any, quick: bool = False) -> T:
    """`function(*arguments)`. If that is `quick` it shares a worker, and queues behind no fit."""
    if pool.shared().serves_many() and not quick:
        headroom.check()

    def work(job: Job[T]) -> T:
        lane: pool.LaneName = "shared" if quick else "brief"
        return pool.shared().run(job, lane, pool.without_pause, function, *arguments, private=True)

    return result_of(work, owner)


def unless_alone(owner: str, function: Callable[..., T], *arguments: Any, quick: bool = False) -> T:
    """The same, but someone who has the dashboard to themselves is spared the worker."""
    if pool.shared().serves_many():
        return in_worker(owner, function, *arguments, quick=quick)
    return function(*arguments)
