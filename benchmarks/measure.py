"""What every benchmark shares: a row of the report, and a way to time."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    case: str
    measured: str
    target: str = ""
    met: bool | None = None


def best(work: Callable[[], object], repeats: int = 5, budget: float = 3) -> float:
    """The shortest of several runs, in seconds. Slow work is repeated less."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def in_turns(*works: Callable[[], object], turns: int = 3) -> list[float]:
    """The shortest time of each. They take turns, so that a slow spell falls on all of them."""
    times = [[best(work, budget=0.7) for work in works] for _ in range(turns)]
    return [min(own) for own in zip(*times, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def versus(case: str, ours: float, theirs: float, peer: str, speedup: float) -> Row:
    """A row for our seconds beside a peer's, where the target is `speedup` times its speed."""
    measured = f"{theirs / ours:.2f}× ({duration(ours)}; {peer} {duration(theirs)})"
    return Row(case, measured, f"{speedup:.2g}×", theirs / ours >= speedup)
