"""Someone who hangs up while connecting must cost a server nothing, also on Windows."""

import asyncio
import errno
import socket
from collections.abc import Awaitable, Callable
from typing import Any

# What Windows calls it: WSAECONNABORTED, WSAECONNRESET and WSAENOTCONN, and on its usual event loop
# ERROR_UNEXP_NET_ERR, ERROR_NETNAME_DELETED and ERROR_CONNECTION_ABORTED.
_ON_WINDOWS = (10053, 10054, 10057, 59, 64, 1236)
Accepted = tuple[socket.socket, Any]


def _hung_up(error: BaseException | None) -> bool:
    return getattr(error, "winerror", None) in _ON_WINDOWS


class QuietListener(socket.socket):
    """For the selector loop, which logs a traceback for any hang-up but an abort."""

    def accept(self) -> Accepted:
        try:
            return super().accept()
        except OSError as error:
            if _hung_up(error):
                raise ConnectionAbortedError(errno.ECONNABORTED, error.strerror) from error
            raise


def keep_listening(loop: asyncio.AbstractEventLoop) -> None:
    """For Windows' usual loop, which closes the listening socket at the first failed accept.

    The selector loop is no way out for the dashboard: a class holds more than its 512 sockets.
    """
    if not (proactor := getattr(loop, "_proactor", None)):
        return
    accept: Callable[[socket.socket], Awaitable[Accepted]] = proactor.accept

    async def next_to_stay(listener: socket.socket) -> Accepted:
        while True:
            try:
                return await accept(listener)
            except OSError as error:
                if not _hung_up(error):
                    raise

    def report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if not _hung_up(context.get("exception")):
            loop.default_exception_handler(context)

    proactor.accept = lambda listener: loop.create_task(next_to_stay(listener))
    loop.set_exception_handler(report)
