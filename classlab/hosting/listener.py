"""A second address for the running dashboard, which the teacher opens and closes with a button."""

import asyncio
import socket
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

import uvicorn

from mlcore.refusal import Refusal

PORTS = range(8700, 8720)


class _SecondServer(uvicorn.Server):
    """Leaves Ctrl+C to the dashboard's own server."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


class Listener:
    """Serves the app on the dashboard's own event loop, to which Streamlit's sessions belong."""

    def __init__(self, app: Any, address: str, port: int) -> None:
        """Take `port`, or else one of the usual ones. Nobody is answered until `start`."""
        self._socket = _listen(address, [port or PORTS[0], *PORTS])
        self.address, self.port = address, self._socket.getsockname()[1]
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,  # The dashboard's own server shares uvicorn's loggers.
            proxy_headers=False,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        self._server = _SecondServer(config)

    def start(self, loop: asyncio.AbstractEventLoop) -> None:
        self._serving = asyncio.run_coroutine_threadsafe(self._server.serve([self._socket]), loop)

    def close(self) -> None:
        """Stop listening, and wait until every connection has ended. Not for the event loop."""
        self._server.should_exit = True
        self._serving.result()


def _listen(address: str, ports: list[int]) -> socket.socket:
    for port in ports:
        with suppress(OSError):
            listening = socket.create_server((address, port))
            listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listening
    raise Refusal(f"No port from {PORTS[0]} to {PORTS[-1]} can be opened on {address}.")
