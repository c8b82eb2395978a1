"""Users' text in a terminal."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def say(*lines: str, aside: bool = False) -> None:
    """Print lines, to standard error if `aside`. What a terminal would obey or lacks is escaped."""
    stream = sys.stderr if aside else sys.stdout
    encoding = stream.encoding or "utf-8"
    for line in lines:
        shown = CONTROL.sub(lambda match: repr(match[0])[1:-1], line)
        print(shown.encode(encoding, "backslashreplace").decode(encoding), file=stream)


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
