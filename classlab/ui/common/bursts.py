"""Send a run's messages to the browser together.

Streamlit sends what there is every 5 ms, and for each such part the browser goes through the whole
page again, navigation included. That can take longer than the run.
"""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LONGEST_HOLD = 0.03  # Seconds. A longer run is shown in parts, as it goes.


class Bursts:
    """ASGI middleware. It holds a socket's messages back until their run ends, but not for long."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self.app(scope, receive, send)
        outbox = Outbox(send)
        try:
            await self.app(scope, receive, outbox.put)
        finally:
            outbox.stop_timer()


class Outbox:
    """One socket's messages, which leave in the order in which they came."""

    def __init__(self, send: Send) -> None:
        self._send, self._sending = send, asyncio.Lock()
        self._held: list[Message] = []
        self._timer: asyncio.Task[None] | None = None
        self._in_run = False

    async def put(self, message: Message) -> None:
        if content := message.get("bytes"):
            self._follow(ForwardMsg.FromString(content))
        async with self._sending:  # So a slow browser still holds up Streamlit, which limits it.
            self._held.append(message)
        if not (self._in_run and content):
            self.stop_timer()
            await self._flush()
        elif not self._timer:
            self._timer = asyncio.create_task(self._flush_later())

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _follow(self, message: ForwardMsg) -> None:
        if message.HasField("new_session"):  # Which, despite its name, opens every run.
            self._in_run = True
        elif message.HasField("session_status_changed"):
            self._in_run = message.session_status_changed.script_is_running

    async def _flush_later(self) -> None:
        await asyncio.sleep(LONGEST_HOLD)
        self._timer = None
        with suppress(OSError, RuntimeError):  # The tab has gone, as Streamlit will find too.
            await self._flush()

    async def _flush(self) -> None:
        async with self._sending:
            held, self._held = self._held, []
            for message in held:
                await self._send(message)
