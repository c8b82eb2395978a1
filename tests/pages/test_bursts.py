"""A run's messages reach the browser together, in order, and never much later."""

import asyncio

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from classlab.ui.common import bursts


def packed(**fields):
    return {"type": "websocket.send", "bytes": ForwardMsg(**fields).SerializeToString()}


BEGIN, END = packed(new_session={}), packed(session_status_changed={"script_is_running": False})
PARTS = [packed(delta={"new_element": {"html": {"body": str(i)}}}) for i in range(3)]


def test_a_run_is_held_until_it_ends_and_nothing_else_is_held(monkeypatch):
    monkeypatch.setattr(bursts, "LONGEST_HOLD", 1000)
    sent, close = [], {"type": "websocket.close"}

    async def record(message):
        sent.append(message)

    async def streamlit(scope, receive, send):
        for message in (BEGIN, *PARTS):
            await send(message)
        assert not sent
        await send(END)
        await send(PARTS[0])
        assert sent == [BEGIN, *PARTS, END, PARTS[0]]
        sent.clear()
        await send(BEGIN)
        await send(close)

    asyncio.run(bursts.Bursts(streamlit)({"type": "websocket"}, None, record))
    assert sent == [BEGIN, close]


def test_a_long_run_is_shown_as_it_goes():
    async def talk():
        sent = asyncio.Queue()
        outbox = bursts.Outbox(sent.put)
        for message in (BEGIN, *PARTS):
            await outbox.put(message)
            assert await asyncio.wait_for(sent.get(), 60) == message

    asyncio.run(talk())
