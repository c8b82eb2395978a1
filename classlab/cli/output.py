"""Users' text in a terminal."""

import re
import sys

CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def say(*lines: str, aside: bool = False) -> None:
    """Print lines, to standard error if `aside`. What a terminal would obey or lacks is escaped."""
    stream = sys.stderr if aside else sys.stdout
    encoding = stream.encoding or "utf-8"
    for line in lines:
        shown = CONTROL.sub(lambda match: repr(match[0])[1:-1], line)
        print(shown.encode(encoding, "backslashreplace").decode(encoding), file=stream)
