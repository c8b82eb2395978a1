"""Damage every kind of file, and list those that give neither a result nor one sentence.

    python -m tests.fuzz.run FOLDER [ROUNDS [KIND ...]]

The first file with each fault is left in FOLDER, even if it kills the process. The caps need Linux.
"""

import logging
import random
import resource
import signal
import sys
import traceback
import warnings
from pathlib import Path

import psutil
import pyarrow as pa

from classlab.runtime import memory
from mlcore.refusal import Refusal
from tests.fuzz import examples, homework, kept, samples
from tests.fuzz.damage import damaged

SPARE_MEMORY = 2**30
SECONDS = 10  # Of processor time, for one file.


class Bugs(logging.Handler):
    """Those that work in the background has caught, and has only logged."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.errors = []

    def emit(self, record):
        self.errors.append(record.exc_info[1])


def fault(use, content, bugs):
    signal.setitimer(signal.ITIMER_PROF, SECONDS)  # With no handler, it ends the process.
    bugs.errors.clear()
    try:
        use(content)
    except Exception as error:
        plain = isinstance(error, Refusal) and str(error).endswith(".") and "\n" not in str(error)
        if not plain or isinstance(error.__context__, MemoryError):
            return error
    return next(iter(bugs.errors), None)


def main(folder, rounds=10, *kinds):
    memory.share_one_heap()
    pa.set_cpu_count(2)  # Each thread takes address space.
    warnings.simplefilter("error", RuntimeWarning)
    logging.getLogger("classlab").addHandler(bugs := Bugs())
    every = samples.samples() | examples.samples() | kept.samples() | homework.samples()
    chosen, places = {kind: every[kind] for kind in kinds or every}, set()
    for content, use in chosen.values():
        use(content)
    cap = psutil.Process().memory_info().vms + SPARE_MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    Path(folder).mkdir(exist_ok=True)
    for kind, (content, use) in chosen.items():
        for seed in range(int(rounds)):
            copy = Path(folder, f"{kind}-{seed}")
            copy.write_bytes(damaged(content, random.Random(seed)))
            error = fault(use, copy.read_bytes(), bugs)
            if error and (place := tuple(traceback.format_tb(error.__traceback__))) not in places:
                places.add(place)
                print(copy, "".join(traceback.format_exception(error)), sep="\n", file=sys.stderr)
            else:
                copy.unlink()
    print(f"{len(chosen) * int(rounds)} files, {len(places)} faults")
    return bool(places)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
