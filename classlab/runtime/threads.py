"""Threads: how many the linear algebra may have, and one that acts after a delay."""

from collections.abc import Callable
from threading import Timer

# Each library reads its own as it is loaded. Apple's Accelerate can be limited in no other way.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def later(seconds: float, action: Callable[[], object]) -> None:
    """Do something after a while, unless Python has exited by then."""
    timer = Timer(seconds, action)
    timer.daemon = True
    timer.start()
