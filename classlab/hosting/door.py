"""What every request passes before Streamlit sees it: whose page sent it, and who is there."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from classlab.hosting.people import HEADER, OWNER, Person
from classlab.hosting.site import LOOPBACK, Site

if TYPE_CHECKING:
    from classlab.hosting.reception import Reception

PUBLIC = ("static/", "_stcore/health", "favicon.")  # Streamlit's own files, the same for everyone.
ROUTES = ("join", "teacher", "leave", "start", "send", "pulse")
PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Door:
    """ASGI middleware. It tells the pages who is there in a header that no browser can supply."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app, self.site = app, site

    @cached_property
    def reception(self) -> "Reception":
        from classlab.hosting.reception import Reception  # An owner at home starts without it.

        return Reception(self.site)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self.app if scope["type"] == "lifespan" else self._handler(HTTPConnection(scope))
        with suppress(ClientDisconnect):  # Leaving in mid-upload is no fault for the log.
            await handler(scope, receive, send)

    def _handler(self, request: HTTPConnection) -> ASGIApp:
        site = self.site
        path = f"{request.scope['path']}/".removeprefix(site.base).removesuffix("/")
        if not self._from_our_page(request):
            if site.any_origin and not site.has_class:
                return self._passing(Person("guest"))
            return self.reception.other_origin(request)
        if path.startswith(PUBLIC) and request.scope["type"] == "http":
            return self.app
        at_home = self._at_home(request)
        if at_home and path.partition("/")[0] not in ROUTES:
            return self._passing(OWNER)
        return self.reception.handler(request, path, at_home, self._passing)

    def _from_our_page(self, request: HTTPConnection) -> bool:
        """A browser names the page behind every socket and every POST, and no page can alter that.

        Streamlit lets in any local port, and asks an outside service about every other stranger.
        """
        origin, host = request.headers.get("origin"), request.headers.get("host")
        return origin in (None, f"http://{host}", f"https://{host}", *self.site.other_origins)

    def _at_home(self, request: HTTPConnection) -> bool:
        """Whether this is the computer's own browser, come straight to a private dashboard."""
        host, headers = request.headers.get("host", ""), request.headers
        try:
            asked = urlsplit(f"//{host}")
            direct = asked.hostname in LOOPBACK and (asked.port or 80) == self.site.port
        except ValueError:
            return False
        proxied = any(name in headers for name in PROXY_HEADERS)
        declared = headers.get("origin") in self.site.other_origins
        return self.site.private and direct and not (proxied or declared)

    def _passing(self, person: Person, cookie: str = "") -> ASGIApp:
        """Streamlit, told who this is. The answer sets `cookie`, if there is one."""

        async def passing(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_with_headers(message: Message) -> None:
                if message["type"] == "http.response.start":
                    headers = MutableHeaders(scope=message)
                    if person.role != "guest":  # Another site could frame it, and steer clicks.
                        headers.append("content-security-policy", "frame-ancestors 'self'")
                    if cookie:
                        headers.append("set-cookie", cookie)
                await send(message)

            MutableHeaders(scope=scope)[HEADER] = person.as_header()
            await self.app(scope, receive, send_with_headers)

        return passing
