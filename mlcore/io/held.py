"""Wait for a file that another program holds. Windows refuses it meanwhile.

Antivirus programs and synchronised folders open a file just after it is written.
"""

from collections.abc import Callable
from time import sleep
from typing import TypeVar

T = TypeVar("T")
PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.8)  # Three seconds in all.


def patiently(action: Callable[[], T]) -> T:
    """Do something to a file, and try again for a while if permission is denied."""
    for pause in PAUSES:
        try:
            return action()
        except PermissionError:
            sleep(pause)
    return action()
