"""All that a phone can reach: its page, a digit to draw, and the answer to its own drawing."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from functools import partial
from hashlib import sha256
from typing import Any

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from classlab.classroom.gate import Gate
from classlab.classroom.room import Refused, Room
from mlcore.data.datasets import ASSETS

Message = dict[str, Any]
MOST_BYTES = 32 * 1024
PAGE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'; img-src data:; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'none'",
}


def application(room: Room, code: str, workers: Executor) -> Starlette:
    gate, html = Gate(room, code), (ASSETS / "phone.html").read_bytes()

    async def page(request: Request) -> Response:
        return HTMLResponse(html, headers=PAGE_HEADERS)

    async def admitted(address: str, message: Message) -> str:
        device = device_id(_token(message, "device"))
        await gate.admit(address, device, message.get("code"))
        return device

    async def join(address: str, message: Message) -> Message:
        return {"ask": room.ask(await admitted(address, message))}

    async def draw(address: str, message: Message) -> Message:
        device = await admitted(address, message)
        return await asyncio.wrap_future(workers.submit(_answer, room, device, message))

    async def refuse(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": str(error)}, getattr(error, "status", 400))

    return Starlette(
        routes=[
            Route("/", page),
            Route("/join", partial(_serve, join), methods=["POST"], max_body_size=MOST_BYTES),
            Route("/draw", partial(_serve, draw), methods=["POST"], max_body_size=MOST_BYTES),
        ],
        exception_handlers={ValueError: refuse, ClientDisconnect: refuse},
    )


async def _serve(work: Callable[[str, Message], Awaitable[Message]], request: Request) -> Response:
    """A request whose phone hangs up leaves every queue, so that no queue can be padded."""
    address = request.client.host if request.client else ""
    answer = asyncio.ensure_future(work(address, _message(await request.body())))
    hang_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([answer, hang_up], return_when=asyncio.FIRST_COMPLETED)
    hang_up.cancel()
    if answer.cancel():
        raise ClientDisconnect
    return JSONResponse(answer.result())


def _answer(room: Room, device: str, message: Message) -> Message:
    one = room.add(device, _token(message, "id"), message.get("digit"), message.get("strokes"))
    reading = room.read(one)
    return {
        "digit": one.digit,
        "read": reading.digit,
        "sure": reading.verdict == "digit",
        "probability": reading.probabilities.max(),
        "ask": room.ask(device),
    }


def device_id(secret: str) -> str:
    """What a device is called in files and downloads, from which nobody can pose as it."""
    return sha256(secret.encode()).hexdigest()[:16]


def _message(body: bytes) -> Message:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise Refused(400, "The request must be one JSON object.")
    return message


def _token(message: Message, name: str) -> str:
    token = message.get(name)
    if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{8,32}", token):
        raise Refused(400, f"The request's {name} must be 8 to 32 hexadecimal digits.")
    return token
