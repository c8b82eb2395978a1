"""The dashboard as its command starts it, on loopback. It can be killed and started again."""

import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import sleep

import psutil

from benchmarks.browser import ROOT

HOST = "127.0.0.1"
TRACEBACK = re.compile(r"Traceback \(most recent call last\):\n(?:[ \t].*\n)+.*")


class Server:
    """It keeps its port, its workspace and its log from one life to the next."""

    def __init__(self, folder: Path, for_a_class: bool) -> None:
        with socket.create_server((HOST, 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.for_a_class = f"http://{HOST}:{self.port}", for_a_class
        self.home, self.log, self._read = folder / "workspace", folder / "server.log", 0

    def start(self) -> None:
        options = f"{'serve' * self.for_a_class} --address {HOST} --port {self.port} --no-browser"
        settings = {"CLASSLAB_HOME": str(self.home), "HF_HUB_OFFLINE": "1"}
        with self.log.open("ab") as log:
            self.process = psutil.Popen(
                [sys.executable, "-m", "classlab", *options.split()],
                cwd=ROOT,
                env=os.environ | settings,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        while not self._listens():
            if self.process.poll() is not None:
                raise ChildProcessError(f"The server has ended: see {self.log}.")
            sleep(0.05)

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def kill(self) -> None:
        """As a power cut would."""
        self.process.kill()
        self.process.wait()

    def link(self, route: str) -> str:
        """The link to join, or the teacher's, which it prints as it starts."""
        while not (found := re.search(rf"{self.url}/{route}\S+", self.log.read_text("utf-8"))):
            sleep(0.05)
        return found[0]

    def new_tracebacks(self) -> list[str]:
        log = self.log.read_text("utf-8")
        found = list(TRACEBACK.finditer(log, self._read))
        self._read = found[-1].end() if found else self._read
        return [traceback[0] for traceback in found]

    def megabytes(self) -> tuple[float, float]:
        """The memory of the server, and that of its workers."""
        workers = 0
        for worker in self.process.children(recursive=True):
            with suppress(psutil.Error):  # It has just ended.
                workers += worker.memory_info().rss
        return self.process.memory_info().rss / 1e6, workers / 1e6
