"""`classlab mark` on a class of 60, in which one student crashes Python and one never ends."""

import csv
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import students
from benchmarks.measure import Row, duration

CLASS, TARGET = 60, 30
FAULTS = {"crash": "import os; os._exit(1)", "endless": "while True: pass"}
# The command, and then the processor time of its workers. Linux's are children of a fork server.
PROGRAM = """
import sys, psutil
from classlab.cli import main
from classlab.marking import processes
processes.START_METHOD = sys.argv[1]
main(["mark", sys.argv[2], "--out", sys.argv[3]])
us = psutil.Process()
print(sum(sum(process.cpu_times()[:4]) for process in [us, *us.children()]))
"""


def write_class(folder: Path) -> None:
    """The faulty two sort last, so that nothing runs beside the endless loop."""
    solutions = [*students.solutions("first").values(), *students.solutions("second").values()]
    for number in range(CLASS - len(FAULTS)):
        (theirs := folder / f"student {number}").mkdir(parents=True)
        students.save(solutions[number % len(solutions)], theirs)
    for name, body in FAULTS.items():
        (folder / f"the {name}.py").write_text(f"def cost(theta, X, y, lam):\n    {body}\n")


def cases() -> Iterator[Row]:
    methods = {"forkserver": "as on Linux"} if sys.platform == "linux" else {}
    for method, where in (methods | {"spawn": "as on Windows and macOS"}).items():
        with TemporaryDirectory() as scratch:
            folder, out = Path(scratch, "class"), Path(scratch, "marks.csv")
            write_class(folder)
            start = time.perf_counter()
            said = subprocess.check_output([sys.executable, "-c", PROGRAM, method, folder, out])
            seconds = time.perf_counter() - start
            rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
        assert len(rows) == CLASS and sum(row["cost"] == "wrong" for row in rows) == len(FAULTS)
        measured = f"{duration(seconds)} ({duration(float(said.split()[-1]))} of processor time)"
        yield Row(f"Marking {CLASS} students, {where}", measured, f"{TARGET} s", seconds <= TARGET)
