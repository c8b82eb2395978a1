"""What the door says for itself: the join page, refusals and redirections."""

import json

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp
from starlette.websockets import WebSocketClose

from classlab.figures.templates import render
from classlab.hosting.roster import Limits

HEADERS = {"cache-control": "no-store", "referrer-policy": "same-origin"}
POLICY_VIOLATION = 1008


def wants_page(request: HTTPConnection) -> bool:
    return request.scope["type"] == "http" and "text/html" in request.headers.get("accept", "")


def join_page(
    base: str, limits: Limits, onward: str, problem: str = "", status: int = 200
) -> Response:
    values = {"base": base, "limits": limits, "onward": onward, "problem": problem}
    return HTMLResponse(render("hosting/join.html", **values), status, HEADERS)


def refusal(request: HTTPConnection, sentence: str, status: int = 403, back: str = "") -> ASGIApp:
    """The sentence, in whatever form the request can show."""
    if request.scope["type"] == "websocket":
        return WebSocketClose(POLICY_VIOLATION)
    if wants_page(request):
        page = render("hosting/refusal.html", sentence=sentence, back=back)
        return HTMLResponse(page, status, HEADERS)
    return PlainTextResponse(sentence, status, HEADERS)


def refusal_as_script(sentence: str) -> Response:
    """For a page that has already been sent, and would otherwise stay blank."""
    script = f"document.body.textContent = {json.dumps(sentence)};"
    return Response(script, headers=HEADERS, media_type="text/javascript")


def opening(link: str) -> Response:
    """A redirection by a page, since Play's links are longer than nginx lets a header be."""
    return HTMLResponse(render("hosting/opening.html", link=link), headers=HEADERS)


def onward_to(link: str, *cookies: str) -> Response:
    response = RedirectResponse(link, 303, HEADERS)
    for cookie in cookies:
        response.headers.append("set-cookie", cookie)
    return response
