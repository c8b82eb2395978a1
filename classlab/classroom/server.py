"""The phones' server: a thread that listens on one address, from Start to End."""

import asyncio
import logging
import socket
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Thread
from time import monotonic
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from classlab.classroom.intake import Intake
from classlab.classroom.models import Guesser
from classlab.classroom.network import listen
from classlab.classroom.room import Room
from classlab.classroom.routes import application
from classlab.runtime.hang_ups import QuietListener

PORTS = range(8600, 8620)
# Windows' usual loop closes the listening socket when a phone hangs up as it connects, and never
# finishes closing a connection that was reset. The selector loop does neither, but there it can
# watch only 512 sockets.
ON_WINDOWS, ELSEWHERE = ("asyncio:SelectorEventLoop", 500), ("uvloop", 1000)
LOOP, MOST_CONNECTIONS = ON_WINDOWS if sys.platform == "win32" else ELSEWHERE
# A phone needs one connection, to hear of the end. It keeps a second, for its drawings, only while
# less than this share of the most are open.
CROWDED = 0.9
BACKLOG = 512
WRITERS = 8  # Files that wait for the disk at once.
FAREWELL = 1  # The most seconds that End spends on telling the phones.
PATIENCE = 20  # Seconds from the start of a request to its answer.

_log = logging.getLogger(__name__)
_log.setLevel(logging.ERROR)  # A phone's bad requests must not fill the teacher's terminal.


class Connection(H11Protocol):
    """One that cannot be hoarded: it has a deadline, and gives way when there are too many."""

    deadline_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.logger, self.access_log = _log, False
        self.address = self.client[0] if self.client else ""
        self._renew()
        if len(self.connections) > MOST_CONNECTIONS:
            others: list[Any] = list(self.connections)
            held = Counter(other.address for other in others)
            stalest = min(others, key=lambda other: (-held[other.address], other.renewed))
            self.connections.discard(stalest)
            stalest.transport.abort()

    def data_received(self, data: bytes) -> None:
        if len(self.connections) > CROWDED * MOST_CONNECTIONS:
            self.retire(0)  # It closes after its answer.
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._renew()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self.deadline_timer:
            self.deadline_timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self.transport.abort()  # End does not wait for a phone that is in no hurry.

    def _renew(self) -> None:
        if self.deadline_timer:
            self.deadline_timer.cancel()
        self.renewed = monotonic()
        self.deadline_timer = self.loop.call_later(PATIENCE, self.transport.abort)


class _TellingServer(uvicorn.Server):
    """Answers the phones that are watching for the end, before it hangs up on them."""

    def __init__(self, config: uvicorn.Config, ended: asyncio.Event) -> None:
        super().__init__(config)
        self._ended = ended

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._ended.set()
        if requests := self.server_state.tasks:
            await asyncio.wait(requests, timeout=FAREWELL)
        await super().shutdown(sockets)


class Server:
    """Serves a room under its join code. `reader` gives the model that answers at that moment."""

    def __init__(self, room: Room, reader: Callable[[], Guesser], host: str, port: int) -> None:
        """Listen on `port`, or else on one of the usual ones. 0 is any that is free."""
        _allow_open_files(4 * (MOST_CONNECTIONS + BACKLOG))
        listener = QuietListener(fileno=listen(host, port, PORTS, BACKLOG).detach())
        self.code, self.host, self.port = room.state.code, host, listener.getsockname()[1]
        self._writers = ThreadPoolExecutor(WRITERS, "classlab writer")
        self._intake = Intake(room, reader, self._writers)
        ended = asyncio.Event()
        config = uvicorn.Config(
            application(room, self._intake, self._writers, ended),
            http=Connection,
            loop=LOOP,
            ws="none",
            lifespan="off",
            log_config=None,  # The dashboard's own server shares uvicorn's loggers.
            proxy_headers=False,
            server_header=False,
            date_header=False,
            backlog=BACKLOG,
        )
        self._server = _TellingServer(config, ended)
        self._thread = Thread(
            target=self._server.run, args=([listener],), name="classlab phones", daemon=True
        )
        self._thread.start()

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def link(self) -> str:
        return f"http://{self.address}/#{self.code}"

    def close(self) -> None:
        """Tell the phones, stop listening, and wait for the drawings that are being stored."""
        self._server.should_exit = True
        self._thread.join()
        self._intake.close()
        self._writers.shutdown()


def _allow_open_files(count: int) -> None:
    """Each connection is an open file, and macOS begins with a limit of 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(count, hard) if hard > 0 else count, hard)
            )
