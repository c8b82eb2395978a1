"""How this process is being reached: by its owner alone, by a class, or by guests."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from classlab.hosting.listener import Listener

MODE, URL = "CLASSLAB_SERVE", "CLASSLAB_URL"  # Environment variables.
CLASS = "class"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERYWHERE = ("0.0.0.0", "::")


@dataclass
class Site:
    """It is filled in as the server starts."""

    address: str = ""
    port: int = 0
    scheme: str = "http"
    base: str = "/"  # The path under which every page lies.
    mode: str = ""  # CLASS from `classlab serve`. Any other word means a host with guests alone.
    url: str = ""  # Where students find it, if a proxy stands in front.
    other_origins: tuple[str, ...] = ()  # Those that its operator has declared to be its own.
    any_origin: bool = False  # Whether its operator lets any page connect, as a guest.
    app: Any = None
    uploaded: Callable[[str], int] = lambda tab: 0  # The bytes of the files that a tab holds.
    loop: asyncio.AbstractEventLoop | None = None
    listener: "Listener | None" = None  # Present while the button has the lab open.

    @property
    def has_class(self) -> bool:
        return self.mode == CLASS or self.listener is not None

    @property
    def private(self) -> bool:
        """Whether nobody but the owner is expected, so that their computer needs no key."""
        return self.address in LOOPBACK and not self.mode and not self.listener

    @property
    def local_link(self) -> str:
        """Where this computer's own browser finds it."""
        host = "localhost" if self.address in EVERYWHERE else self.address
        return _link(self.scheme, host, self.port, self.base)

    @property
    def public_link(self) -> str:
        """Where students find it."""
        if self.listener:
            return _link("http", self.listener.address, self.listener.port, self.base)
        if self.url:
            return self.url.rstrip("/") + "/"
        if self.address not in EVERYWHERE:
            return self.local_link
        from classlab.classroom import network  # Only now, so that the server starts sooner.

        return _link(self.scheme, next(iter(network.addresses())), self.port, self.base)


def _link(scheme: str, host: str, port: int, base: str) -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}{base}"
