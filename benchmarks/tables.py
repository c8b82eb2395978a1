"""Reading and preparing a CSV file, beside pandas, and how the cost grows with the rows."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measure import Row, best, duration, versus
from classlab import tables
from mlcore import Features

# Run in a new process, where the peak is not an earlier case's.
MEMORY = """
import psutil, sys, threading, time
from benchmarks.tables import prepare
prepare(b"a,b\\n1,x\\n2,x\\n3,y\\n4,y")
process, done = psutil.Process(), threading.Thread(target=prepare, args=[sys.argv[1]])
peak = start = process.memory_info().rss
done.start()
while done.is_alive():
    peak = max(peak, process.memory_info().rss)
    time.sleep(0.001)
print(peak - start)
"""


def prepare(file: Path | bytes) -> None:
    """Everything between a file and the numbers that a model takes."""
    table = tables.read(file)
    data, _ = tables.build(table, tables.propose(table))
    Features().fit(data).transform(data.X)


def write(path: Path, rows: int, decimals: int) -> Path:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(10_000, 49)).round(decimals)).add_prefix("x")
    frame["label"] = rng.choice(["red", "green", "blue"], len(frame))
    header, body = frame.to_csv(index=False).split("\n", 1)
    path.write_text(f"{header}\n{body * (rows // len(frame))}", encoding="utf-8")
    return path


def megabytes(path: Path) -> float:
    return int(subprocess.check_output([sys.executable, "-c", MEMORY, path])) / 2**20


def beside_pandas(path: Path, decimals: int) -> Row:
    ours, theirs = best(lambda: prepare(path)), best(lambda: pd.read_csv(path))
    case = f"Read and prepare a 100,000 × 50 CSV, {decimals} decimals"
    return versus(case, ours, theirs, "pandas.read_csv alone", 0.5)


def growth(small: Path, large: Path, span: str) -> Iterator[Row]:
    few, many = best(lambda: prepare(small)), best(lambda: prepare(large), budget=15)
    measured = f"{many / few:.1f}× ({duration(few)} to {duration(many)})"
    yield Row(f"Time, {span}", measured, "at most 12×", many <= 12 * few)
    few, many = megabytes(small), megabytes(large)
    measured = f"{many / few:.1f}× ({few:.0f} MB to {many:.0f} MB)"
    yield Row(f"Memory, {span}", measured, "at most 12×", many <= 12 * few)


def cases() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for decimals in (16, 1, 4):
            yield beside_pandas(write(Path(folder, "table.csv"), 100_000, decimals), decimals)
        for rows in (10_000, 100_000):
            small, large = (write(Path(folder, f"{m}.csv"), m, 4) for m in (rows, 10 * rows))
            yield from growth(small, large, f"from {rows:,} rows to {10 * rows:,}")
