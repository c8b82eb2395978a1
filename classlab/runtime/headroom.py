"""How much of the computer's memory the lab may take."""

import psutil

from mlcore.refusal import Refusal

LOW = 0.1  # Of the computer's memory. With less than this free, it is short.
MODEST_BYTES = 1_000_000_000


def check(more: int = 0) -> None:
    """Refuse what would leave a server short of memory, if it takes so many more bytes."""
    computer = psutil.virtual_memory()
    if computer.available - more < LOW * computer.total:
        raise Refusal("The lab's server is short of memory just now: try again in a minute.")


def takes_too_much(used: int, available: int, total: int) -> bool:
    """A worker may have half of the computer's memory, and only a modest part if that runs low."""
    return used > total / 2 or (used > MODEST_BYTES and available < LOW * total)
