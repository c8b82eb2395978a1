"""Install Classifier Lab in `.venv` if need be, and run the `classlab` command there.

    python3 start.py [ARGUMENTS]     on Windows: py start.py [ARGUMENTS]
    python3 start.py --install dev   only install, with one of pyproject.toml's extras

Pythons back to 3.6 must be able to read this file, or they could not say that they are too old.
"""

import hashlib
import os
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import IO

OLDEST = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
UNFINISHED = VENV / "unfinished"  # While this is there, a package may be half written.
NO_PYARROW = ("win32", "win-arm64")  # It has no wheels for these builds of Python.
LONGEST_ROOT = 110  # Windows allows a path 260 characters, and the longest in .venv takes 150.
INTERRUPTED_STATUS = 130


def main(words: "list[str]") -> int:
    only_install = words[:1] == ["--install"]
    extra = words[1] if only_install and words[1:] else "run"
    try:
        if not (is_installed(extra) and is_sound()):
            install(extra)
    except KeyboardInterrupt:
        print("\nThe install was stopped: run the same command to begin it again.", file=sys.stderr)
        return INTERRUPTED_STATUS
    except OSError as error:
        sys.exit(f"Classifier Lab cannot be installed in {VENV}: {error.strerror}.")
    return 0 if only_install else hand_over([PYTHON, "-P", "-m", "classlab", *words])


def wanted() -> str:
    """A digest of what an install depends on. It points to this folder, so a move counts too."""
    lists = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    return hashlib.sha256(b"".join([bytes(ROOT), *lists])).hexdigest()


def is_installed(extra: str) -> bool:
    stamp = VENV / f"{extra}.stamp"
    return stamp.is_file() and stamp.read_text("ascii") == wanted()


def is_sound() -> bool:
    """Whether `.venv` is whole, and its Python is still there and new enough."""
    probe = [PYTHON, "-I", "-c", f"import sys; sys.exit(sys.version_info < {OLDEST})"]
    if UNFINISHED.exists() or not Path(PYTHON).exists():
        return False
    return subprocess.call(probe, stderr=subprocess.DEVNULL) == 0


def has_pip() -> bool:
    probe = [PYTHON, "-I", "-m", "pip", "--version"]
    return subprocess.call(probe, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0


def check_this_python() -> None:
    if sys.version_info < OLDEST:
        needed, found = (".".join(map(str, v[:2])) for v in (OLDEST, sys.version_info))
        sys.exit(
            f"Classifier Lab needs Python {needed} or later, and this is {found}: "
            "install a newer one from python.org, and try again in a new terminal."
        )
    if sysconfig.get_platform() in NO_PYARROW:
        sys.exit(
            "Classifier Lab needs the 64-bit (x64) Python from python.org, which also runs on Arm: "
            "install that in place of this one, and try again."
        )


def install(extra: str) -> None:
    afresh = not (is_sound() and has_pip())
    if afresh:
        check_this_python()
    with (ROOT / ".venv.lock").open("w") as lock:
        hold(lock)
        print(f"Installing Classifier Lab in {VENV}, which takes a minute or two.", file=sys.stderr)
        if afresh:
            venv.create(VENV, clear=True, symlinks=sys.platform != "win32")
        UNFINISHED.touch()
        if afresh and subprocess.call([PYTHON, "-I", "-m", "ensurepip"], stdout=subprocess.DEVNULL):
            sys.exit("This Python cannot set up pip: on Debian or Ubuntu, install python3-venv.")
        pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
        project = "." if extra == "run" else f".[{extra}]"
        status = subprocess.call([*pip, "--editable", project], cwd=ROOT, stdout=sys.stderr)
        if status == 0 or (status == 1 and not afresh):  # A refused update keeps what was there.
            UNFINISHED.unlink()
        if status:
            sys.exit(f"The install failed, as shown above: {advice()}, and try again.")
        for name in {"run", extra}:
            (VENV / f"{name}.stamp").write_text(wanted(), "ascii")


def advice() -> str:
    if sys.platform == "win32" and len(str(ROOT)) > LONGEST_ROOT:
        return "move this folder to where its path is shorter"
    return "check the internet connection and the space on the disk"


def hold(lock: IO[str]) -> None:
    """Be the only one to install, until the file is closed or this process ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        sys.exit("Classifier Lab is being installed in another window: wait for that to finish.")


def hand_over(command: "list[str]") -> int:
    if sys.platform != "win32":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the command, which gets it too.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
