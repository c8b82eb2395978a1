"""A second address for the running dashboard, which the teacher opens and closes with a button."""

import asyncio
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import uvicorn

from classlab.classroom.network import listen

PORTS = range(8700, 8720)


class _SecondServer(uvicorn.Server):
    """Leaves Ctrl+C to the dashboard's own server."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


class Listener:
    """Serves the app on the dashboard's own event loop, to which Streamlit's sessions belong."""

    def __init__(self, app: Any, address: str, port: int) -> None:
        """Take `port`, or else one of the usual ones. Nobody is answered until `start`."""
        self._socket = listen(address, port or PORTS[0], PORTS)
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
