"""The lines of a format that has comments, such as ARFF and LIBSVM."""

from collections.abc import Iterator
from io import BytesIO, TextIOWrapper

Line = tuple[int, str]  # Its number in the file, and its text.


def written_lines(content: bytes, comment: str) -> Iterator[Line]:
    """Each line of this UTF-8 text that is neither empty nor a comment, without outer spaces."""
    lines = enumerate(map(str.strip, TextIOWrapper(BytesIO(content), "utf-8", "replace")), 1)
    return ((number, line) for number, line in lines if line and not line.startswith(comment))
