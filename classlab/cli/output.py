"""Users' text in a terminal."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper

CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def allow_any_letter() -> None:
    """Write UTF-8 to a pipe or a file, where Windows would use a code page that has no θ.

    A terminal keeps its encoding, as does a stream with PYTHONIOENCODING. What it lacks is escaped.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def say(*lines: str, aside: bool = False) -> None:
    """Print lines, to standard error if `aside`. What a terminal would obey is escaped."""
    stream = sys.stderr if aside else sys.stdout
    for line in lines:
        print(CONTROL.sub(lambda match: repr(match[0])[1:-1], line), file=stream)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], object]]:
    """Show progress on standard error, as a bar, which a log gets only every few seconds."""
    from tqdm import tqdm

    form, terminal = "{desc}: {percentage:3.0f}% |{bar}| {remaining} left", sys.stderr.isatty()
    pause = 0.2 if terminal else 5
    with tqdm(
        desc=doing, total=1, bar_format=form, leave=False, delay=pause, mininterval=pause
    ) as bar:
        yield lambda share: bar.update(share - bar.n)
