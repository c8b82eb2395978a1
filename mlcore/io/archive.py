"""The container of our files: a zip of NumPy arrays, with a JSON header and never any code."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from io import BytesIO
from math import prod
from pathlib import Path
from traceback import walk_tb
from typing import IO, Any

import numpy as np

from mlcore.arrays import Array
from mlcore.io.held import patiently
from mlcore.refusal import Refusal

File = str | os.PathLike[str] | IO[bytes]
ZIP = b"PK\x03\x04"
STORED, DEFLATED = 0, 8  # The numbers of those two methods of zipping.
TUPLE = "(tuple)"  # JSON has only lists, so a tuple is written as {"(tuple)": [...]}.


@contextmanager
def or_else(sentence: str) -> Iterator[None]:
    """Turn whatever a damaged file makes a library raise into one sentence."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(_failed_import(error) or sentence) from error


def _failed_import(error: Exception) -> str | None:
    """A sentence, if the fault lies with a library that does not load and not with the file."""
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    loading = [f.f_globals["__name__"] for f in frames if f.f_code.co_name == "<module>"]
    if isinstance(error, ImportError) and error.name:
        loading.append(error.name)
    if not loading and not isinstance(error, ImportError):
        return None
    library = f"the library {loading[-1].partition('.')[0]}" if loading else "a library"
    cause = " ".join(str(error).split())[:200].rstrip(".")
    return f"Reading this file needs {library}, which does not load ({cause}): install it again."


def check_size(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise Refusal(f"{what} is larger than the limit of {limit // 2**20:,} MB.")


def read_bytes(file: File | bytes, limit: int) -> bytes:
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as opened:
            check_size(os.fstat(opened.fileno()).st_size, limit)
            return read_bytes(opened, limit)
    content = file if isinstance(file, bytes) else file.read(limit + 1)
    check_size(len(content), limit)
    return content


def write_bytes(file: File, content: bytes) -> None:
    """A path holds either its old content or the new, whenever the program is killed."""
    if not isinstance(file, str | os.PathLike):
        file.write(content)
        return
    path = Path(file).resolve()
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as opened:
            opened.write(content)
            opened.flush()
            os.fsync(opened.fileno())
        patiently(lambda: draft.replace(path))
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(file)) from None
    finally:
        with suppress(PermissionError):  # If it is still held, the first error says so.
            draft.unlink(missing_ok=True)


def open_zip(content: bytes, limit: int) -> Any:
    """A zip whose members, unpacked, stay within the limit."""
    import zipfile  # Slow to import, and most programs never open a file.

    archive = zipfile.ZipFile(BytesIO(content))
    members = archive.infolist()
    check_size(sum(member.file_size for member in members), limit, "Unpacked, the file")
    check_methods(members)
    return archive


def check_methods(members: Iterable[Any]) -> None:
    """Refuse a zip's members unless they are packed in the usual ways."""
    if {member.compress_type for member in members} - {STORED, DEFLATED}:
        raise Refusal("The file is zipped by an unusual method: unpack it first.")


def read_array(file: IO[bytes], size: int) -> Array:
    """The array in a .npy file of `size` bytes. NumPy would set aside whatever its header asks."""
    npy = np.lib.format
    with warnings.catch_warnings(action="ignore"):
        old = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)
        if dtype.hasobject:
            raise Refusal(
                "The file holds pickled Python objects, which can run code: "
                "save text with .astype(str) instead."
            )
        require(0 <= prod(shape) * max(dtype.itemsize, 1) <= size)
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)


def read_arrays(content: bytes, limit: int) -> dict[str, Array]:
    """The arrays in a .npz file."""
    archive = open_zip(content, limit)
    return {
        member.filename.removesuffix(".npy"): read_array(archive.open(member), member.file_size)
        for member in archive.infolist()
    }


def pack(header: Mapping[str, Any], arrays: Mapping[str, Any], *, compress: bool) -> bytes:
    file = BytesIO()
    write = np.savez_compressed if compress else np.savez
    write(file, header=json.dumps(header).encode(), allow_pickle=False, **arrays)
    return file.getvalue()


def unpack(content: bytes, limit: int, version: int) -> tuple[dict[str, Any], dict[str, Array]]:
    """The header and the arrays of a file of at most this version."""
    arrays = read_arrays(content, limit)
    header = json.loads(
        arrays.pop("header").item(),
        object_hook=lambda value: tuple(value[TUPLE]) if list(value) == [TUPLE] else value,
    )
    if header["version"] > version:
        raise Refusal("The file comes from a newer Classifier Lab: upgrade to open it.")
    require(header["version"] >= 1)
    return header, arrays


def under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays whose names begin with `prefix`, by the rest of their names."""
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def plain(value: Any) -> Any:
    """A value as JSON can hold it. NumPy's numbers and arrays become Python's."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        items = [plain(item) for item in value]
        return items if isinstance(value, list) else {TUPLE: items}
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: plain(item) for key, item in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    raise Refusal(
        f"A file holds only text, numbers, lists and dicts with text keys, not {value!r:.40}."
    )


def require(condition: Any) -> None:
    """Inside `or_else`: the file is damaged unless this holds."""
    if not condition:
        raise ValueError("The parts of the file disagree.")


def texts(values: Any) -> tuple[str, ...]:
    """A header's list of names."""
    require(isinstance(values, list) and all(isinstance(value, str) for value in values))
    "".join(values).encode()  # JSON can spell half a character, which no page can show.
    return tuple(values)
