"""Names such as *.png, which the shells of Windows hand over as they were typed."""

from glob import glob
from os.path import lexists


def expanded(names: list[str]) -> list[str]:
    """Each name, or the files that its * and ? match. One that matches nothing stays as it is."""
    return [path for name in names for path in _matches(name) or [name]]


def _matches(name: str) -> list[str]:
    pattern = name.replace("[", "[[]")  # To Windows, a bracket is a letter like any other.
    return [] if lexists(name) else sorted(glob(pattern))  # noqa: PTH207
