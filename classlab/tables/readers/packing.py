"""The file inside a compressed one."""

import re
from importlib import import_module
from io import BytesIO

from classlab.tables.limits import MOST_BYTES, MOST_UNPACKED
from mlcore.io import archive

# How a stream begins, by the module of Python's that opens it.
STREAMS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh\d(1AY&SY|\x17rE8P)", "lzma": rb"\xfd7zXZ\0"}
CLUTTER = re.compile(r"(/|\.DS_Store|Thumbs\.db|desktop\.ini)$|^__MACOSX/")  # In a zipped folder.


def unpacked(content: bytes) -> bytes:
    """What a .gz, .bz2 or .xz holds, or a .zip of just one file. Any other file stays as it is."""
    if module := stream_module(content):
        content = import_module(module).open(BytesIO(content)).read(MOST_BYTES + 1)
    elif content.startswith(archive.ZIP):
        zipped = archive.open_zip(content, MOST_UNPACKED)
        names = [name for name in zipped.namelist() if not CLUTTER.search(name)]
        if len(names) == 1 and not names[0].endswith(".npy"):
            archive.check_size(zipped.getinfo(names[0]).file_size, MOST_BYTES, "Unpacked, the file")
            content = zipped.read(names[0])
    archive.check_size(len(content), MOST_BYTES, "Unpacked, the file")
    return content


def stream_module(content: bytes) -> str | None:
    return next((name for name, start in STREAMS.items() if re.match(start, content)), None)
