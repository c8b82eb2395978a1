"""How far a worker gives way to the dashboard's clicks."""

import os
import sys
from contextlib import suppress

import psutil

NICENESS = 5  # A third of a click's claim on a core. Much less would starve beside a busy browser.


def lower_process() -> None:
    """For every worker. Windows then runs it only on a core that nothing else wants."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)


def give_way() -> None:
    """For a task among many people, whose browsers are elsewhere: do on Linux as Windows does.

    It holds for this thread and those that it starts, so it ends with the task.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # Some containers forbid it.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
