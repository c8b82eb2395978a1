"""Print benchmarks as Markdown tables: all of them, or those named. Run it on an idle machine.

Of `pages` and `play`, some groups of cases can be chosen, as in `pages:clicks:pen`.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

# Users leave the choice of kernels to the BLAS, which makes it when NumPy is first imported.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)

NAMES = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[!_]*.py")
    if "def cases(" in path.read_text(encoding="utf-8")
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--threads", type=int, default=1, help="for all sides, unless a row says")
args = parser.parse_args()
for name in args.names or NAMES:
    stem, *groups = name.split(":")
    module = import_module(f"benchmarks.{stem}")
    print(f"\n## {name}\n\n| Case | Measured | Target | Met |\n|---|---|---|---|")
    with threadpool_limits(args.threads):
        for row in module.cases(*groups):
            verdict = "" if row.met is None else "yes" if row.met else "**no**"
            print(f"| {row.case} | {row.measured} | {row.target} | {verdict} |", flush=True)
