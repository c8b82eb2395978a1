"""Starting a worker process, and saying why one has ended."""

import os
import subprocess
import sys
from pathlib import Path

from classlab.runtime import failures
from classlab.runtime.threads import ONE_THREAD
from classlab.runtime.worker import OUT_OF_MEMORY, Pipe
from mlcore.refusal import Refusal

_PROGRAM = "import sys; from classlab.runtime import worker; worker.main(worker.Path(sys.argv[1]))"
_KILLED = (-9, -15, 15)  # SIGKILL and SIGTERM, and the latter as Windows reports it.


class Process:
    """A fresh Python, which shares nothing with the dashboard but a pipe and a folder of arrays."""

    def __init__(self, folder: Path) -> None:
        self._popen = popen = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert popen.stdin and popen.stdout
        self.pipe = Pipe(popen.stdout, popen.stdin)

    def kill(self) -> None:
        self._popen.kill()

    def why_it_ended(self) -> Exception:
        code = self._popen.wait()
        if code == OUT_OF_MEMORY:
            return Refusal(failures.NO_MEMORY)
        if code in _KILLED:
            return Refusal("Its process was ended from outside, by a person or by the system.")
        return ChildProcessError(f"A worker crashed, with exit code {code}.")
