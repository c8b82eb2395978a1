"""All that a phone can reach: its page, what to draw, the answer to its drawing, and the end."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from classlab.classroom import figures, languages
from classlab.classroom.gate import Gate
from classlab.classroom.intake import Intake
from classlab.classroom.refusals import Refused
from classlab.classroom.room import Room
from classlab.classroom.submission import Stroke
from mlcore.handwriting.reading import SURE
from mlcore.refusal import Refusal

MOST_BYTES = 32 * 1024
WATCH = 10  # Seconds for which a phone's question "has it ended?" is held open.
PAGE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'; img-src data:; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'none'",
}

Token = Annotated[str, Meta(pattern=r"\A[0-9a-f]{8,32}\Z")]
Reply = dict[str, Any]


class Caller(msgspec.Struct, kw_only=True):
    """What every request holds. `device` is a secret that the phone has chosen."""

    device: Token
    code: str | None = None


class Sending(Caller):
    """A request with a drawing."""

    id: Token
    label: int = msgspec.field(name="digit")
    strokes: list[Stroke]


Message = TypeVar("Message", bound=Caller)


def application(room: Room, intake: Intake, writers: Executor, ended: asyncio.Event) -> Starlette:
    gate = Gate(room, room.state.code)

    async def page(request: Request) -> Response:
        return HTMLResponse(figures.phone_page(_language(request)), headers=PAGE_HEADERS)

    async def join(device: str, message: Caller) -> Reply:
        label = await asyncio.wrap_future(writers.submit(room.ask, device))
        return {"ask": label, "prompts": room.prompts or None}

    async def draw(device: str, message: Sending) -> Reply:
        sending = intake.submit(f"{device}-{message.id}", message.label, message.strokes)
        answer = await asyncio.wrap_future(sending)
        read, probability = answer.guess or (None, 0.0)
        return {
            "digit": answer.label,
            "read": read,
            "sure": probability >= SURE,
            "probability": probability,
            "ask": answer.ask,
        }

    async def watch(device: str, message: Caller) -> Reply:
        with suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), WATCH)
        return {"ended": ended.is_set()}

    def route(path: str, form: type[Message], work: Callable[..., Awaitable[Reply]]) -> Route:
        async def admitted(address: str, body: bytes) -> Reply:
            message = _decode(body, form)
            device = device_id(message.device)
            await gate.admit(address, device, message.code or "")
            return await work(device, message)

        return Route(path, partial(_serve, admitted), methods=["POST"], max_body_size=MOST_BYTES)

    async def refuse(request: Request, error: Exception) -> Response:
        if isinstance(error, Refused):
            return JSONResponse({"error": error.sentence(_language(request))}, error.status)
        return JSONResponse({"error": str(error)}, 400)

    return Starlette(
        routes=[
            Route("/", page),
            route("/join", Caller, join),
            route("/draw", Sending, draw),
            route("/watch", Caller, watch),
        ],
        exception_handlers={Refusal: refuse, ClientDisconnect: refuse},
    )


def _language(request: Request) -> str:
    """The one that the address names, or else the browser's."""
    named = request.query_params.get("language")
    return languages.preferred(named or request.headers.get("Accept-Language", ""))


async def _serve(work: Callable[[str, bytes], Awaitable[Reply]], request: Request) -> Response:
    """A request whose phone hangs up leaves every queue, so that no queue can be padded."""
    address = request.client.host if request.client else ""
    answer = asyncio.ensure_future(work(address, await request.body()))
    hang_up = asyncio.ensure_future(request.receive())  # It also ends once the answer is sent.
    hang_up.add_done_callback(lambda _: answer.cancel())
    try:
        return JSONResponse(await answer)
    except asyncio.CancelledError:
        raise ClientDisconnect from None


def device_id(secret: str) -> str:
    """What a device is called in files and downloads, from which nobody can pose as it."""
    return sha256(secret.encode()).hexdigest()[:16]


def _decode(body: bytes, form: type[Message]) -> Message:
    try:
        return msgspec.json.decode(body, type=form)
    except (ValueError, RecursionError) as error:
        raise Refused(400, "malformed", cause=error) from None
