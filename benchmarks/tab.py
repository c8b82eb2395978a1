"""A browser tab without a browser: it speaks Streamlit's protocol, and paints nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import perf_counter
from typing import Any

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.typing import Origin, Subprotocol

PATIENCE = 60  # Seconds that a click may take before it counts as lost.


class Tab:
    """The elements on its page. Like a browser, it asks for each repaint that the page orders."""

    def __init__(self, socket: ClientConnection, query: str) -> None:
        self.elements: dict[tuple[int, ...], tuple[str, Any, str]] = {}  # Kind, itself, fragment.
        self.failures: list[str] = []
        self._socket, self._query, self._page = socket, query, ""
        self._pages: dict[str, str] = {}
        self._values: dict[str, WidgetState] = {}
        self._timers: dict[str, asyncio.Task[None]] = {}
        self._awaited: tuple[str, asyncio.Event] | None = None  # A fragment, or "" for the page.
        self._fragments: list[str] | None = None  # Of the run that began since the last request.

    @property
    def moving(self) -> bool:
        return bool(self._timers)

    def find(self, kind: str, label: str = "") -> tuple[Any, str]:
        """The first such element and its fragment. Its label or its key begins with `label`."""
        for its_kind, element, fragment in self.elements.values():
            if its_kind == kind:
                key = element.id.split("-", 2)[-1]
                if any(name.startswith(label) for name in (key, getattr(element, "label", key))):
                    return element, fragment
        raise LookupError(f"The page has no {kind} called {label}.")

    async def open(self, page: str) -> float:
        """Each action returns its seconds, until the server has sent the last of its answer."""
        self._page, self._values = self._pages.get(page, ""), {}
        return await self._ask("", [], page)

    async def click(self, label: str) -> float:
        button, fragment = self.find("button", label)
        return await self._ask(fragment, [WidgetState(id=button.id, trigger_value=True)])

    async def set(self, kind: str, label: str, **value: Any) -> float:
        widget, fragment = self.find(kind, label)
        self._values[widget.id] = WidgetState(id=widget.id, **value)
        return await self._ask(fragment, [])

    async def _ask(self, fragment: str, triggers: list[WidgetState], page: str = "") -> float:
        began, done = perf_counter(), asyncio.Event()
        self._awaited, self._fragments = (fragment, done), None
        await self._send(fragment, triggers, page)
        await asyncio.wait_for(done.wait(), PATIENCE)
        return perf_counter() - began

    async def _send(
        self, fragment: str, triggers: list[WidgetState], page: str = "", timed: bool = False
    ) -> None:
        state = (message := BackMsg()).rerun_script
        state.query_string, state.page_script_hash, state.page_name = self._query, self._page, page
        state.fragment_id, state.is_auto_rerun = fragment, timed
        shown = {getattr(element, "id", "") for _, element, _ in self.elements.values()}
        state.widget_states.widgets.extend(v for id, v in self._values.items() if id in shown)
        state.widget_states.widgets.extend(triggers)
        await self._socket.send(message.SerializeToString())

    async def _repaint(self, fragment: str, seconds: float) -> None:
        with suppress(ConnectionClosed):
            while True:
                await asyncio.sleep(seconds)
                await self._send(fragment, [], timed=True)

    async def listen(self) -> None:
        try:
            async for content in self._socket:
                self._take(ForwardMsg.FromString(content))
        finally:
            self._stop_timers()

    def _stop_timers(self) -> None:
        while self._timers:
            self._timers.popitem()[1].cancel()

    def _take(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session":
                self._fragments = list(message.metadata.run.fragment_ids)
                if not self._fragments:
                    self._stop_timers()
                    self.elements = {}
            case "navigation":
                pages = message.navigation.app_pages
                self._pages = {page.url_pathname: page.page_script_hash for page in pages}
                self._page = message.navigation.page_script_hash
            case "auto_rerun" if (order := message.auto_rerun).fragment_id not in self._timers:
                repaints = self._repaint(order.fragment_id, order.interval)
                self._timers[order.fragment_id] = asyncio.create_task(repaints)
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                element = getattr(message.delta.new_element, kind)
                place = tuple(message.metadata.delta_path)
                self.elements[place] = kind, element, message.delta.fragment_id
                if kind == "exception" or (kind == "alert" and element.format == element.ERROR):
                    self.failures.append(str(element))
            case "script_finished" if self._awaited and self._fragments is not None:
                fragment, done = self._awaited
                early = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
                if not early and (not self._fragments or fragment in self._fragments):
                    done.set()


@asynccontextmanager
async def joined(link: str, query: str = "") -> AsyncIterator[Tab]:
    """A new student's tab, who has followed the link that `classlab serve` prints."""
    async with httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as client:
        await client.get(link)
        cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    host = httpx.URL(link).netloc.decode()
    async with (
        connect(
            f"ws://{host}/_stcore/stream",
            origin=Origin(f"http://{host}"),
            subprotocols=[Subprotocol("streamlit")],
            additional_headers={"Cookie": cookies},
            proxy=None,
            max_size=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        ) as socket,
        asyncio.TaskGroup() as group,
    ):
        listening = group.create_task((tab := Tab(socket, query)).listen())
        yield tab
        listening.cancel()
