import pytest
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient

from classlab.hosting import lab as labs
from classlab.hosting.door import Door
from classlab.hosting.people import HEADER
from classlab.hosting.site import Site

HOME = "http://127.0.0.1:8501"  # Only a name in requests: nothing listens.


@pytest.fixture
def lab():
    return labs.current()


@pytest.fixture
def site():
    return Site("127.0.0.1", 8501)


@pytest.fixture
def browser(site):
    """Makes browsers, each with its own cookies. Behind the door, an app says who got through."""

    async def page(request):
        if request.url.path == "/abandoned":
            raise ClientDisconnect
        return PlainTextResponse(request.headers.get(HEADER, "anyone"))

    async def stream(socket):
        await socket.accept()
        await socket.send_text(socket.headers[HEADER])
        await socket.close()

    routes = [WebSocketRoute("/_stcore/stream", stream)]
    door = Door(
        Starlette(routes=[*routes, Route("/{path:path}", page, methods=["GET", "PUT"])]), site
    )
    return lambda url=HOME, **headers: TestClient(
        door, url, headers={"accept": "text/html"} | headers
    )
