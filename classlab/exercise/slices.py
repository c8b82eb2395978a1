"""Tell from a student's code whether it may treat many rows otherwise than a few.

Many rows are slow to try, so only such code is given them. No verdict rests on this alone.
"""

import dis
from collections.abc import Iterator
from types import CodeType

from classlab.exercise.work import Reach, home

MOST_ROWS = 5000  # The course's. A limit beyond them leaves nothing out.
SHORTENS = "min|head|islice"


def row_limit(reach: Reach, rows: int) -> int | None:
    """The largest number in the code that may be a limit on rows, if `rows` are within it."""
    limits = [int(n) for n in reach.numbers() if rows <= n < MOST_ROWS and n == int(n)]
    if any(0.5 <= n < 1 for n in reach.numbers()) and reach.mentions("int|round|floor"):
        limits.append(rows)  # It may keep a share of them.
    if limits and (reach.mentions(SHORTENS) or any(_takes_start(*s, rows) for s in _slices(reach))):
        return max(limits)
    return None


def takes_batches(reach: Reach) -> bool:
    """Whether it splits an array, or takes a slice that ends at a computed place."""
    computed = any(
        stop.opname == "BINARY_OP" or "FAST" in stop.opname for _, stop in _slices(reach)
    )
    return computed or reach.mentions("(array_|v)?split|choice|sample|batched")


def _takes_start(start: dis.Instruction, stop: dis.Instruction, rows: int) -> bool:
    if isinstance(stop.argval, slice):  # Python 3.14 makes one constant of `:1000`.
        return (stop.argval.stop or 0) >= rows
    if _is_constant(stop):
        return isinstance(stop.argval, int) and stop.argval >= rows
    if stop.opname == "CALL":  # As in [:int(0.8 * m)].
        return True
    return _is_constant(start) and not start.argval and stop.opname.startswith("LOAD_")


def _is_constant(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_CONST", "LOAD_SMALL_INT")


def _slices(reach: Reach) -> Iterator[tuple[dis.Instruction, dis.Instruction]]:
    """The last two instructions that make the bounds of each slice."""
    codes = [function.__code__ for function in reach.functions.values() if home(function)]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        steps = list(dis.get_instructions(code))
        for start, stop, use in zip(steps, steps[1:], steps[2:], strict=False):
            if use.opname in ("BUILD_SLICE", "BINARY_SLICE") or isinstance(stop.argval, slice):
                yield start, stop
