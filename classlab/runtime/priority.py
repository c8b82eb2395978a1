"""How far a worker gives way to the dashboard's clicks."""

import os
import sys

import psutil

NICENESS = 5  # A third of a click's claim on a core. Much less would starve beside a busy browser.
AMONG_MANY = 15  # A thirtieth. Their browsers are elsewhere. Lower still makes no click quicker.


def lower_process() -> None:
    """For every worker. Windows then runs it only on a core that nothing else wants."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)


def give_way() -> None:
    """For a task among many people. Only Linux has a niceness for each thread.

    It holds for this thread and those that it starts, so it ends with the task.
    """
    if sys.platform == "linux":
        os.nice(AMONG_MANY - NICENESS)
