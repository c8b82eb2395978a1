"""All that a phone can reach: its page, a digit to draw, and the answer to its own drawing."""

import asyncio
import json
import re
from concurrent.futures import Executor
from hashlib import sha256
from typing import Any

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from classlab.classroom.gate import Gate
from classlab.classroom.room import Refused, Room
from mlcore.datasets import ASSETS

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

    async def admitted(request: Request) -> tuple[str, dict[str, Any]]:
        message = _message(await request.body())
        device = device_id(_token(message, "device"))
        address = request.client.host if request.client else ""
        await gate.admit(address, device, message.get("code"), request.is_disconnected)
        return device, message

    async def join(request: Request) -> Response:
        device, _ = await admitted(request)
        return JSONResponse({"ask": room.ask(device)})

    def answer(device: str, message: dict[str, Any]) -> Response:
        one = room.add(device, _token(message, "id"), message.get("digit"), message.get("strokes"))
        reading = room.read(one)
        said = {"digit": one.digit, "read": reading.digit, "sure": reading.verdict == "digit"}
        return JSONResponse(
            said | {"probability": reading.probabilities.max(), "ask": room.ask(device)}
        )

    async def draw(request: Request) -> Response:
        return await asyncio.wrap_future(workers.submit(answer, *await admitted(request)))

    async def refuse(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": str(error)}, getattr(error, "status", 400))

    return Starlette(
        routes=[
            Route("/", page),
            Route("/join", join, methods=["POST"], max_body_size=MOST_BYTES),
            Route("/draw", draw, methods=["POST"], max_body_size=MOST_BYTES),
        ],
        exception_handlers={ValueError: refuse, ClientDisconnect: refuse},
    )


def device_id(secret: str) -> str:
    """What a device is called in files and downloads, from which nobody can pose as it."""
    return sha256(secret.encode()).hexdigest()[:16]


def _message(body: bytes) -> dict[str, Any]:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise Refused(400, "The request must be one JSON object.")
    return message


def _token(message: dict[str, Any], name: str) -> str:
    token = message.get(name)
    if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{8,32}", token):
        raise Refused(400, f"The request's {name} must be 8 to 32 hexadecimal digits.")
    return token
