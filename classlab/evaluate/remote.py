"""Slow findings are worked out in the pool, which reports how far they have got."""

from collections.abc import Callable
from typing import Any, TypeVar

from classlab.evaluate.judged import Progress
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.runtime.parcels import weight
from classlab.runtime.turns import Turn
from mlcore.training import Stopped

T = TypeVar("T")
NOTICEABLE = 0.02  # Of the progress bar.


def compute(
    job: Job[Any],
    progress: Progress,
    function: Callable[..., T],
    *arguments: Any,
    private: bool = False,
) -> T:
    """`function(*arguments, progress)`. It may need about as much memory again as it is given."""
    lane, call = pool.lane_for(weight(arguments)), (function, *arguments)
    return pool.shared().run(job, lane, _in_turns, *call, hear=progress, private=private)


def _in_turns(turn: Turn, function: Callable[..., T], *arguments: Any) -> T:
    told = 0.0

    def progress(share: float) -> None:
        nonlocal told
        if turn.stop():
            raise Stopped
        if abs(share - told) >= NOTICEABLE:
            turn.say(told := share)

    return function(*arguments, progress)
