"""Damage every kind of file, and stop at the first that gives neither a result nor one sentence.

    python -m tests.fuzz.run FOLDER [ROUNDS [KIND ...]]

That file is left in FOLDER, even if it kills the process. The caps need Linux.
"""

import random
import resource
import signal
import sys
import warnings
from pathlib import Path

import psutil
import pyarrow as pa

from mlcore.refusal import Refusal
from tests.fuzz.damage import damaged
from tests.fuzz.samples import samples

SPARE_MEMORY = 2**30
SECONDS = 10  # Of processor time, for one file.


def check(use, content):
    signal.setitimer(signal.ITIMER_PROF, SECONDS)  # With no handler, it ends the process.
    try:
        use(content)
    except ValueError as error:
        sentence = str(error)
        plain = type(error) in (ValueError, Refusal) and sentence.endswith(".")
        if not plain or "\n" in sentence or isinstance(error.__context__, MemoryError):
            raise


def main(folder, rounds=15, *kinds):
    pa.set_cpu_count(2)  # Each thread takes address space.
    warnings.simplefilter("error", RuntimeWarning)
    chosen = {kind: pair for kind, pair in samples().items() if kind in kinds or not kinds}
    for content, use in chosen.values():
        use(content)
    cap = psutil.Process().memory_info().vms + SPARE_MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    Path(folder).mkdir(exist_ok=True)
    for kind, (content, use) in chosen.items():
        for seed in range(int(rounds)):
            copy = Path(folder, f"{kind}-{seed}")
            copy.write_bytes(damaged(content, random.Random(seed)))
            check(use, copy.read_bytes())
            copy.unlink()
    print(len(chosen) * int(rounds), "files passed")


if __name__ == "__main__":
    main(*sys.argv[1:])
